// Arithmetic and conversions with a stated rounding, against the host's processor set to round that way.
#include <cuda_bf16.h>
#include <fenv.h>
#include <math.h>
#include <string.h>

#include "sim.h"

typedef unsigned long long Word;
const int count = 40000, modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};

template <class To, class From> __host__ __device__ To as(From from) {
    To to = To();
    memcpy((void*)&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
    return to;
}

// Often special, tiny, huge or short, so that results overflow, underflow, cancel and are exact.
template <class F> F operand(int i, int seed) {
    const int top = sizeof(F) == 4 ? 127 : 1023, digits = sizeof(F) == 4 ? 24 : 53;
    const F special[] = {0, 1, 3, INFINITY, NAN, nextafter(F(0), F(1)), nextafter(F(INFINITY), F(0)), nextafter(F(1), F(0))};
    Word bits = sim::random(i, seed), more = sim::random(i, seed + 3);
    const int exponents[] = {0, int(more % 60), int(more % (2 * top)) - top, top, -top - int(more % digits), top / 2, -top / 2 - 9};
    F fraction = 1 + ldexp(F(more >> (65 - digits) & (bits & 2 ? ~0ull : ~0ull << (digits - 4))), 1 - digits);
    F magnitude = bits / 4 % 8 == 7 ? special[more % 8] : ldexp(fraction, exponents[bits / 4 % 8]);
    return bits & 1 ? -magnitude : magnitude;
}

template <class F, class Result, class Gpu> __global__ void each(const F (*in)[3], Result (*out)[4], Gpu gpu) {
    for (int i = 0; i < count; i++) gpu(in[i][0], in[i][1], in[i][2], out[i]);
}
template <class F, class Result, class Gpu, class Host> void compare(int line, Gpu gpu, Host host) {
    static F in[count][3];
    static Result out[count][4];
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < 3; k++) in[i][k] = operand<F>(i, k);
        if (i % 4 == 0) in[i][2] = -in[i][0] * in[i][1];
        if (i % 16 == 1) in[i][1] = -in[i][0];
    }
    each<<<1, 1>>>(in, out, gpu);
    for (int mode = 0; mode < 4; mode++) {
        for (int i = 0; i < count; i++) {
            volatile F a = in[i][0], b = in[i][1], c = in[i][2];
            fesetround(modes[mode]);
            volatile Result want = host(a, b, c);
            fesetround(FE_TONEAREST);
            Result got = out[i][mode];
            if (as<Word>(got) == as<Word>(Result(want)) || (got != got && want != want)) continue;
            printf("line %d, mode %d: %a %a %a gave %a, not %a\n", line, mode, double(a), double(b), double(c), double(got), double(want));
            CHECK(false);
        }
    }
}
#define ROUNDED(F, rn, rz, ru, rd, arguments, ...)                                                           \
    {                                                                                                        \
        typedef decltype(+__VA_ARGS__) Result;                                                               \
        compare<F, Result>(__LINE__, [] __device__(F a, F b, F c, Result * out) {                            \
            out[0] = rn arguments, out[1] = rz arguments, out[2] = ru arguments, out[3] = rd arguments;      \
        }, [](F a, F b, F c) { return __VA_ARGS__; });                                                       \
    }

template <class I> I saturated(long double x, I for_nan) {
    I high = I(~0ull >> (64 - 8 * sizeof(I) + (I(-1) < 0))), low = ~high;
    return x != x ? for_nan : x >= high ? high : x <= low ? low : I(rintl(x));
}

