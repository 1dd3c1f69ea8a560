// Floating-point instructions and conversions. The reference for a rounding searches the format's values in order.
#include <math.h>
#include <string.h>

#include "sim.h"

using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;

#define R1(text) [&] { u32 d; asm(text " %0, %1;" : "=r"(d) : "r"(a)); return d; }()
#define R2(text) [&] { u32 d; asm(text " %0, %1, %2;" : "=r"(d) : "r"(a), "r"(b)); return d; }()
#define R3(text) [&] { u32 d; asm(text " %0, %1, %2, %3;" : "=r"(d) : "r"(a), "r"(b), "r"(c)); return d; }()
#define HR(text) [&] { u16 d; asm(text " %0, %1;" : "=h"(d) : "r"(a)); return d; }()
#define HRR(text) [&] { u16 d; asm(text " %0, %1, %2;" : "=h"(d) : "r"(a), "r"(b)); return d; }()
#define RH(text) [&] { u32 d; asm(text " %0, %1;" : "=r"(d) : "h"(u16(a))); return d; }()
#define RL(text) [&] { u32 d; asm(text " %0, %1;" : "=r"(d) : "l"(wide)); return d; }()
#define LL(text) [&] { u64 d; asm(text " %0, %1;" : "=l"(d) : "l"(wide)); return d; }()

struct Format { int exponent, fraction; u32 largest; bool has_infinity; };
#define F32 Format{8, 23, 0x7f7fffff, true}
#define TF32 Format{8, 10, 0x3fbff, true}
#define BF16 Format{8, 7, 0x7f7f, true}
#define F16 Format{5, 10, 0x7bff, true}
#define E5M2 Format{5, 2, 0x7b, true}
#define E4M3 Format{4, 3, 0x7e, false}

__device__ double magnitude(Format f, u32 code) {
    int exponent = code >> f.fraction, bias = (1 << (f.exponent - 1)) - 1;
    return ldexp(double(code % (1u << f.fraction) + (exponent ? 1u << f.fraction : 0)),
                 (exponent ? exponent : 1) - bias - f.fraction);
}
__device__ double value(Format f, u32 code) {
    u32 sign = 1u << (f.exponent + f.fraction), rest = code & (sign - 1);
    double x = rest <= f.largest ? magnitude(f, rest) : f.has_infinity && rest == f.largest + 1 ? INFINITY : NAN;
    return code & sign ? -x : x;
}

// Rounds x plus something too small for a double, of the sign of `more`. The way is PTX's letter, or `a` for .rna.
__device__ double rounded(Format f, char way, double x, double more = 0, bool finite = false) {
    if (x != x || (isinf(x) && !finite)) return x;
    double size = fabs(x), extra = signbit(x) ? -more : more;
    auto versus = [&](double y) { return size != y ? size - y : extra; };
    u32 below = 0;
    for (u32 step = 1u << 30; step; step /= 2)
        if (below + step <= f.largest && versus(magnitude(f, below + step)) >= 0) below += step;
    double low = magnitude(f, below), middle = versus((low + magnitude(f, below + 1)) / 2);
    bool up = way == 'n' || way == 'a' ? middle > 0 || (middle == 0 && (way == 'a' || below & 1))
                                       : versus(low) > 0 && way == (signbit(x) ? 'm' : 'p');
    return copysign(value(f, below + (up && !(finite && below == f.largest))), x);
}
__device__ double rounded_sum(Format f, char way, double x, double y) {
    double big = fabs(x) < fabs(y) ? y : x, small = fabs(x) < fabs(y) ? x : y, sum = big + small;
    if (sum == 0 && way == 'm') return signbit(x) || signbit(y) ? -0.0 : 0.0;
    return rounded(f, way, sum, small - (sum - big));
}

__device__ bool same(double got, double want) {
    bool is_same = got != got ? want != want : got == want && signbit(got) == signbit(want);
    if (!is_same) printf("got %a, want %a\n", got, want);
    return is_same;
}
#define IS(format, got, want) CHECK(same(value(format, got), want))
#define NEAR(got, want, error) CHECK(fabs(value(F32, got) - (want)) <= (error))

__device__ double flushed(double x) { return fabs(x) < 0x1p-126 ? copysign(0.0, x) : x; }
__device__ double within(double x, double low, double high) {
    return x != x ? 0 : x <= low ? low : x > high ? high : x;
}
__device__ double relu(double x) { return x <= 0 ? 0 : x; }
__device__ double least(double x, double y) {
    return x != x ? y : y != y ? x : x < y || (x == y && signbit(x)) ? x : y;
}

