// The instructions that involve one lane. `llvm.amdgcn.a.b` arrives here as `sim_amdgcn_a_b`.
// Approximate instructions give the correctly rounded result. Only the lowest bit of an `i1` argument is defined.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

using half = _Float16;
// The IR passes a short vector in the low part of a vector register.
using halves = half __attribute__((vector_size(16)));
using shorts = short __attribute__((vector_size(16)));

namespace {

template <class Sum> int64_t dot4(unsigned a, unsigned b, bool a_signed, bool b_signed, Sum sum, bool clamp) {
    int64_t total = sum;
    for (int i = 0; i < 32; i += 8)
        total += (a_signed ? int8_t(a >> i) : uint8_t(a >> i)) * (b_signed ? int8_t(b >> i) : uint8_t(b >> i));
    using limits = std::numeric_limits<Sum>;
    return clamp ? std::clamp<int64_t>(total, limits::min(), limits::max()) : total;
}

half toward_zero(float x) {
    half nearest = half(x);
    bool too_far = std::fabs(float(nearest)) > std::fabs(x);
    return __builtin_bit_cast(half, uint16_t(__builtin_bit_cast(uint16_t, nearest) - too_far));
}

int exponent_of(double x) {
    int exponent = 0;
    if (std::isfinite(x)) std::frexp(x, &exponent);
    return exponent;
}

}  // namespace

extern "C" {

#define FLOAT_INSTRUCTIONS(T, suffix)                                                                     \
    T sim_canonicalize_##suffix(T x) { return x; }                                                        \
    T sim_amdgcn_rcp_##suffix(T x) { return T(1 / double(x)); }                                           \
    T sim_amdgcn_rsq_##suffix(T x) { return T(1 / std::sqrt(double(x))); }                                \
    T sim_amdgcn_sqrt_##suffix(T x) { return T(std::sqrt(double(x))); }                                   \
    T sim_amdgcn_exp2_##suffix(T x) { return T(std::exp2(double(x))); }                                   \
    T sim_amdgcn_log_##suffix(T x) { return T(std::log2(double(x))); }                                    \
    T sim_amdgcn_sin_##suffix(T turns) { return T(std::sin(2 * M_PI * double(turns))); }                  \
    T sim_amdgcn_cos_##suffix(T turns) { return T(std::cos(2 * M_PI * double(turns))); }                  \
    T sim_amdgcn_fract_##suffix(T x) { return T(double(x) - std::floor(double(x))); }                     \
    T sim_amdgcn_frexp_mant_##suffix(T x) { return T(std::ldexp(double(x), -exponent_of(double(x)))); }   \
    int sim_amdgcn_frexp_exp_i32_##suffix(T x) { return exponent_of(double(x)); }                         \
    T sim_amdgcn_fmed3_##suffix(T x, T y, T z) {                                                          \
        double a = x, b = y, c = z;                                                                       \
        if (a != a || b != b || c != c) return T(std::fmin(std::fmin(a, b), c));                          \
        return T(std::fmax(std::fmin(a, b), std::fmin(std::fmax(a, b), c)));                              \
    }
FLOAT_INSTRUCTIONS(half, f16)
FLOAT_INSTRUCTIONS(float, f32)
FLOAT_INSTRUCTIONS(double, f64)

halves sim_canonicalize_v2f16(halves x) { return x; }
half sim_fma_f16(half a, half b, half c) { return half(double(a) * double(b) + double(c)); }
halves sim_fma_v2f16(halves a, halves b, halves c) {
    return halves{sim_fma_f16(a[0], b[0], c[0]), sim_fma_f16(a[1], b[1], c[1])};
}
halves sim_amdgcn_cvt_pkrtz(float low, float high) { return halves{toward_zero(low), toward_zero(high)}; }
float sim_amdgcn_fdot2(halves a, halves b, float sum, unsigned clamp) {
    float total = double(a[0]) * double(b[0]) + double(a[1]) * double(b[1]) + sum;
    return clamp & 1 ? std::clamp(total, 0.f, 1.f) : total;
}

int sim_amdgcn_sdot4(unsigned a, unsigned b, int sum, unsigned clamp) { return dot4(a, b, true, true, sum, clamp & 1); }
unsigned sim_amdgcn_udot4(unsigned a, unsigned b, unsigned sum, unsigned clamp) {
    return dot4(a, b, false, false, sum, clamp & 1);
}
int sim_amdgcn_sudot4(unsigned a_signed, unsigned a, unsigned b_signed, unsigned b, int sum, unsigned clamp) {
    return dot4(a, b, a_signed & 1, b_signed & 1, sum, clamp & 1);
}
int sim_amdgcn_sdot2(shorts a, shorts b, int sum, unsigned clamp) {
    int64_t total = int64_t(sum) + a[0] * b[0] + a[1] * b[1];
    return clamp & 1 ? std::clamp<int64_t>(total, INT32_MIN, INT32_MAX) : total;
}

unsigned sim_amdgcn_perm(unsigned high, unsigned low, unsigned selectors) {
    uint64_t bytes = uint64_t(high) << 32 | low;
    unsigned result = 0;
    for (int i = 0; i < 32; i += 8) {
        unsigned s = selectors >> i & 0xff;
        uint8_t byte = s < 8 ? bytes >> 8 * s : s < 12 ? -(bytes >> (16 * (s - 8) + 15) & 1) : s == 12 ? 0 : 0xff;
        result |= unsigned(byte) << i;
    }
    return result;
}
unsigned sim_amdgcn_alignbyte(unsigned high, unsigned low, unsigned n) {
    return (uint64_t(high) << 32 | low) >> 8 * (n & 3);
}
unsigned sim_amdgcn_ubfe_i32(unsigned x, unsigned offset, unsigned width) {
    return x >> (offset & 31) & ((1u << (width & 31)) - 1);
}
int sim_amdgcn_sbfe_i32(int x, unsigned offset, unsigned width) {
    return width & 31 ? int(unsigned(x >> (offset & 31)) << (-width & 31)) >> (-width & 31) : 0;
}
unsigned sim_amdgcn_sad_u8(unsigned a, unsigned b, unsigned sum) {
    for (int i = 0; i < 32; i += 8) sum += std::abs(uint8_t(a >> i) - uint8_t(b >> i));
    return sum;
}

// Only one lane runs at a time.
#define ATOMIC_ADD(T, name)     \
    T name(T* address, T x) {   \
        T old = *address;       \
        *address = old + x;     \
        return old;             \
    }
ATOMIC_ADD(float, sim_amdgcn_global_atomic_fadd_f32_p0_f32)
ATOMIC_ADD(float, sim_amdgcn_flat_atomic_fadd_f32_p0_f32)
ATOMIC_ADD(double, sim_amdgcn_global_atomic_fadd_f64_p0_f64)
ATOMIC_ADD(double, sim_amdgcn_flat_atomic_fadd_f64_p0_f64)

void sim_amdgcn_s_waitcnt(unsigned) {}
void sim_amdgcn_sched_barrier(unsigned) {}
uint64_t sim_amdgcn_s_memtime() {
    static uint64_t now;
    return now += 100;
}
uint64_t sim_amdgcn_s_memrealtime() { return sim_amdgcn_s_memtime(); }
uint64_t sim_amdgcn_s_sendmsg_rtn_i64(unsigned) { return sim_amdgcn_s_memtime(); }

}