// The number with `digits` digits that the current mode rounds to, where none is finer than 2^finest.
long double shortened(long double x, int digits, int finest, long double largest) {
    if (x == 0 || !isfinite(x)) return x;
    int unit = ilogbl(x) + 1 - digits < finest ? finest : ilogbl(x) + 1 - digits;
    volatile long double result = ldexpl(rintl(ldexpl(x, -unit)), unit);
    return fabsl(result) > largest ? result * INFINITY : result;
}
// The sum is made odd if inexact, so that rounding it again is harmless.
float narrow_fma(float a, float b, float c, int digits, int finest, long double largest) {
    int mode = fegetround();
    fesetround(FE_TOWARDZERO), feclearexcept(FE_INEXACT);
    volatile double product = double(a) * b, sum = product + c;
    double odd = as<double>(as<Word>(double(sum)) | (fetestexcept(FE_INEXACT) != 0));
    fesetround(mode);
    return shortened(odd, digits, finest, largest);
}

template <class One, class Two> __global__ void fuse(const unsigned short (*in)[3], float (*out)[7], int total) {
    for (int i = 0; i < total; i++) {
        One a = as<One>(in[i][0]), b = as<One>(in[i][1]), c = as<One>(in[i][2]);
        const One all[] = {a, b, c, __hfma(a, b, c), __hfma2(Two(c, a), Two(c, b), Two(a, c)).y, __hfma_sat(a, b, c), __hfma_relu(a, b, c)};
        for (int k = 0; k < 7; k++) out[i][k] = all[k];
    }
}
template <class One, class Two> void check_fma(int digits, int finest, long double largest) {
    const int total = 200000;
    static unsigned short in[total][3];
    static float out[total][7];
    for (int i = 0; i < total; i++)
        for (int k = 0; k < 3; k++) in[i][k] = sim::random(i, k) & (i & 1 ? 0xffff : k < 2 ? 0xbffc : 0xffff);
    fuse<One, Two><<<1, 1>>>(in, out, total);
    for (auto& [a, b, c, one, two, saturated, relu] : out) {
        float want = narrow_fma(a, b, c, digits, finest, largest);
        if (want != want) CHECK(one != one && two != two && saturated == 0 && relu != relu);
        else CHECK(one == want && two == want && saturated == fminf(fmaxf(want, 0), 1) && relu == fmaxf(want, 0));
    }
}

__global__ void approximations() {
    CHECK(__saturatef(NAN) == 0 && __saturatef(-2) == 0 && __saturatef(0.25f) == 0.25f && __saturatef(INFINITY) == 1);
    CHECK(__frsqrt_rn(4) == 0.5f && __frsqrt_rn(0x1p-148f) == 0x1p74f && fabsf(__tanhf(0.5f) - 0.46211716f) < 1e-6f);
    CHECK(float(htanh(__half(0.5f))) == 0x1.d94p-2f && float(h2tanh_approx(__floats2bfloat162_rn(9, -0.5f)).y) == -0x1.dap-2f);
    __half2 complex = __hcmadd(__floats2half2_rn(1, 2), __floats2half2_rn(3, 4), __floats2half2_rn(10, 20));
    CHECK(__low2float(complex) == 5 && __high2float(complex) == 30);
    CHECK(__fadd2_ru(make_float2(1, 2), make_float2(0x1p-30f, 0)).x > 1 && __ffma2_rd({1, 2}, {1, 1}, {0, -0x1p-30f}).y < 2);
}

