// Names the type of what is assigned to, where HIP cannot tell which of two assignments a pair of braces means.
#ifndef HIPIFY_PLAIN_H
#define HIPIFY_PLAIN_H

#ifdef __cplusplus
extern "C++" {
namespace hipify {
template <class T, bool = __is_assignable(T&, T)> struct assigned { typedef T type; };
// An atomic is assigned its value, and never another atomic.
template <class T> struct assigned<T, false> { typedef typename T::value_type type; };
template <class T, bool Any> struct assigned<T&, Any> : assigned<T> {};
template <class T> struct assigned<T&, false> : assigned<T> {};
}  // namespace hipify
template <class T> using hipify_plain = typename hipify::assigned<T>::type;
}
#endif

#endif
