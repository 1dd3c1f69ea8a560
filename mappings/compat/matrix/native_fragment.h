// How a translation names the fragments whose layout their function cannot observe.
#ifndef HIPIFY_NATIVE_FRAGMENT_H
#define HIPIFY_NATIVE_FRAGMENT_H
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {
namespace hipify {

// wmma_native.h has the types for which it makes a difference.
template <class Fragment>
struct in_native_layout {
    typedef Fragment type;
};

}  // namespace hipify

template <class Fragment>
using hipify_native = typename hipify::in_native_layout<Fragment>::type;

// Stands for `.x`, which a native fragment lacks so that a use that translation did not see fails to compile.
template <class Fragment>
__attribute__((device, always_inline)) inline auto hipify_elements(Fragment& of) -> decltype((of.x)) {
    return of.x;
}
template <class Fragment>
__attribute__((device, always_inline)) inline auto hipify_elements(Fragment& of) -> decltype((of.in_any_order)) {
    return of.in_any_order;
}

}  // extern "C++"
#endif
#endif
