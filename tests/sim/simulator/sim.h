// Checks and seeded inputs for test programs. It is valid CUDA and valid HIP, on the host and in kernels.
#pragma once
#include <assert.h>
#include <stdio.h>

// Ends the program unless the condition holds.
#define CHECK(...) ((__VA_ARGS__) ? (void)0 : sim::failed(__FILE__, __LINE__, #__VA_ARGS__))
// The same for two numbers, which it prints.
#define CHECK_EQ(got, want) sim::check_equal(got, want, __FILE__, __LINE__, #got " == " #want)

namespace sim {

// Out of line, because each `printf` is much code for the GPU's compiler.
__host__ __device__ inline __attribute__((noinline)) void failed(const char* file, int line, const char* text) {
    printf("%s:%d: check failed: %s\n", file, line, text);
#if !defined(__HIP_DEVICE_COMPILE__) && !defined(__CUDA_ARCH__)
    fflush(stdout);
#endif
#ifdef __HIP__
    __builtin_trap();
#else
    assert(false);
#endif
}

__host__ __device__ inline __attribute__((noinline)) void show(const char* name, double value, long long bits) {
    printf("%s %.17g (0x%llx)\n", name, value, bits);
}

template <class A, class B>
__host__ __device__ void check_equal(A got, B want, const char* file, int line, const char* text) {
    if (got == A(want) && B(got) == want) return;
    show("got", double(got), (long long)got);
    show("want", double(want), (long long)want);
    failed(file, line, text);
}

// Well-mixed bits that depend only on the arguments, so that any thread can work out any other's input.
__host__ __device__ inline unsigned long long random(unsigned long long index, unsigned seed = 0) {
    unsigned long long x = (index + 1) * 0x9e3779b97f4a7c15ull + seed * 0x632be59bd9b4e019ull;
    for (int round = 0; round < 3; round++) x = (x ^ x >> 29) * 0xd6e8feb86659fd93ull;
    return x ^ x >> 32;
}

}  // namespace sim
