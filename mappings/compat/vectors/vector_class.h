// The class of CUDA's vectors, in the place of HIP's. It has the name of HIP's class, so ROCm's headers and other
// objects take it for their own. It must come before HIP's header, whose include guard it sets.
//
// A unit that defines HIPIFY_PLAIN_VECTORS gets aggregates, as CUDA has. Others get constructors, which
// hand-written HIP and some of ROCm's headers call. The layout is the same.
#ifndef HIPIFY_VECTOR_CLASS_H
#define HIPIFY_VECTOR_CLASS_H
#include "vector_operators.h"

#if (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)) && !defined(__HIPCC_RTC__) && !defined(HIPIFY_HIP_VECTORS) && \
    defined(__has_include)
#if !defined(HIP_INCLUDE_HIP_AMD_DETAIL_HIP_VECTOR_TYPES_H) && __has_include(<hip/hip_version.h>)
#define HIP_INCLUDE_HIP_AMD_DETAIL_HIP_VECTOR_TYPES_H
#define HIPIFY_HAS_VECTORS
#define __HOST_DEVICE__ __host__ __device__
#elif defined(HIP_INCLUDE_HIP_AMD_DETAIL_HIP_VECTOR_TYPES_H)
#pragma message("HIP's header came before this one, so vectors have HIP's operators and layout, and not CUDA's")
#endif
#endif

