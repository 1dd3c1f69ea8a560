#include <mma.h>
#define DEPTH 8
using namespace nvcuda;
using namespace wmma::experimental;
typedef double real;

template <class T, int K> __global__ void kernel() {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> halves;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, signed char, wmma::row_major> bytes;
    wmma::fragment<wmma::matrix_a, 16, 16, K, T, wmma::row_major> unknown;
    wmma::fragment<wmma::matrix_a, 16, 16, K, wmma::precision::tf32, wmma::row_major> by_name;
    wmma::fragment<wmma::matrix_a, 16, 16, DEPTH, T, wmma::row_major> by_depth;
    nvcuda::wmma::fragment<nvcuda::wmma::matrix_a, 8, 8, K, real, wmma::row_major> by_alias;
    wmma::fragment<wmma::matrix_a, 8, 8, 32, precision::u4, wmma::row_major> nibbles;
    wmma::fragment<wmma::matrix_a, 8, 8, 128, precision::b1, wmma::row_major> bits;
}
