// Half, bfloat16 and their pairs as operands of a sweep.
#pragma once
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "sweep.h"

template <class T, int digits, int top>
struct Narrow {
    static constexpr Format format = {digits, 2 - top - digits, top};
    static constexpr int one = top << (digits - 1), infinity = (2 * top + 1) << (digits - 1);

    static Exact value(T x) {
        int bits = as<unsigned short>(x), size = bits & 0x7fff;
        int step = size >> (digits - 1) ? (size >> (digits - 1)) - 1 : 0;
        Exact finite = ldexpl(size - (step << (digits - 1)), format.finest + step);
        return copysignl(size < infinity ? finite : size == infinity ? INFINITY : NAN, bits >> 15 ? -1 : 1);
    }
    // After the edges, the first operand takes every value in turn. The others are often near it or near 1.
    static T operand(int i, int which) {
        const int edges[] = {0, 1, 1 << (digits - 1), one, one + 1, infinity - 1, infinity, 0x7fff};
        Word bits = sim::random(i, which);
        int edge = which == 0 ? i % 16 : which == 1 ? i / 16 : bits % 16, first = i * 40503;
        if (i < 256) return as<T>(edges[edge / 2] | edge << 15);
        int near = (bits & 1 ? first : one) ^ (bits >> 8 & (bits & 2 ? 0x8001 : 0x87ff));
        return as<T>(which == 0 ? first : bits & 4 ? int(bits >> 32) : near);
    }
};
template <>
struct Number<__half> : Narrow<__half, 11, 15> {};
template <>
struct Number<__nv_bfloat16> : Narrow<__nv_bfloat16, 8, 127> {};

__device__ inline __half2 pair(__half x, __half y) { return __half2(x, y); }
__device__ inline __nv_bfloat162 pair(__nv_bfloat16 x, __nv_bfloat16 y) { return __nv_bfloat162(x, y); }
template <class Two>
__device__ auto lane(const Two& two, int n) {
    return n & 1 ? two.y : two.x;
}

// Pairs with a, b and c in the element that LANE reads, which n picks, and other numbers in the other.
#define LANE(two) lane(two, n)
#define A (n & 1 ? pair(d, a) : pair(a, d))
#define B (n & 1 ? pair(c, b) : pair(b, c))
#define C (n & 1 ? pair(b, c) : pair(c, b))
