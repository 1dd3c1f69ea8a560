// The conversions of half and bfloat16: by name, and by their constructors and operators. All are exact.
#include "narrow.h"

void half_conversions() {
    EACH_WAY(__half, short, saturated<short>, __half2short_rn, __half2short_rz, __half2short_ru, __half2short_rd);
    EACH_WAY(__half, unsigned short, saturated<unsigned short>, __half2ushort_rn, __half2ushort_rz, __half2ushort_ru,
             __half2ushort_rd);
    EACH_WAY(__half, int, saturated<int>, __half2int_rn, __half2int_rz, __half2int_ru, __half2int_rd);
    EACH_WAY(__half, unsigned, saturated<unsigned>, __half2uint_rn, __half2uint_rz, __half2uint_ru, __half2uint_rd);
    EACH_WAY(__half, long long, saturated<long long>, __half2ll_rn, __half2ll_rz, __half2ll_ru, __half2ll_rd);
    EACH_WAY(__half, Word, saturated<Word>, __half2ull_rn, __half2ull_rz, __half2ull_ru, __half2ull_rd);
    EACH_WAY(short, __half, rounded, __short2half_rn, __short2half_rz, __short2half_ru, __short2half_rd);
    EACH_WAY(unsigned short, __half, rounded, __ushort2half_rn, __ushort2half_rz, __ushort2half_ru, __ushort2half_rd);
    EACH_WAY(int, __half, rounded, __int2half_rn, __int2half_rz, __int2half_ru, __int2half_rd);
    EACH_WAY(unsigned, __half, rounded, __uint2half_rn, __uint2half_rz, __uint2half_ru, __uint2half_rd);
    EACH_WAY(long long, __half, rounded, __ll2half_rn, __ll2half_rz, __ll2half_ru, __ll2half_rd);
    EACH_WAY(Word, __half, rounded, __ull2half_rn, __ull2half_rz, __ull2half_ru, __ull2half_rd);
    EACH_WAY(float, __half, rounded, __float2half_rn, __float2half_rz, __float2half_ru, __float2half_rd);
    SWEEP(__half, signed char, __half2char_rz(a), saturated<signed char>(a, rz));
    SWEEP(__half, unsigned char, __half2uchar_rz(a), saturated<unsigned char>(a, rz));
    SWEEP(float, __half, __float2half(a), a);
    SWEEP(double, __half, __double2half(a), a);
    SWEEP(__half, float, __half2float(a), a);
    SWEEP(float, __half, LANE(__float2half2_rn(a)), a);
    SWEEP(float, __half, LANE(__floats2half2_rn(a, b)), n & 1 ? b : a);
    SWEEP(float, __half, LANE(__float22half2_rn(make_float2(a, b))), n & 1 ? b : a);
    SWEEP(__half, float, LANE(__half22float2(A)), a);
    SWEEP(__half, __half, LANE(make_half2(a, b)), n & 1 ? b : a);
    SWEEP(__half, __half, LANE(__halves2half2(a, b)), n & 1 ? b : a);
    SWEEP(__half, __half, LANE(__half2half2(a)), a);
    SWEEP(__half, __half, __low2half(pair(a, b)), a);
    SWEEP(__half, __half, __high2half(pair(a, b)), b);
    SWEEP(__half, __half, LANE(__low2half2(pair(a, b))), a);
    SWEEP(__half, __half, LANE(__high2half2(pair(a, b))), b);
    SWEEP(__half, __half, LANE(__lows2half2(pair(a, b), pair(c, d))), n & 1 ? c : a);
    SWEEP(__half, __half, LANE(__highs2half2(pair(a, b), pair(c, d))), n & 1 ? d : b);
    SWEEP(short, __half, __short_as_half(a), Number<__half>::value(as<__half>(short(a))));
    SWEEP(unsigned short, __half, __ushort_as_half(a), Number<__half>::value(as<__half>(int(a))));
    SWEEP(short, short, __half_as_short(as<__half>(a)), a);
    SWEEP(unsigned short, unsigned short, __half_as_ushort(as<__half>(a)), a);
}

