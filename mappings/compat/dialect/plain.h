// Names the type of what is assigned to, where HIP cannot tell which of two assignments a pair of braces means.
#ifndef HIPIFY_PLAIN_H
#define HIPIFY_PLAIN_H

#ifdef __cplusplus
extern "C++" {
namespace hipify {
template <class T> struct assigned { typedef T type; };
template <class T> struct assigned<T&> { typedef T type; };
}  // namespace hipify
template <class T> using hipify_plain = typename hipify::assigned<T>::type;
}
#endif

#endif
