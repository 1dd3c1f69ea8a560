// cuda::std's iterator traits and functions are the standard library's, which are constexpr and so work in kernels.
#ifndef HIPIFY_STD_ITERATOR_H
#define HIPIFY_STD_ITERATOR_H
#include "std_core.h"
#ifdef HIPIFY_HAS_STD
extern "C++" {
#include <iterator>

namespace hipify_cuda {
namespace std {
using ::std::advance, ::std::begin, ::std::distance, ::std::end, ::std::next, ::std::prev;
using ::std::bidirectional_iterator_tag, ::std::forward_iterator_tag, ::std::input_iterator_tag;
using ::std::iterator_traits, ::std::make_reverse_iterator, ::std::reverse_iterator;
using ::std::output_iterator_tag, ::std::random_access_iterator_tag;
}  // namespace std
}  // namespace hipify_cuda
}  // extern "C++"
#endif
#endif
