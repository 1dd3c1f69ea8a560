// The conversions of float and double, and the integer intrinsics. All are exact.
#include "sweep.h"

// PTX gives the top bit for a double's NaN in 32 bits too.
template <class F, class I>
Want converted(Exact x, Mode mode) {
    return isnan(x) && sizeof(F) == 8 && sizeof(I) == 4 ? Want(I(1u << 31)) : saturated<I>(x, mode);
}
#define TO_INTEGER(F, I, n, z, u, d) EACH_WAY(F, I, (converted<F, I>), n, z, u, d)
#define TO_FLOAT(From, F, n, z, u, d) EACH_WAY(From, F, rounded, n, z, u, d)

void conversions() {
    TO_INTEGER(float, int, __float2int_rn, __float2int_rz, __float2int_ru, __float2int_rd);
    TO_INTEGER(float, unsigned, __float2uint_rn, __float2uint_rz, __float2uint_ru, __float2uint_rd);
    TO_INTEGER(float, long long, __float2ll_rn, __float2ll_rz, __float2ll_ru, __float2ll_rd);
    TO_INTEGER(float, Word, __float2ull_rn, __float2ull_rz, __float2ull_ru, __float2ull_rd);
    TO_INTEGER(double, int, __double2int_rn, __double2int_rz, __double2int_ru, __double2int_rd);
    TO_INTEGER(double, unsigned, __double2uint_rn, __double2uint_rz, __double2uint_ru, __double2uint_rd);
    TO_INTEGER(double, long long, __double2ll_rn, __double2ll_rz, __double2ll_ru, __double2ll_rd);
    TO_INTEGER(double, Word, __double2ull_rn, __double2ull_rz, __double2ull_ru, __double2ull_rd);
    TO_FLOAT(int, float, __int2float_rn, __int2float_rz, __int2float_ru, __int2float_rd);
    TO_FLOAT(unsigned, float, __uint2float_rn, __uint2float_rz, __uint2float_ru, __uint2float_rd);
    TO_FLOAT(long long, float, __ll2float_rn, __ll2float_rz, __ll2float_ru, __ll2float_rd);
    TO_FLOAT(Word, float, __ull2float_rn, __ull2float_rz, __ull2float_ru, __ull2float_rd);
    TO_FLOAT(long long, double, __ll2double_rn, __ll2double_rz, __ll2double_ru, __ll2double_rd);
    TO_FLOAT(Word, double, __ull2double_rn, __ull2double_rz, __ull2double_ru, __ull2double_rd);
    TO_FLOAT(double, float, __double2float_rn, __double2float_rz, __double2float_ru, __double2float_rd);
    SWEEP(int, double, __int2double_rn(a), a);
    SWEEP(unsigned, double, __uint2double_rn(a), a);
}

void casts() {
    SWEEP(int, float, __int_as_float(a), as<float>(int(a)));
    SWEEP(unsigned, float, __uint_as_float(a), as<float>(unsigned(a)));
    SWEEP(long long, double, __longlong_as_double(a), as<double>((long long)a));
    SWEEP(unsigned, double, __hiloint2double(a, b), as<double>(Word(a) << 32 | Word(b)));
    SWEEP(float, int, __float_as_int(a), isnan(a) ? anything : as<int>(float(a)));
    SWEEP(float, unsigned, __float_as_uint(a), isnan(a) ? anything : as<unsigned>(float(a)));
    SWEEP(double, long long, __double_as_longlong(a), isnan(a) ? anything : as<long long>(double(a)));
    SWEEP(double, int, __double2hiint(a), isnan(a) ? anything : int(as<Word>(double(a)) >> 32));
    SWEEP(double, int, __double2loint(a), as<int>(double(a)));
}

Word reversed(Word x, int size) {
    Word result = 0;
    for (int i = 0; i < size; i++) result = result << 1 | (x >> i & 1);
    return result;
}
int ones(Word x) { return x ? (x & 1) + ones(x >> 1) : 0; }
int width(Word x) { return x ? 1 + width(x >> 1) : 0; }
Word joined(Exact low, Exact high) { return Word(high) << 32 | Word(low); }
unsigned nth_one(unsigned mask, int base, int offset) {
    if (offset == 0) return mask >> base & 1 ? base : ~0u;
    for (int at = base, left = abs(offset); at >= 0 && at < 32; at += offset < 0 ? -1 : 1)
        if (mask >> at & 1 && --left == 0) return at;
    return ~0u;
}
long low24(Exact x) { return int(unsigned(long(x)) << 8) >> 8; }

