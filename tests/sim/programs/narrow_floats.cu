// Prints a digest of each operation on half, bfloat16, fp8, fp6 and fp4 that CUDA also implements on the host.
// Compiled as C++ with CUDA's headers it gives narrow_floats.txt. Translated, it prints that twice: for the host and
// for the GPU.
#include <cuda_fp4.h>
#include <math.h>
#include <string.h>

#include "sim.h"

#define FN __host__ __device__ inline
typedef unsigned long long Word;

template <class To, class From> FN To as(const From& from) {
    To to = To();
    memcpy((void*)&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
    return to;
}

// Every upper half of a float, with lower halves at and beside the ties of each format.
const unsigned every = 1 << 16, many = 12 << 16;
FN float f(unsigned i) {
    const unsigned low[] = {0, 1, 0xfff, 0x1000, 0x1001, 0x3000, 0x4000, 0x7fff, 0x8000, 0x8001, 0xffff, i * 40503 & 0xffff};
    return as<float>(i << 16 | low[i >> 16]);
}
FN double d(unsigned i) {
    double x = f(i) == f(i) ? f(i) : 1e300;
    return x != 0 && x - x == 0 ? as<double>(as<Word>(x) + sim::random(i) % 3 - 1) : x;
}
FN long long n(unsigned i) {
    Word bits = sim::random(i), tie = ((bits >> 20 & 0xfff) << i % 64) + bits % 3 - 1;
    return i & 64 ? bits >> i % 64 : i & 128 ? tie : 0 - tie;
}
FN __half h(unsigned i) { return as<__half>(i); }
FN __nv_bfloat16 b(unsigned i) { return as<__nv_bfloat16>(i); }
// Operands that are often equal, zero, infinite or NaN in both formats.
FN unsigned operand(unsigned i, unsigned seed) {
    const unsigned special[] = {0, 0x8000, 0x7c00, 0xfc00, 0x7f80, 0xff80, 0x7fff, 0x3c00, 0x3f80, 0x3801, 0x3f01};
    Word bits = sim::random(i, seed);
    return bits % 22 < 11 ? special[bits % 22] : bits >> 48;
}
FN unsigned operands(unsigned i, unsigned seed) { return operand(i, seed) | operand(i, seed + 2) << 16; }

// The sign and payload of a NaN are not promised.
template <class T> FN Word code(T x) { return as<Word>(x); }
FN Word code(float x) { return x != x ? 1 : as<Word>(x); }
FN Word code(double x) { return code(float(x)); }
FN Word code(__half x) { return (as<Word>(x) & 0x7fff) > 0x7c00 ? 0x7fff : as<Word>(x); }
FN Word code(__nv_bfloat16 x) { return (as<Word>(x) & 0x7fff) > 0x7f80 ? 0x7fff : as<Word>(x); }
FN Word code(__half_raw x) { return code(__half(x)); }
FN Word code(__half2 x) { return code(x.x) | code(x.y) << 16; }
FN Word code(__half2_raw x) { return code(__half2(x)); }
FN Word code(__nv_bfloat162 x) { return code(x.x) | code(x.y) << 16; }
FN Word code(float2 x) { return code(x.x) | code(x.y) << 32; }
FN Word code(float4 x) { return code(make_float2(x.x, x.y)) * 3 + code(make_float2(x.z, x.w)); }

// Multiplying by this turns -0 into +0.
struct PlainZero {
    template <class T> FN Word operator*(T x) const {
        Word bits = code(x);
        return (bits & 0x7fff ? bits & 0xffff : 0) | (bits & 0x7fff0000 ? bits & 0xffff0000 : 0);
    }
};
FN __attribute__((noinline)) int show(Word digest, int line) { return printf("%016llx %d\n", digest, line); }
#define CASE(count, ...)                                                                    \
    []() __attribute__((noinline)) {                                                        \
        Word digest = 0;                                                                    \
        for (unsigned i = 0; i < count; i++) digest = digest * 0x100000001b3 + code(__VA_ARGS__) + (digest >> 60); \
        return show(digest, __LINE__);                                                      \
    }();

#define X(T) as<T>(operands(i, 0))
#define Y(T) as<T>(operands(i, 1))
#define ONE(function) CASE(every, function(X(__half), Y(__half))) CASE(every, function(X(__nv_bfloat16), Y(__nv_bfloat16)))
#define TWO(function) CASE(4096, function(X(__half2), Y(__half2))) CASE(4096, function(X(__nv_bfloat162), Y(__nv_bfloat162)))
#define OPERATOR(T, symbol) CASE(4096, X(T) symbol Y(T))
#define OPERATORS(T) OPERATOR(T, ==) OPERATOR(T, !=) OPERATOR(T, <) OPERATOR(T, <=) OPERATOR(T, >) OPERATOR(T, >=)
#define CLASSES(One, Two, Four)                                                                                      \
    CASE(many, One(f(i))) CASE(many, One(d(i))) CASE(every, One(h(i))) CASE(every, One(b(i)))                        \
    CASE(every, One(n(i))) CASE(every, One(int(n(i)))) CASE(every, One((unsigned char)i))                            \
    CASE(256, float(as<One>(i))) CASE(256, __half(as<One>(i))) CASE(256, __nv_bfloat16(as<One>(i)))                  \
    CASE(256, int(as<One>(i))) CASE(256, Word(as<One>(i))) CASE(256, (signed char)as<One>(i)) CASE(256, bool(as<One>(i))) \
    CASE(4096, Two(X(__half2))) CASE(4096, Two(make_float2(f(i * 16), f(i * 5))))                                    \
    CASE(every, __half2(as<Two>(i))) CASE(4096, Four(X(__nv_bfloat162), Y(__nv_bfloat162)))                          \
    CASE(4096, Four(make_float4(f(i * 16), f(i * 5), f(i * 7), f(i * 9)))) CASE(4096, float4(X(Four)))

FN void conversions() {
    CASE(many, __float2half_rz(f(i))) CASE(many, __float2half_ru(f(i))) CASE(many, __float2half_rd(f(i)))
    CASE(many, __float2bfloat16_rn(f(i))) CASE(many, __float2bfloat16_rz(f(i)))
    CASE(many, __float2bfloat16_ru(f(i))) CASE(many, __float2bfloat16_rd(f(i)))
    CASE(many, __double2half(d(i))) CASE(many, __double2bfloat16(d(i)))
    CASE(every, __floats2bfloat162_rn(f(i), f(i * 9))) CASE(every, __float2bfloat162_rn(f(i * 9)))
    CASE(every, make_bfloat162(b(i), b(i * 9)))
    CASE(every, __int2half_rn(n(i))) CASE(every, __int2half_rz(n(i))) CASE(every, __int2half_ru(n(i)))
    CASE(every, __uint2half_rd(n(i))) CASE(every, __short2half_rd(i)) CASE(every, __ushort2half_ru(i))
    CASE(every, __ll2half_rd(n(i))) CASE(every, __ull2half_rz(n(i)))
    CASE(every, __int2bfloat16_rn(n(i))) CASE(every, __uint2bfloat16_rn(n(i))) CASE(every, __ll2bfloat16_rn(n(i)))
    CASE(every, __ull2bfloat16_rn(n(i))) CASE(every, __short2bfloat16_rn(i)) CASE(every, __ushort2bfloat16_rn(i))
    CASE(every, __half2char_rz(h(i))) CASE(every, __half2uchar_rz(h(i))) CASE(every, __half2short_rz(h(i)))
    CASE(every, __half2ushort_rz(h(i))) CASE(every, __half2int_rz(h(i))) CASE(every, __half2uint_rz(h(i)))
    CASE(every, __half2ll_rz(h(i))) CASE(every, __half2ull_rz(h(i)))
    CASE(every, __bfloat162char_rz(b(i))) CASE(every, __bfloat162ushort_rz(b(i))) CASE(every, __bfloat162int_rz(b(i)))
    CASE(every, __bfloat162uint_rz(b(i))) CASE(every, __bfloat162ll_rz(b(i))) CASE(every, __bfloat162ull_rz(b(i)))
    CASE(every, __half_raw{(unsigned short)i}) CASE(every, __half2_raw(X(__half2)).y)
}

FN void comparisons() {
    ONE(__hne) ONE(__heq) ONE(__hequ) ONE(__hneu) ONE(__hle) ONE(__hgeu)
    CASE(every, __hisinf(h(i))) CASE(every, __hisinf(b(i)))
    CASE(4096, __hisnan2(X(__half2))) CASE(4096, __hisnan2(X(__nv_bfloat162)))
    TWO(__heq2) TWO(__hne2) TWO(__hlt2) TWO(__hle2) TWO(__hgt2) TWO(__hge2)
    TWO(__hequ2) TWO(__hneu2) TWO(__hltu2) TWO(__hleu2) TWO(__hgtu2) TWO(__hgeu2)
    TWO(__hne2_mask) TWO(__hleu2_mask) TWO(__hbne2) TWO(__hbneu2) TWO(__hbequ2) TWO(__hbgt2) TWO(__hbleu2)
    OPERATORS(__half) OPERATORS(__half2) OPERATORS(__nv_bfloat16) OPERATORS(__nv_bfloat162)
}

FN void arithmetic() {
    ONE(__hadd_rn) ONE(__hsub_rn) ONE(__hmul_rn) TWO(__hadd2_rn) TWO(__hsub2_rn) TWO(__hmul2_rn)
    ONE(__hadd_sat) ONE(__hsub_sat) ONE(__hmul_sat) TWO(__hadd2_sat) TWO(__hsub2_sat) TWO(__hmul2_sat)
    // Which zero wins is left to the GPU's own instruction, and CUDA's host code is not consistent about it.
    ONE(PlainZero() * __hmax) ONE(PlainZero() * __hmin) TWO(PlainZero() * __hmax2) TWO(PlainZero() * __hmin2)
    ONE(PlainZero() * __hmax_nan) ONE(PlainZero() * __hmin_nan) TWO(PlainZero() * __hmax2_nan) TWO(PlainZero() * __hmin2_nan)
}

FN void mini_floats() {
    CLASSES(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3)
    CLASSES(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2)
    CLASSES(__nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0)
    CLASSES(__nv_fp6_e2m3, __nv_fp6x2_e2m3, __nv_fp6x4_e2m3)
    CLASSES(__nv_fp6_e3m2, __nv_fp6x2_e3m2, __nv_fp6x4_e3m2)
    CLASSES(__nv_fp4_e2m1, __nv_fp4x2_e2m1, __nv_fp4x4_e2m1)
    CASE(many, __nv_cvt_float_to_fp8(f(i), __NV_NOSAT, __NV_E4M3)) CASE(many, __nv_cvt_double_to_fp8(d(i), __NV_NOSAT, __NV_E5M2))
    CASE(every, __nv_cvt_halfraw_to_fp8(h(i), __NV_SATFINITE, __NV_E5M2)) CASE(every, __nv_cvt_bfloat16raw_to_fp8(b(i), __NV_NOSAT, __NV_E4M3))
    CASE(4096, __nv_cvt_halfraw2_to_fp8x2(X(__half2), __NV_SATFINITE, __NV_E4M3))
    CASE(every, __nv_cvt_fp8x2_to_halfraw2(i, __NV_E4M3)) CASE(256, __nv_cvt_fp8_to_halfraw(i, __NV_E5M2))
    CASE(many, __nv_cvt_float_to_e8m0(f(i), __NV_NOSAT, cudaRoundZero)) CASE(many, __nv_cvt_double_to_e8m0(d(i), __NV_NOSAT, cudaRoundPosInf))
    CASE(4096, __nv_cvt_bfloat162raw_to_e8m0x2(X(__nv_bfloat162), __NV_SATFINITE, cudaRoundZero))
    CASE(every, __nv_bfloat162(__nv_cvt_e8m0x2_to_bf162raw(i)))
    CASE(many, __nv_cvt_float_to_fp4(f(i), __NV_E2M1, cudaRoundZero)) CASE(256, __nv_cvt_fp4x2_to_halfraw2(i, __NV_E2M1))
    CASE(many, __nv_cvt_double2_to_fp6x2(make_double2(d(i), -d(i)), __NV_E3M2, cudaRoundZero))
    CASE(every, __nv_cvt_fp6x2_to_halfraw2(i, __NV_E2M3))
    CASE(256, __nv_cvt_fp4_to_halfraw(i, __NV_E2M1)) CASE(256, __nv_cvt_fp6_to_halfraw(i, __NV_E3M2))
    CASE(256, __nv_bfloat16(__nv_cvt_e8m0_to_bf16raw(i))) CASE(every, __nv_cvt_bfloat16raw_to_e8m0(b(i), __NV_NOSAT, cudaRoundPosInf))
#define FLOATS make_float2(f(i * 16), f(i * 5))
#define DOUBLES make_double2(d(i * 16), d(i * 5))
#define TO_FP4(function, x) CASE(4096, function(x, __NV_E2M1, cudaRoundNearest))
#define TO_FP6(function, x) CASE(4096, function(x, __NV_E2M3, cudaRoundNearest))
    TO_FP4(__nv_cvt_double_to_fp4, d(i * 16)) TO_FP4(__nv_cvt_halfraw_to_fp4, h(i * 17)) TO_FP4(__nv_cvt_bfloat16raw_to_fp4, b(i * 17))
    TO_FP4(__nv_cvt_float2_to_fp4x2, FLOATS) TO_FP4(__nv_cvt_double2_to_fp4x2, DOUBLES)
    TO_FP4(__nv_cvt_halfraw2_to_fp4x2, X(__half2)) TO_FP4(__nv_cvt_bfloat16raw2_to_fp4x2, X(__nv_bfloat162))
    TO_FP6(__nv_cvt_float_to_fp6, f(i * 16)) TO_FP6(__nv_cvt_double_to_fp6, d(i * 16)) TO_FP6(__nv_cvt_float2_to_fp6x2, FLOATS)
    TO_FP6(__nv_cvt_halfraw_to_fp6, h(i * 17)) TO_FP6(__nv_cvt_bfloat16raw_to_fp6, b(i * 17))
    TO_FP6(__nv_cvt_halfraw2_to_fp6x2, X(__half2)) TO_FP6(__nv_cvt_bfloat16raw2_to_fp6x2, X(__nv_bfloat162))
    CASE(4096, __nv_cvt_float2_to_fp8x2(FLOATS, __NV_NOSAT, __NV_E5M2)) CASE(4096, __nv_cvt_double2_to_fp8x2(DOUBLES, __NV_SATFINITE, __NV_E4M3))
    CASE(4096, __nv_cvt_bfloat16raw2_to_fp8x2(X(__nv_bfloat162), __NV_SATFINITE, __NV_E5M2))
    CASE(4096, __nv_cvt_float2_to_e8m0x2(FLOATS, __NV_SATFINITE, cudaRoundPosInf)) CASE(4096, __nv_cvt_double2_to_e8m0x2(DOUBLES, __NV_NOSAT, cudaRoundZero))
}

FN void everything() { conversions(), comparisons(), arithmetic(), mini_floats(); }

#ifdef REFERENCE
int main() { everything(); }
#else
__global__ void on_gpu() { everything(); }
int main() {
    everything();
    on_gpu<<<1, 1>>>();
}
#endif