#if defined(HIPIFY_HAS_VECTORS) && !defined(__cplusplus)
#include <hip/amd_detail/host_defines.h>
#elif defined(HIPIFY_HAS_VECTORS)
extern "C++" {
#include <hip/amd_detail/host_defines.h>
#include <hip/hip_version.h>
#include <array>
#include <initializer_list>
#include <iosfwd>
#include <type_traits>

// Which constructors the headers of a later ROCm call is not known. From C++20 on, an aggregate takes such calls.
#if (defined(HIPIFY_PLAIN_VECTORS) && (HIP_VERSION_MAJOR < 8 || __cplusplus >= 202002L)) || \
    (defined(HIPIFY_PLAIN_VECTORS_FROM_CXX20) && __cplusplus >= 202002L)
#define HIPIFY_AGGREGATES
// nvcc takes `int2 at = {threadIdx.x, blockIdx.x}`, and so do constructors.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wc++11-narrowing"
#endif
#endif

struct dim3;
template <class T, unsigned n>
struct HIP_vector_type;
template <class T, unsigned n>
using HIP_vector_base = HIP_vector_type<T, n>;

namespace hipify {
namespace vectors {

template <class T>
using member = typename std::conditional<std::is_same<T, char>::value, signed char, T>::type;
// The library's test calls host functions, which clang refuses in the initializer of a `__constant__`.
template <class From, class To>
#ifdef __clang__
using if_converts = typename std::enable_if<__is_convertible_to(From, To), int>::type;
#else
using if_converts = typename std::enable_if<std::is_convertible<From, To>::value, int>::type;
#endif

template <class T>
constexpr std::size_t alignment(unsigned n) {
    return n % 2 ? alignof(T) : n * sizeof(T) < 16 ? n * sizeof(T) : 16;
}

template <class T, unsigned n>
struct operand {
    T at[n];
    __host__ __device__ operand(const HIP_vector_type<T, n>& vector) {
        for (unsigned i = 0; i < n; ++i) at[i] = vector[i];
    }
    template <class U, class = typename std::enable_if<std::is_arithmetic<U>::value || std::is_enum<U>::value>::type>
    __host__ __device__ operand(U number) {
        for (unsigned i = 0; i < n; ++i) at[i] = static_cast<T>(number);
    }
};

// The value at `index`, or 0 beyond the last.
template <class T>
__host__ __device__ constexpr T pick(unsigned) {
    return T();
}
template <class T, class First, class... Rest>
__host__ __device__ constexpr T pick(unsigned index, First value, Rest... rest) {
    return index == 0 ? static_cast<T>(value) : vectors::pick<T>(index - 1, rest...);
}

}  // namespace vectors
}  // namespace hipify

#ifdef __clang__
#define HIPIFY_NATIVE(n) typedef T Native_vec_ __attribute__((ext_vector_type(n)));
#else
#define HIPIFY_NATIVE(n)
#endif

// ROCm 6 has the native vector as a member. A property is none, so braces and structured bindings do not count it.
#if defined(__HIP__) && HIP_VERSION_MAJOR < 7
#define HIPIFY_DATA(n)                                           \
    __host__ __device__ Native_vec_ hipify_data() const {        \
        Native_vec_ native;                                      \
        for (unsigned i = 0; i < n; ++i) native[i] = (*this)[i]; \
        return native;                                           \
    }                                                            \
    __host__ __device__ void hipify_data(Native_vec_ native) {   \
        for (unsigned i = 0; i < n; ++i) (*this)[i] = native[i]; \
    }                                                            \
    __declspec(property(get = hipify_data, put = hipify_data)) Native_vec_ data;
#else
#define HIPIFY_DATA(n)
#endif

// Braces fill as an aggregate's do, and leave the rest 0. One value in parentheses is HIP's alone, and before ROCm 7
// it goes to every member.
#ifdef HIPIFY_AGGREGATES
#define HIPIFY_CONSTRUCTORS(n, EACH)
#else
#define HIPIFY_LISTED(name, i) name(values.size() > i ? static_cast<T>(values.begin()[i]) : T())
#define HIPIFY_ALONE(name, i) name(i == 0 || HIP_VERSION_MAJOR < 7 ? static_cast<T>(value) : T())
#define HIPIFY_PICKED(name, i) name(::hipify::vectors::pick<T>(i, value, rest...))
#define HIPIFY_CONSTRUCTORS(n, EACH)                                                                        \
    HIP_vector_type() = default;                                                                            \
    template <class U, ::hipify::vectors::if_converts<U, T> = 0>                                            \
    __host__ __device__ constexpr HIP_vector_type(std::initializer_list<U> values) : EACH(HIPIFY_LISTED) {} \
    template <class U, ::hipify::vectors::if_converts<U, T> = 0>                                            \
    __host__ __device__ explicit constexpr HIP_vector_type(U value) : EACH(HIPIFY_ALONE) {}                 \
    template <class U, class... Rest,                                                                       \
              typename std::enable_if<(sizeof...(Rest) > 0 && sizeof...(Rest) < n), int>::type = 0>         \
    __host__ __device__ constexpr HIP_vector_type(U value, Rest... rest) : EACH(HIPIFY_PICKED) {}
#endif

// Templates can tell whether a type has an operator, so code that has no use for HIP's does without.
#if defined(HIPIFY_NO_VECTOR_OPERATORS) && HIP_VERSION_MAJOR < 8
#undef HIPIFY_VECTOR_OPERATORS
#define HIPIFY_VECTOR_OPERATORS(n)
#endif

// CUDA's dim3 has a constructor for this.
#define HIPIFY_TO_DIM3                                                                                           \
    template <class D, typename std::enable_if<std::is_same<D, dim3>::value && std::is_same<T, unsigned>::value, \
                                               int>::type = 0>                                                   \
    __host__ __device__ constexpr operator D() const {                                                           \
        return D(x, y, z);                                                                                       \
    }

#define HIPIFY_NAME(name, i) name
#define HIPIFY_VECTOR_CLASS(n, EACH, MORE)                                                                           \
    template <class T>                                                                                               \
    struct alignas(::hipify::vectors::alignment<T>(n)) HIP_vector_type<T, n> {                                       \
        ::hipify::vectors::member<T> EACH(HIPIFY_NAME);                                                              \
                                                                                                                     \
        typedef T value_type;                                                                                        \
        __host__ __device__ T& operator[](std::size_t i) { return reinterpret_cast<T*>(this)[i]; }                   \
        __host__ __device__ const T& operator[](std::size_t i) const { return reinterpret_cast<const T*>(this)[i]; } \
        HIPIFY_CONSTRUCTORS(n, EACH)                                                                                 \
        HIPIFY_NATIVE(n)                                                                                             \
        HIPIFY_DATA(n)                                                                                               \
        HIPIFY_VECTOR_OPERATORS(n)                                                                                   \
        MORE                                                                                                         \
    };
#define HIPIFY_X(F) F(x, 0)
#define HIPIFY_XY(F) HIPIFY_X(F), F(y, 1)
#define HIPIFY_XYZ(F) HIPIFY_XY(F), F(z, 2)
#define HIPIFY_XYZW(F) HIPIFY_XYZ(F), F(w, 3)
HIPIFY_VECTOR_CLASS(1, HIPIFY_X, )
HIPIFY_VECTOR_CLASS(2, HIPIFY_XY, )
HIPIFY_VECTOR_CLASS(3, HIPIFY_XYZ, HIPIFY_TO_DIM3)
HIPIFY_VECTOR_CLASS(4, HIPIFY_XYZW, )

// HIP's headers for textures, surfaces and dot products call these.
#ifdef __clang__
template <class T, unsigned n>
__host__ __device__ typename HIP_vector_type<T, n>::Native_vec_ get_native_vector(const HIP_vector_type<T, n>& vector) {
    typename HIP_vector_type<T, n>::Native_vec_ native;
    for (unsigned i = 0; i < n; ++i) native[i] = vector[i];
    return native;
}
#endif
template <class T, unsigned n, class U, unsigned m>
__host__ __device__ HIP_vector_type<T, n> __hipMapVector(const HIP_vector_type<U, m>& from) {
    HIP_vector_type<T, n> to;
    for (unsigned i = 0; i < n; ++i) to[i] = i < m ? static_cast<T>(from[i]) : T();
    return to;
}

}  // extern "C++"
#endif
#endif
