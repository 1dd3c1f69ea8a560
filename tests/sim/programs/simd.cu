// The SIMD, DPX and bit intrinsics against element-by-element arithmetic.
#include "sim.h"

#define FN __device__ inline
typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;

// For bytes, each element meets every pair of values. Halfwords are often at the ends of their ranges.
template <class E> FN unsigned operand(unsigned i, int which) {
    unsigned noise = sim::random(i, which), byte = i >> 8 * which & 0xff;
    if (sizeof(E) == 1) return (byte * 0x01010101) ^ (which ? 0x37c18000 : 0x9a05ff00);
    const unsigned edges[] = {0, 1, 0x7fff, 0x8000, 0x8001, 0xffff, 0xfffe, noise >> 16};
    return i & 1 ? noise : edges[noise & 7] | edges[noise >> 3 & 7] << 16;
}
template <class E> FN long clamp(long x) {
    long low = E(-1) < 0 ? -(1l << (8 * sizeof(E) - 1)) : 0, high = low + (1l << 8 * sizeof(E)) - 1;
    return x < low ? low : x > high ? high : x;
}
FN long larger(long a, long b) { return a > b ? a : b; }
FN long smaller(long a, long b) { return a < b ? a : b; }

// `got` is of the words a, b and c, and `each` of their elements x, y and z. `join` gathers the elements into `want`.
#define ELEMENTS(Element, start, join, got, each)                                                \
    [] {                                                                                         \
        typedef Element E;                                                                       \
        for (unsigned i = 0; i < 1 << 16; i++) {                                                 \
            unsigned a = operand<E>(i, 0), b = operand<E>(i, 1), c = operand<E>(i, 2), want = start; \
            for (unsigned at = 0; at < 32; at += 8 * sizeof(E)) {                                \
                long x = E(a >> at), y = E(b >> at), z = E(c >> at), element = each;             \
                want += join;                                                                    \
            }                                                                                    \
            CHECK_EQ(unsigned(got), want);                                                       \
        }                                                                                        \
    }();
#define EACH(E, got, each) ELEMENTS(E, 0, (element & ~0u >> (32 - 8 * sizeof(E))) << at, got, each)
#define SUM(E, start, got, each) ELEMENTS(E, start, element, got, each)
#define SIGNED(two, four, each) EACH(short, two(a, b), each) EACH(s8, four(a, b), each)
#define UNSIGNED(two, four, each) EACH(u16, two(a, b), each) EACH(u8, four(a, b), each)
#define UNARY(two, four, each) EACH(short, two(a), each) EACH(s8, four(a), each)

