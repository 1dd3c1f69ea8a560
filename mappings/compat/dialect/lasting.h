// An inlined function that returns the address of its own variable. nvcc has the variable in registers before it looks
// at where its life ends. Clang looks first, and drops what was stored in it.
#ifndef HIPIFY_LASTING_H
#define HIPIFY_LASTING_H

#if defined(__HIP_DEVICE_COMPILE__) && defined(__cplusplus)
extern "C++" {
namespace hipify {

#define HIPIFY_LASTING_FN __attribute__((host, device, always_inline)) static

template <class T, bool = __is_trivial(T)>
struct lasting {
    HIPIFY_LASTING_FN T& same(T& variable) { return variable; }
    HIPIFY_LASTING_FN T& copy_of(T& variable) {
        alignas(T) char bytes[sizeof(T)];
        __builtin_memcpy(bytes, (const void*)__builtin_addressof(variable), sizeof(T));
        T& copy = *reinterpret_cast<T*>(bytes);
        // Clang marks no end of a life at such a call, and its inliner adds none to a life whose start is marked.
        __attribute__((musttail)) return same(copy);
    }
};

// What a reference names is not the function's own, and a class with a constructor may point into itself.
template <class T>
struct lasting<T, false> {
    template <class Variable>
    HIPIFY_LASTING_FN Variable& copy_of(Variable& variable) {
        return variable;
    }
};

#undef HIPIFY_LASTING_FN
}  // namespace hipify
}
#define HIPIFY_LASTING(variable) (&::hipify::lasting<decltype(variable)>::copy_of(variable))
#else
#define HIPIFY_LASTING(variable) (&variable)
#endif

#endif