// A count has 64 taken from it, which shows whether it is signed.
void bits() {
    SWEEP(unsigned, unsigned, __brev(a), reversed(a, 32));
    SWEEP(Word, Word, __brevll(a), reversed(a, 64));
    SWEEP(unsigned, int, __clz(a) - 64, -32 - width(a));
    SWEEP(Word, int, __clzll(a) - 64, -width(a));
    SWEEP(unsigned, int, __ffs(a) - 64, width(Word(a) & -Word(a)) - 64);
    SWEEP(Word, int, __ffsll(a) - 64, width(Word(a) & -Word(a)) - 64);
    SWEEP(unsigned, int, __popc(a) - 64, ones(a) - 64);
    SWEEP(Word, int, __popcll(a) - 64, ones(a) - 64);
    SWEEP(unsigned, unsigned, __fns(a, b % 32, n % 12), nth_one(a, Word(b) % 32, n % 12));
    SWEEP(unsigned, unsigned, __funnelshift_l(a, b, c), joined(a, b) << Word(c) % 32 >> 32);
    SWEEP(unsigned, unsigned, __funnelshift_lc(a, b, c), joined(a, b) << int(fminl(c, 32)) >> 32);
    SWEEP(unsigned, unsigned, __funnelshift_r(a, b, c), unsigned(joined(a, b) >> Word(c) % 32));
    SWEEP(unsigned, unsigned, __funnelshift_rc(a, b, c), unsigned(joined(a, b) >> int(fminl(c, 32))));
}

void arithmetic() {
    SWEEP(int, int, __hadd(a, b), floorl((a + b) / 2));
    SWEEP(int, int, __rhadd(a, b), ceill((a + b) / 2));
    SWEEP(unsigned, unsigned, __uhadd(a, b), floorl((a + b) / 2));
    SWEEP(unsigned, unsigned, __urhadd(a, b), ceill((a + b) / 2));
    SWEEP(int, int, __mul24(a, b), int(low24(a) * low24(b)));
    SWEEP(unsigned, unsigned, __umul24(a, b), unsigned((Word(a) & 0xffffff) * (Word(b) & 0xffffff)));
    SWEEP(int, int, __mulhi(a, b), floorl(a * b / 0x1p32));
    SWEEP(unsigned, unsigned, __umulhi(a, b), floorl(a * b / 0x1p32));
    SWEEP(long long, long long, __mul64hi(a, b), (long long)(__int128((long long)a) * (long long)b >> 64));
    SWEEP(Word, Word, __umul64hi(a, b), Word((unsigned __int128)Word(a) * Word(b) >> 64));
    SWEEP(int, unsigned, __sad(a, b, c), unsigned(long(fabsl(a - b) + c)));
    SWEEP(unsigned, unsigned, __usad(a, b, c), unsigned(long(fabsl(a - b) + c)));
    SWEEP(int, int, abs(a | 1), fabsl(int(a) | 1));
    SWEEP(long, long, labs(a | 1), fabsl(long(a) | 1));
    SWEEP(long long, long long, llabs(a | 1), fabsl(long(a) | 1));
    SWEEP(int, int, min(a, b), fminl(a, b));
    SWEEP(int, unsigned, max(a, unsigned(b)), fmaxl(unsigned(int(a)), unsigned(int(b))));
    SWEEP(unsigned, unsigned, umin(a, b), fminl(a, b));
    SWEEP(unsigned, unsigned, umax(a, b), fmaxl(a, b));
    SWEEP(long long, long long, llmin(a, b), fminl(a, b));
    SWEEP(long long, long long, llmax(a, b), fmaxl(a, b));
    SWEEP(Word, Word, ullmin(a, b), fminl(a, b));
    SWEEP(Word, Word, ullmax(a, b), fmaxl(a, b));
}

void everything() { conversions(), casts(), bits(), arithmetic(); }