int main() {
    float a = 0, b = 0, c = 0;
    ROUNDED(float, __fadd_rn, __fadd_rz, __fadd_ru, __fadd_rd, (a, b), a + b)
    ROUNDED(float, __fsub_rn, __fsub_rz, __fsub_ru, __fsub_rd, (a, b), a - b)
    ROUNDED(float, __fmul_rn, __fmul_rz, __fmul_ru, __fmul_rd, (a, b), a * b)
    ROUNDED(float, __fdiv_rn, __fdiv_rz, __fdiv_ru, __fdiv_rd, (a, b), a / b)
    ROUNDED(float, __frcp_rn, __frcp_rz, __frcp_ru, __frcp_rd, (a), 1 / a)
    ROUNDED(float, __fsqrt_rn, __fsqrt_rz, __fsqrt_ru, __fsqrt_rd, (a), sqrtf(a))
    ROUNDED(float, __fmaf_rn, __fmaf_rz, __fmaf_ru, __fmaf_rd, (a, b, c), fmaf(a, b, c))
    ROUNDED(float, __fmaf_ieee_rn, __fmaf_ieee_rz, __fmaf_ieee_ru, __fmaf_ieee_rd, (a, b, c), fmaf(a, b, c))
    ROUNDED(float, __fadd2_rn, __fadd2_rz, __fadd2_ru, __fadd2_rd, (make_float2(c, a), make_float2(c, b)).y, a + b)
    ROUNDED(float, __fmul2_rn, __fmul2_rz, __fmul2_ru, __fmul2_rd, (make_float2(a, c), make_float2(b, c)).x, a * b)
    ROUNDED(float, __ffma2_rn, __ffma2_rz, __ffma2_ru, __ffma2_rd, (make_float2(c, a), make_float2(c, b), make_float2(a, c)).y, fmaf(a, b, c))
    ROUNDED(float, __float2ll_rn, __float2ll_rz, __float2ll_ru, __float2ll_rd, (a), saturated<long long>(a, 1ull << 63))
    ROUNDED(float, __float2ull_rn, __float2ull_rz, __float2ull_ru, __float2ull_rd, (a), saturated<Word>(a, 1ull << 63))
    ROUNDED(float, __half2int_rn, __half2int_rz, __half2int_ru, __half2int_rd, (as<__half>(a)), saturated<int>(float(as<__half>(a)), 0))
    ROUNDED(float, __bfloat162short_rn, __bfloat162short_rz, __bfloat162short_ru, __bfloat162short_rd, (as<__nv_bfloat16>(a)),
            saturated<short>(float(as<__nv_bfloat16>(a)), 0))
    ROUNDED(float, __int2bfloat16_rn, __int2bfloat16_rz, __int2bfloat16_ru, __int2bfloat16_rd, (as<int>(a)),
            float(shortened(as<int>(a), 8, 0, INFINITY)))
    {
        double a = 0, b = 0, c = 0;
        ROUNDED(double, __dadd_rn, __dadd_rz, __dadd_ru, __dadd_rd, (a, b), a + b)
        ROUNDED(double, __dsub_rn, __dsub_rz, __dsub_ru, __dsub_rd, (a, b), a - b)
        ROUNDED(double, __dmul_rn, __dmul_rz, __dmul_ru, __dmul_rd, (a, b), a * b)
        ROUNDED(double, __ddiv_rn, __ddiv_rz, __ddiv_ru, __ddiv_rd, (a, b), a / b)
        ROUNDED(double, __drcp_rn, __drcp_rz, __drcp_ru, __drcp_rd, (a), 1 / a)
        ROUNDED(double, __dsqrt_rn, __dsqrt_rz, __dsqrt_ru, __dsqrt_rd, (a), sqrt(a))
        ROUNDED(double, __fma_rn, __fma_rz, __fma_ru, __fma_rd, (a, b, c), fma(a, b, c))
        ROUNDED(double, __double2int_rn, __double2int_rz, __double2int_ru, __double2int_rd, (a), saturated<int>(a, 1u << 31))
        ROUNDED(double, __double2ll_rn, __double2ll_rz, __double2ll_ru, __double2ll_rd, (a), saturated<long long>(a, 1ull << 63))
        ROUNDED(double, __ll2bfloat16_rn, __ll2bfloat16_rz, __ll2bfloat16_ru, __ll2bfloat16_rd, (as<long long>(a)),
                float(shortened(as<long long>(a), 8, 0, INFINITY)))
    }
    check_fma<__half, __half2>(11, -24, 65504);
    check_fma<__nv_bfloat16, __nv_bfloat162>(8, -133, 0x1.fep127L);
    approximations<<<1, 1>>>();
}