__global__ void simd() {
    UNARY(__vabs2, __vabs4, larger(x, -x)) UNARY(__vabsss2, __vabsss4, clamp<E>(larger(x, -x)))
    UNARY(__vneg2, __vneg4, -x) UNARY(__vnegss2, __vnegss4, clamp<E>(-x))
    SIGNED(__vadd2, __vadd4, x + y) SIGNED(__vsub2, __vsub4, x - y)
    SIGNED(__vaddss2, __vaddss4, clamp<E>(x + y)) UNSIGNED(__vaddus2, __vaddus4, clamp<E>(x + y))
    SIGNED(__vsubss2, __vsubss4, clamp<E>(x - y)) UNSIGNED(__vsubus2, __vsubus4, clamp<E>(x - y))
    SIGNED(__vavgs2, __vavgs4, (x + y + (x + y >= 0)) >> 1) UNSIGNED(__vavgu2, __vavgu4, (x + y + 1) / 2)
    UNSIGNED(__vhaddu2, __vhaddu4, (x + y) / 2)
    SIGNED(__vmaxs2, __vmaxs4, larger(x, y)) UNSIGNED(__vmaxu2, __vmaxu4, larger(x, y))
    SIGNED(__vmins2, __vmins4, smaller(x, y)) UNSIGNED(__vminu2, __vminu4, smaller(x, y))
    SIGNED(__vabsdiffs2, __vabsdiffs4, larger(x - y, y - x)) UNSIGNED(__vabsdiffu2, __vabsdiffu4, larger(x - y, y - x))
    SUM(short, 0, __vsads2(a, b), larger(x - y, y - x)) SUM(s8, 0, __vsads4(a, b), larger(x - y, y - x))
    SUM(u16, 0, __vsadu2(a, b), larger(x - y, y - x)) SUM(u8, 0, __vsadu4(a, b), larger(x - y, y - x))
    SIGNED(__vcmpeq2, __vcmpeq4, -(x == y)) SIGNED(__vcmpne2, __vcmpne4, -(x != y))
    SIGNED(__vcmplts2, __vcmplts4, -(x < y)) UNSIGNED(__vcmpltu2, __vcmpltu4, -(x < y))
    SIGNED(__vcmples2, __vcmples4, -(x <= y)) UNSIGNED(__vcmpleu2, __vcmpleu4, -(x <= y))
    SIGNED(__vcmpgts2, __vcmpgts4, -(x > y)) UNSIGNED(__vcmpgtu2, __vcmpgtu4, -(x > y))
    SIGNED(__vcmpges2, __vcmpges4, -(x >= y)) UNSIGNED(__vcmpgeu2, __vcmpgeu4, -(x >= y))
    SIGNED(__vseteq2, __vseteq4, x == y) SIGNED(__vsetne2, __vsetne4, x != y)
    SIGNED(__vsetlts2, __vsetlts4, x < y) UNSIGNED(__vsetltu2, __vsetltu4, x < y)
    SIGNED(__vsetles2, __vsetles4, x <= y) UNSIGNED(__vsetleu2, __vsetleu4, x <= y)
    SIGNED(__vsetgts2, __vsetgts4, x > y) UNSIGNED(__vsetgtu2, __vsetgtu4, x > y)
    SIGNED(__vsetges2, __vsetges4, x >= y) UNSIGNED(__vsetgeu2, __vsetgeu4, x >= y)
}

__global__ void dot_products() {
    SUM(s8, c, __dp4a(int(a), int(b), int(c)), x * y) SUM(u8, c, __dp4a(a, b, c), x * y)
    SUM(short, c, __dp2a_lo(int(a), int(b), int(c)), x * s8(b >> at / 2))
    SUM(short, c, __dp2a_hi(int(a), int(b), int(c)), x * s8(b >> (16 + at / 2)))
    SUM(u16, c, __dp2a_lo(a, b, c), x * u8(b >> at / 2)) SUM(u16, c, __dp2a_hi(a, b, c), x * u8(b >> (16 + at / 2)))
    CHECK_EQ(__dp4a(make_char4(1, -2, 3, 4), make_char4(5, 6, -7, 8), 100), 104);
    CHECK_EQ(__dp2a_hi(make_ushort2(1000, 2), make_uchar4(1, 1, 200, 3), 1u), 200007);
}

#define WORDS(s32, u32, each) EACH(int, s32(a, b, c), each) EACH(unsigned, u32(a, b, c), each)
#define HALFWORDS(s16, u16x2, each) EACH(short, s16(a, b, c), each) EACH(u16, u16x2(a, b, c), each)
#define RELU(s32, s16, arguments, each) EACH(int, s32 arguments, larger(each, 0)) EACH(short, s16 arguments, larger(each, 0))
// These also tell whether the first operand won.
#define TELLING(s32, u32, s16, u16x2, wins)                                                                       \
    TELLING_ONE(int, s32, wins) TELLING_ONE(unsigned, u32, wins) TELLING_TWO(short, s16, wins) TELLING_TWO(u16, u16x2, wins)
#define TELLING_ONE(E, function, wins) \
    EACH(E, [&] { bool won; return function(a, b, &won); }(), wins ? x : y) EACH(E, [&] { bool won; function(a, b, &won); return won; }(), wins)
