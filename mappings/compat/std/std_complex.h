// cuda::std::complex is the standard library's, which clang makes usable in device code.
#ifndef HIPIFY_STD_COMPLEX_H
#define HIPIFY_STD_COMPLEX_H
#include "std_core.h"
#ifdef HIPIFY_HAS_STD
extern "C++" {
#include <complex>

namespace hipify_cuda {
namespace std {
using ::std::arg, ::std::complex, ::std::conj, ::std::imag, ::std::norm, ::std::polar, ::std::real;
using ::std::abs, ::std::cos, ::std::cosh, ::std::exp, ::std::log, ::std::log10, ::std::pow, ::std::sin, ::std::sinh;
using ::std::sqrt, ::std::tan, ::std::tanh;
}  // namespace std
}  // namespace hipify_cuda

}  // extern "C++"
#endif
#endif