__device__ void singles(u32 a, u32 b, u32 c) {
    double x = value(F32, a), y = value(F32, b), z = value(F32, c);
    IS(F32, R2("add.f32"), rounded_sum(F32, 'n', x, y));
    IS(F32, R2("add.rm.f32"), rounded_sum(F32, 'm', x, y));
    IS(F32, R2("sub.rz.f32"), rounded_sum(F32, 'z', x, -y));
    IS(F32, R2("mul.rp.f32"), rounded(F32, 'p', x * y));
    IS(F32, R2("mul.ftz.f32"), flushed(rounded(F32, 'n', flushed(x) * flushed(y))));
    IS(F32, R3("fma.rn.sat.f32"), within(rounded_sum(F32, 'n', x * y, z), 0, 1));
    IS(F32, R3("fma.rm.f32"), rounded_sum(F32, 'm', x * y, z));
    IS(F32, R2("div.rz.f32"), rounded(F32, 'z', x / y));
    IS(F32, R1("sqrt.rp.f32"), rounded(F32, 'p', sqrt(x)));
    IS(F32, R2("min.f32"), least(x, y));
    IS(F32, R2("max.NaN.f32"), x != x || y != y ? NAN : -least(-x, -y));
    IS(F32, R1("neg.ftz.f32"), -flushed(x));
    if (x == x) IS(F32, R2("copysign.f32"), copysign(y, x));
    CHECK_EQ(R2("set.ne.u32.f32"), x == x && y == y && x != y ? ~0u : 0);
    IS(F32, R2("set.geu.f32.f32"), x != x || y != y || x >= y);
    CHECK_EQ(R2("set.lt.u32.s32"), int(a) < int(b) ? ~0u : 0);
    CHECK_EQ(R3("slct.u32.f32"), z >= 0 ? a : b);
    u32 d;
    asm("{ .reg .pred p; testp.subnormal.f32 p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(d) : "r"(a));
    CHECK_EQ(d, x != 0 && fabs(x) < 0x1p-126);
    if (!(fabs(x) > 0x1p-6 && fabs(x) < 3)) return;
    NEAR(R1("ex2.approx.ftz.f32"), exp2(x), 2e-6);
    NEAR(R1("sin.approx.f32"), sin(x), 1e-6);
    NEAR(R1("cos.approx.f32"), cos(x), 1e-6);
    NEAR(R1("tanh.approx.f32"), tanh(x), 1e-6);
    NEAR(R1("rcp.approx.ftz.f32"), 1 / x, 1e-5);
    if (x > 0) NEAR(R1("lg2.approx.f32"), log2(x), 1e-6);
    if (x > 0) NEAR(R1("rsqrt.approx.f32"), 1 / sqrt(x), 1e-6);
}

__device__ void pairs(u32 a, u32 b, u32 c, int shift) {
    double x = value(F16, a >> shift), y = value(F16, b >> shift), z = value(F16, c >> shift);
    IS(F16, R2("sub.f16x2") >> shift, rounded_sum(F16, 'n', x, -y));
    IS(F16, R2("mul.sat.f16x2") >> shift, within(rounded(F16, 'n', x * y), 0, 1));
    IS(F16, R3("fma.rn.f16x2") >> shift, rounded_sum(F16, 'n', x * y, z));
    IS(F16, R3("fma.rn.f16x2.relu") >> shift, relu(rounded_sum(F16, 'n', x * y, z)));
    IS(F16, R2("min.f16x2") >> shift, least(x, y));
    IS(F16, R1("abs.f16x2") >> shift, fabs(x));
    IS(F16, R1("ex2.approx.f16x2") >> shift, rounded(F16, 'n', exp2f(x)));
    CHECK_EQ(u16(R2("set.le.u32.f16x2") >> shift), x <= y ? 0xffff : 0);
    IS(F16, R2("set.gtu.f16x2.f16x2") >> shift, !(x <= y));
    IS(E4M3, HR("cvt.rn.satfinite.e4m3x2.f16x2") >> shift / 2, rounded(E4M3, 'n', x, 0, true));
    x = value(BF16, a >> shift), y = value(BF16, b >> shift), z = value(BF16, c >> shift);
    IS(BF16, R2("add.rn.bf16x2") >> shift, rounded_sum(BF16, 'n', x, y));
    IS(BF16, R2("mul.rn.bf16x2") >> shift, rounded(BF16, 'n', x * y));
    IS(BF16, R3("fma.rn.bf16x2") >> shift, rounded_sum(BF16, 'n', x * y, z));
    IS(F16, RH("cvt.rn.f16x2.e4m3x2") >> shift, value(E4M3, a >> shift / 2));
    IS(F16, RH("cvt.rn.f16x2.e5m2x2") >> shift, value(E5M2, a >> shift / 2));
    // The first source goes in the upper half.
    x = value(F32, shift ? a : b);
    IS(F16, R2("cvt.rn.relu.f16x2.f32") >> shift, relu(rounded(F16, 'n', x)));
    IS(BF16, R2("cvt.rn.satfinite.bf16x2.f32") >> shift, rounded(BF16, 'n', x, 0, true));
    IS(E4M3, HRR("cvt.rn.satfinite.e4m3x2.f32") >> shift / 2, rounded(E4M3, 'n', x, 0, true));
    IS(E5M2, HRR("cvt.rn.satfinite.e5m2x2.f32") >> shift / 2, rounded(E5M2, 'n', x, 0, true));
}

__device__ void conversions(u32 a, u32 b, u32 c) {
    double x = value(F32, a);
    IS(F16, HR("cvt.rn.f16.f32"), rounded(F16, 'n', x));
    IS(F16, HR("cvt.rz.f16.f32"), rounded(F16, 'z', x));
    IS(F16, HR("cvt.rm.f16.f32"), rounded(F16, 'm', x));
    IS(BF16, HR("cvt.rn.bf16.f32"), rounded(BF16, 'n', x));
    IS(BF16, HR("cvt.rp.bf16.f32"), rounded(BF16, 'p', x));
    IS(F32, R1("cvt.rna.tf32.f32"), rounded(TF32, 'a', x));
    IS(F32, RH("cvt.f32.f16"), value(F16, a));
    IS(F32, RH("cvt.f32.bf16"), value(BF16, a));
    IS(F32, R1("cvt.sat.f32.f32"), within(x, 0, 1));
    IS(F32, R1("cvt.rpi.f32.f32"), ceil(x));
    CHECK_EQ(int(R1("cvt.rni.sat.s8.f32")), int(within(rint(x), -128, 127)));
    CHECK_EQ(int(R1("cvt.rmi.s32.f32")), int(within(floor(x), -0x1p31, 0x1p31 - 1)));
    CHECK_EQ(R1("cvt.rzi.u32.f32"), u32(within(trunc(x), 0, 0x1p32 - 1)));
    IS(F32, R1("cvt.rn.f32.s32"), rounded(F32, 'n', int(a)));
    IS(F32, R1("cvt.rp.f32.s32"), rounded(F32, 'p', int(a)));
    IS(F16, HR("cvt.rz.f16.u32"), rounded(F16, 'z', a));
    CHECK_EQ(int(R1("cvt.s32.s8")), (signed char)a);
    CHECK_EQ(R1("cvt.sat.u8.s32"), u32(within(int(a), 0, 255)));
    CHECK_EQ(R3("cvt.pack.sat.s4.s32.b32"),
             c << 8 | (int(within(int(a), -8, 7)) & 15) << 4 | (int(within(int(b), -8, 7)) & 15));
    u64 wide = u64(a) << 32 | b;
    CHECK_EQ(RL("cvt.sat.s32.u64"), wide < 0x7fffffff ? wide : 0x7fffffff);
    IS(F32, RL("cvt.rz.f32.u64"), rounded(F32, 'z', wide >> 53 ? wide & ~0x7ffull : wide));
    x *= 1 + c * 0x1p-52;
    memcpy(&wide, &x, 8);
    IS(F32, RL("cvt.rm.f32.f64"), rounded(F32, 'm', x));
    CHECK_EQ(LL("cvt.rzi.s64.f64"), x >= 0x1p63 ? ~0ull >> 1 : x > -0x1p63 ? u64((long long)x) : 1ull << 63);
    asm("fma.rn.f64 %0, %0, 2.5, 0d3FF0000000000000;" : "+d"(x));
    CHECK(same(x, fma(value(F32, a) * (1 + c * 0x1p-52), 2.5, 1.0)));
}

// Edge cases, any bits, or moderate numbers with few digits, which give ties.
__device__ u32 input(u32 index, u32 seed) {
    const u32 edges[] = {0, 1, 0x7f800000, 0x7fc00000, 0x7f7fffff, 0x3f800000, 0x477ff000, 0x7c007c00};
    u64 random = sim::random(index, seed);
    u32 any = random >> 32, sign = any & 0x80000000;
    if (random % 4 < 2) return random % 4 ? any : sign | edges[random >> 8 & 7];
    return (sign | (any % 0x10000000 + 0x36000000)) & ~0u << (random >> 8) % 23;
}

__global__ void check() {
    u32 i = blockIdx.x * blockDim.x + threadIdx.x, a = input(i, 1), b = input(i, 2), c = input(i, 3);
    singles(a, b, c);
    pairs(a, b, c, 0);
    pairs(a, b, c, 16);
    conversions(a, b, c);
    // 17/16 * 17/16 is halfway between two bf16 values, and the addend is too small for a float to notice.
    a = b = 0x3f88, c = 0x2000;
    CHECK_EQ(u16(R3("fma.rn.bf16x2")), 0x3f91);
}

int main() { check<<<32, 128>>>(); }