#define TELLING_TWO(E, function, wins)                                              \
    EACH(E, [&] { bool high; bool low; return function(a, b, &high, &low); }(), wins ? x : y) \
    EACH(E, [&] { bool high; bool low; function(a, b, &high, &low); return high << 16 | low; }(), wins)

__global__ void dpx() {
    WORDS(__vimax3_s32, __vimax3_u32, larger(larger(x, y), z)) HALFWORDS(__vimax3_s16x2, __vimax3_u16x2, larger(larger(x, y), z))
    RELU(__vimax3_s32_relu, __vimax3_s16x2_relu, (a, b, c), larger(larger(x, y), z))
    WORDS(__viaddmax_s32, __viaddmax_u32, larger(E(x + y), z)) HALFWORDS(__viaddmax_s16x2, __viaddmax_u16x2, larger(E(x + y), z))
    RELU(__viaddmax_s32_relu, __viaddmax_s16x2_relu, (a, b, c), larger(E(x + y), z))
    RELU(__vimax_s32_relu, __vimax_s16x2_relu, (a, b), larger(x, y))
    TELLING(__vibmax_s32, __vibmax_u32, __vibmax_s16x2, __vibmax_u16x2, x >= y)
    WORDS(__vimin3_s32, __vimin3_u32, smaller(smaller(x, y), z)) HALFWORDS(__vimin3_s16x2, __vimin3_u16x2, smaller(smaller(x, y), z))
    RELU(__vimin3_s32_relu, __vimin3_s16x2_relu, (a, b, c), smaller(smaller(x, y), z))
    WORDS(__viaddmin_s32, __viaddmin_u32, smaller(E(x + y), z)) HALFWORDS(__viaddmin_s16x2, __viaddmin_u16x2, smaller(E(x + y), z))
    RELU(__viaddmin_s32_relu, __viaddmin_s16x2_relu, (a, b, c), smaller(E(x + y), z))
    RELU(__vimin_s32_relu, __vimin_s16x2_relu, (a, b), smaller(x, y))
    TELLING(__vibmin_s32, __vibmin_u32, __vibmin_s16x2, __vibmin_u16x2, x <= y)
}

__global__ void bits() {
    for (unsigned i = 0; i < 1 << 16; i++) {
        unsigned long long bytes = sim::random(i);
        unsigned want = 0;
        for (int at = 0; at < 4; at++) want |= unsigned(u8(bytes >> 8 * (i >> 4 * at & 7))) << 8 * at;
        CHECK_EQ(__byte_perm(bytes, bytes >> 32, i | i << 16), want);
    }
    CHECK(__popc(1) - __popc(3) < 0 && __popcll(1) - __popcll(~0ull) == -63);
    CHECK(__ffs(0) == 0 && __ffs(0x80000000u) == 32 && __ffsll(size_t(1) << 40) == 41);
    CHECK(__clz(0) == 32 && __clz(1) == 31 && __clzll(0) == 64);
    CHECK(__umul24(0xff800000, 0x100) > 0 && __umul24(0x1000003, 5) == 15);
    CHECK(__fns(0xaaaaaaaa, 3, 2) == 5 && __fns(0xaaaaaaaa, 2, -1) == 1 && __fns(0xaaaaaaaa, 2, 0) > 31);
    CHECK(__funnelshift_lc(1, 2, 40) == 1 && __funnelshift_rc(1, 2, 40) == 2 && __funnelshift_l(0x80000000, 2, 33) == 5);
    CHECK(__nv_bswap16(0x1234) == 0x3412 && __nv_bswap32(0x12345678) == 0x78563412 && __nv_bswap64(1) == 1ull << 56);
}

int main() {
    simd<<<1, 1>>>();
    dot_products<<<1, 1>>>();
    dpx<<<1, 1>>>();
    bits<<<1, 1>>>();
}
