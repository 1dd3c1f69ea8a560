// Ends a function that forgets to return its reference. Under nvcc the caller then gets one that it must not use.
#ifndef HIPIFY_NO_RETURN_H
#define HIPIFY_NO_RETURN_H

#if defined(__HIP__) && defined(__cplusplus)
extern "C++" {
namespace hipify {
struct any_reference {
    // Clang would take a null reference for proof that the function is never called.
    template <class T>
    __attribute__((host, device, always_inline)) operator T&() const {
        return *reinterpret_cast<T*>(4096);
    }
};
}  // namespace hipify
}
#define HIPIFY_NO_RETURN return ::hipify::any_reference();
#else
#define HIPIFY_NO_RETURN
#endif

#endif
