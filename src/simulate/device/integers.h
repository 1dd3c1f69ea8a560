// Integer instructions.
#pragma once

// The sum of products of the fields of `a` and `b`.
static inline u64 dot(int width, u64 a, bool a_signed, u64 b, bool b_signed, u64 sum, bool sum_signed, bool clamp) {
    auto field = [=](u64 bits, int at, bool is_signed) {
        u64 top = bits << (64 - width - at);
        return is_signed ? int64_t(top) >> (64 - width) : int64_t(top >> (64 - width));
    };
    int64_t total = sum_signed ? int32_t(sum) : int64_t(sum);
    for (int at = 0; at < 32; at += width) total += field(a, at, a_signed) * field(b, at, b_signed);
    int64_t low = sum_signed ? INT32_MIN : 0, high = sum_signed ? INT32_MAX : int64_t(UINT32_MAX);
    return !clamp ? total : total < low ? low : total > high ? high : total;
}
#define DOT_PRODUCTS(count)                                                                  \
    SIM(amdgcn_sdot##count, u64 a, u64 b, u64 sum, u64 clamp) {                              \
        return dot(32 / count, a, true, b, true, sum, true, clamp);                          \
    }                                                                                        \
    SIM(amdgcn_udot##count, u64 a, u64 b, u64 sum, u64 clamp) {                              \
        return dot(32 / count, a, false, b, false, sum, false, clamp);                       \
    }                                                                                        \
    SIM(amdgcn_sudot##count, u64 a_signed, u64 a, u64 b_signed, u64 b, u64 sum, u64 clamp) { \
        return dot(32 / count, a, a_signed, b, b_signed, sum, true, clamp);                  \
    }
DOT_PRODUCTS(2)
DOT_PRODUCTS(4)
DOT_PRODUCTS(8)

SIM(amdgcn_perm, u64 high, u64 low, u64 selectors) {
    u64 bytes = high << 32 | low, result = 0;
    for (int at = 0; at < 32; at += 8) {
        u32 s = selectors >> at & 0xff;
        u8 byte = s < 8 ? bytes >> 8 * s : s < 12 ? -(bytes >> (16 * (s - 8) + 15) & 1) : s == 12 ? 0 : 0xff;
        result |= u64(byte) << at;
    }
    return result;
}
SIM(amdgcn_alignbyte, u64 high, u64 low, u64 count) { return (high << 32 | low) >> 8 * (count & 3); }
SIM(amdgcn_ubfe_i32, u64 x, u64 offset, u64 width) { return x >> (offset & 31) & ((1u << (width & 31)) - 1); }
SIM(amdgcn_sbfe_i32, u64 x, u64 offset, u64 width) {
    return width & 31 ? int(u32(int(x) >> (offset & 31)) << (-width & 31)) >> (-width & 31) : 0;
}
SIM(amdgcn_sad_u8, u64 a, u64 b, u64 sum) {
    for (int at = 0; at < 32; at += 8) sum += __builtin_abs(u8(a >> at) - u8(b >> at));
    return sum;
}
SIM(amdgcn_lerp, u64 a, u64 b, u64 rounding) {
    u64 result = 0;
    for (int at = 0; at < 32; at += 8) result |= (u8(a >> at) + u8(b >> at) + (rounding >> at & 1)) / 2 << at;
    return result;
}
SIM(amdgcn_mul_u24, u64 a, u64 b) { return (a & 0xffffff) * (b & 0xffffff); }
SIM(amdgcn_mul_i24, u64 a, u64 b) { return int64_t(int(a << 8) >> 8) * (int(b << 8) >> 8); }

// Where the optimizer takes zero for impossible, the bare instruction gives -1 for it.
SIM(ctlz_i32, u64 x, u64 never_zero) { return x ? __builtin_clz(x) : never_zero ? -1 : 32; }
SIM(cttz_i32, u64 x, u64 never_zero) { return x ? __builtin_ctz(x) : never_zero ? -1 : 32; }