void bfloat16_conversions() {
    EACH_WAY(__nv_bfloat16, short, saturated<short>, __bfloat162short_rn, __bfloat162short_rz, __bfloat162short_ru,
             __bfloat162short_rd);
    EACH_WAY(__nv_bfloat16, unsigned short, saturated<unsigned short>, __bfloat162ushort_rn, __bfloat162ushort_rz,
             __bfloat162ushort_ru, __bfloat162ushort_rd);
    EACH_WAY(__nv_bfloat16, int, saturated<int>, __bfloat162int_rn, __bfloat162int_rz, __bfloat162int_ru,
             __bfloat162int_rd);
    EACH_WAY(__nv_bfloat16, unsigned, saturated<unsigned>, __bfloat162uint_rn, __bfloat162uint_rz, __bfloat162uint_ru,
             __bfloat162uint_rd);
    EACH_WAY(__nv_bfloat16, long long, saturated<long long>, __bfloat162ll_rn, __bfloat162ll_rz, __bfloat162ll_ru,
             __bfloat162ll_rd);
    EACH_WAY(__nv_bfloat16, Word, saturated<Word>, __bfloat162ull_rn, __bfloat162ull_rz, __bfloat162ull_ru,
             __bfloat162ull_rd);
    EACH_WAY(short, __nv_bfloat16, rounded, __short2bfloat16_rn, __short2bfloat16_rz, __short2bfloat16_ru,
             __short2bfloat16_rd);
    EACH_WAY(unsigned short, __nv_bfloat16, rounded, __ushort2bfloat16_rn, __ushort2bfloat16_rz, __ushort2bfloat16_ru,
             __ushort2bfloat16_rd);
    EACH_WAY(int, __nv_bfloat16, rounded, __int2bfloat16_rn, __int2bfloat16_rz, __int2bfloat16_ru, __int2bfloat16_rd);
    EACH_WAY(unsigned, __nv_bfloat16, rounded, __uint2bfloat16_rn, __uint2bfloat16_rz, __uint2bfloat16_ru,
             __uint2bfloat16_rd);
    EACH_WAY(long long, __nv_bfloat16, rounded, __ll2bfloat16_rn, __ll2bfloat16_rz, __ll2bfloat16_ru, __ll2bfloat16_rd);
    EACH_WAY(Word, __nv_bfloat16, rounded, __ull2bfloat16_rn, __ull2bfloat16_rz, __ull2bfloat16_ru, __ull2bfloat16_rd);
    EACH_WAY(float, __nv_bfloat16, rounded, __float2bfloat16_rn, __float2bfloat16_rz, __float2bfloat16_ru,
             __float2bfloat16_rd);
    SWEEP(__nv_bfloat16, signed char, __bfloat162char_rz(a), saturated<signed char>(a, rz));
    SWEEP(__nv_bfloat16, unsigned char, __bfloat162uchar_rz(a), saturated<unsigned char>(a, rz));
    SWEEP(float, __nv_bfloat16, __float2bfloat16(a), a);
    SWEEP(double, __nv_bfloat16, __double2bfloat16(a), a);
    SWEEP(__nv_bfloat16, float, __bfloat162float(a), a);
    SWEEP(float, __nv_bfloat16, LANE(__float2bfloat162_rn(a)), a);
    SWEEP(float, __nv_bfloat16, LANE(__floats2bfloat162_rn(a, b)), n & 1 ? b : a);
    SWEEP(float, __nv_bfloat16, LANE(__float22bfloat162_rn(make_float2(a, b))), n & 1 ? b : a);
    SWEEP(__nv_bfloat16, float, LANE(__bfloat1622float2(A)), a);
    SWEEP(__nv_bfloat16, __nv_bfloat16, LANE(make_bfloat162(a, b)), n & 1 ? b : a);
    SWEEP(__nv_bfloat16, __nv_bfloat16, LANE(__halves2bfloat162(a, b)), n & 1 ? b : a);
    SWEEP(__nv_bfloat16, __nv_bfloat16, LANE(__bfloat162bfloat162(a)), a);
    SWEEP(__nv_bfloat16, __nv_bfloat16, __low2bfloat16(pair(a, b)), a);
    SWEEP(__nv_bfloat16, __nv_bfloat16, __high2bfloat16(pair(a, b)), b);
    SWEEP(__nv_bfloat16, __nv_bfloat16, LANE(__low2bfloat162(pair(a, b))), a);
    SWEEP(__nv_bfloat16, __nv_bfloat16, LANE(__high2bfloat162(pair(a, b))), b);
    SWEEP(__nv_bfloat16, __nv_bfloat16, LANE(__lows2bfloat162(pair(a, b), pair(c, d))), n & 1 ? c : a);
    SWEEP(__nv_bfloat16, __nv_bfloat16, LANE(__highs2bfloat162(pair(a, b), pair(c, d))), n & 1 ? d : b);
    SWEEP(short, __nv_bfloat16, __short_as_bfloat16(a), Number<__nv_bfloat16>::value(as<__nv_bfloat16>(short(a))));
    SWEEP(unsigned short, __nv_bfloat16, __ushort_as_bfloat16(a),
          Number<__nv_bfloat16>::value(as<__nv_bfloat16>(int(a))));
    SWEEP(short, short, __bfloat16_as_short(as<__nv_bfloat16>(a)), a);
    SWEEP(unsigned short, unsigned short, __bfloat16_as_ushort(as<__nv_bfloat16>(a)), a);
}

#define CAST_TO(I) SWEEP(T, I, static_cast<I>(a), saturated<I>(a, rz))
#define CAST_FROM(From)            \
    SWEEP(From, T, T(From(a)), a); \
    SWEEP(From, T, (T() = From(a)), a)

template <class T>
void operators() {
    CAST_TO(char);
    CAST_TO(signed char);
    CAST_TO(unsigned char);
    CAST_TO(short);
    CAST_TO(unsigned short);
    CAST_TO(int);
    CAST_TO(unsigned);
    CAST_TO(long);
    CAST_TO(unsigned long);
    CAST_TO(long long);
    CAST_TO(unsigned long long);
    SWEEP(T, bool, static_cast<bool>(a), a != 0);
    SWEEP(T, float, static_cast<float>(a), a);
    CAST_FROM(short);
    CAST_FROM(int);
    CAST_FROM(unsigned);
    CAST_FROM(float);
    CAST_FROM(double);
}

// Each way into and out of a volatile number.
template <class T, class Raw>
__host__ __device__ T relay(T x) {
    volatile T first, second, third;
    first = x;
    second = first;
    Raw raw = second;
    third = raw;
    raw = third;
    first = Raw(third);
    T copy = first;
    volatile Raw kept;
    kept.x = raw.x;
    second = kept;
    x = Raw(second);
    return Raw(copy).x == Raw(x).x ? T(raw) : T();
}

void everything() {
    half_conversions(), bfloat16_conversions();
#ifndef __CUDA_NO_HALF_CONVERSIONS__
    operators<__half>();
    SWEEP(long long, __half, __half(a), a);
#endif
    operators<__nv_bfloat16>();
    SWEEP(__half, __half, (relay<__half, __half_raw>(a)), a);
    SWEEP(__nv_bfloat16, __nv_bfloat16, (relay<__nv_bfloat16, __nv_bfloat16_raw>(a)), a);
}
