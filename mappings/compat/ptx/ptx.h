// What translated inline PTX needs. Every register is a 64-bit variable, of which an instruction reads as many bits as
// its type has. The instructions are functions, in this header's siblings, with their modifiers as template arguments.
#ifndef HIPIFY_PTX_H
#define HIPIFY_PTX_H

#if defined(__cplusplus) && defined(__HIP__) && defined(__HIP_DEVICE_COMPILE__)
#define HIPIFY_PTX_FN __attribute__((device, always_inline)) inline
// The brackets keep its commas from splitting the argument of a macro around it.
#define HIPIFY_PTX(...) __extension__({ using namespace ::hipify::ptx; { __VA_ARGS__ } (void)0; });
#define HIPIFY_PTX_REGISTER(access, letter) access "v"
#else
// The host cannot run PTX, but may see it in functions that it never calls.
#define HIPIFY_PTX(...) hipify_ptx_unported();
#define HIPIFY_PTX_REGISTER(access, letter) access letter
#endif

// Like the assembly that it stands for, this fails the build only if code is generated for it.
#define HIPIFY_PTX_UNPORTED(...) hipify_ptx_unported()

#ifdef __HIP__
#define HIPIFY_PTX_ANYWHERE __attribute__((host, device))
#define HIPIFY_PTX_OPERAND __attribute__((host, device, always_inline)) inline
#else
#define HIPIFY_PTX_ANYWHERE
#define HIPIFY_PTX_OPERAND inline
#endif
#ifdef __has_attribute
#if __has_attribute(error)
#define HIPIFY_PTX_ERROR __attribute__((error("this inline PTX has no port; the translator's report says why")))
#define HIPIFY_PTX_MAYBE_UNUSED __attribute__((unused))
#endif
#endif
#ifndef HIPIFY_PTX_ERROR
#define HIPIFY_PTX_ERROR
#define HIPIFY_PTX_MAYBE_UNUSED
#endif

#ifndef __cplusplus
HIPIFY_PTX_ERROR void hipify_ptx_unported(void);
#else
extern "C++" {
HIPIFY_PTX_ANYWHERE HIPIFY_PTX_ERROR void hipify_ptx_unported();

typedef unsigned long long hipify_ptx_reg HIPIFY_PTX_MAYBE_UNUSED;

// Picks the translation of a template whose text the preprocessor decides.
#ifdef HIPIFY_PTX_FN
constexpr hipify_ptx_reg hipify_ptx_hash(const char* text) {
    hipify_ptx_reg hash = 0;
    for (; *text; text++)
        if ((unsigned char)*text > ' ') hash = (hash ^ (unsigned char)*text) * 0x100000001b3;
    return hash;
}
#else
constexpr hipify_ptx_reg hipify_ptx_hash(const char*) { return 0; }
#endif

namespace hipify {
namespace ptx {
typedef hipify_ptx_reg reg;

// Converts between an operand of a type and a register.
template <class T> struct operand {
    HIPIFY_PTX_OPERAND static reg read(T value) { return (reg)value; }
    HIPIFY_PTX_OPERAND static T write(reg bits) { return (T)bits; }
};
template <class T> struct operand<volatile T> : operand<T> {};
#ifdef HIPIFY_PTX_FN
template <class Real, class Bits> struct real_operand {
    HIPIFY_PTX_OPERAND static reg read(Real value) { return __builtin_bit_cast(Bits, value); }
    HIPIFY_PTX_OPERAND static Real write(reg bits) { return __builtin_bit_cast(Real, Bits(bits)); }
};
template <> struct operand<_Float16> : real_operand<_Float16, unsigned short> {};
template <> struct operand<__bf16> : real_operand<__bf16, unsigned short> {};
template <> struct operand<float> : real_operand<float, unsigned> {};
template <> struct operand<double> : real_operand<double, reg> {};
#endif

template <class T> struct HIPIFY_PTX_MAYBE_UNUSED output {
    T& target;
    HIPIFY_PTX_OPERAND operator reg() const { return operand<T>::read(target); }
    HIPIFY_PTX_OPERAND void operator=(reg bits) const { target = operand<T>::write(bits); }
};
}  // namespace ptx
}  // namespace hipify

template <class T> HIPIFY_PTX_OPERAND hipify_ptx_reg hipify_ptx_in(T value) {
    return hipify::ptx::operand<T>::read(value);
}
template <class T> HIPIFY_PTX_OPERAND hipify::ptx::output<T> hipify_ptx_out(T& target) { return {target}; }

#ifdef HIPIFY_PTX_FN
namespace hipify {
namespace ptx {

// Modifiers, and the opcodes and special registers that share a function. Some functions rely on the order.
enum dot {
    dot_none,
    dot_pred,
    dot_bar,
    dot_barrier,
    dot_aligned,
    dot_b8,
    dot_b16,
    dot_b32,
    dot_b64,
    dot_u2,
    dot_u4,
    dot_u8,
    dot_u16,
    dot_u32,
    dot_u64,
    dot_u16x2,
    dot_s2,
    dot_s4,
    dot_s8,
    dot_s16,
    dot_s32,
    dot_s64,
    dot_s16x2,
    dot_f64,
    dot_tf32,
    dot_f32,
    dot_f16,
    dot_bf16,
    dot_e4m3,
    dot_e5m2,
    dot_e2m3,
    dot_e3m2,
    dot_e2m1,
    dot_f32x2,
    dot_f16x2,
    dot_bf16x2,
    dot_e4m3x2,
    dot_e5m2x2,
    dot_e2m3x2,
    dot_e3m2x2,
    dot_e2m1x2,
    dot_b0,
    dot_b1,
    dot_b2,
    dot_b3,
    dot_h0,
    dot_h1,
    dot_rn,
    dot_rna,
    dot_rz,
    dot_rm,
    dot_rp,
    dot_rni,
    dot_rzi,
    dot_rmi,
    dot_rpi,
    dot_ftz,
    dot_sat,
    dot_satfinite,
    dot_relu,
    dot_NaN,
    dot_xorsign,
    dot_cc,
    dot_wide,
    dot_clamp,
    dot_wrap,
    dot_l,
    dot_r,
    dot_shiftamt,
    dot_f4e,
    dot_b4e,
    dot_rc8,
    dot_ecl,
    dot_ecr,
    dot_rc16,
    dot_eq,
    dot_ne,
    dot_lt,
    dot_le,
    dot_gt,
    dot_ge,
    dot_lo,
    dot_ls,
    dot_hi,
    dot_hs,
    dot_equ,
    dot_neu,
    dot_ltu,
    dot_leu,
    dot_gtu,
    dot_geu,
    dot_num,
    dot_nan,
    dot_finite,
    dot_infinite,
    dot_number,
    dot_notanumber,
    dot_normal,
    dot_subnormal,
    dot_add,
    dot_addc,
    dot_sub,
    dot_subc,
    dot_mul,
    dot_mad,
    dot_madc,
    dot_fma,
    dot_div,
    dot_rem,
    dot_min,
    dot_max,
    dot_abs,
    dot_neg,
    dot_and,
    dot_or,
    dot_xor,
    dot_not,
    dot_cnot,
    dot_popc,
    dot_clz,
    dot_brev,
    dot_shl,
    dot_shr,
    dot_rcp,
    dot_sqrt,
    dot_rsqrt,
    dot_sin,
    dot_cos,
    dot_lg2,
    dot_ex2,
    dot_tanh,
    dot_inc,
    dot_dec,
    dot_exch,
    dot_vadd,
    dot_vsub,
    dot_vabsdiff,
    dot_vmin,
    dot_vmax,
    dot_vshl,
    dot_vshr,
    dot_vadd2,
    dot_vsub2,
    dot_vabsdiff2,
    dot_vmin2,
    dot_vmax2,
    dot_vavrg2,
    dot_vset2,
    dot_vadd4,
    dot_vsub4,
    dot_vabsdiff4,
    dot_vmin4,
    dot_vmax4,
    dot_vavrg4,
    dot_vset4,
    dot_global,
    dot_shared,
    dot_const,
    dot_local,
    dot_to,
    dot_cta,
    dot_cluster,
    dot_gpu,
    dot_gl,
    dot_sys,
    dot_weak,
    dot_volatile,
    dot_relaxed,
    dot_acquire,
    dot_release,
    dot_acq_rel,
    dot_sc,
    dot_ca,
    dot_cg,
    dot_cs,
    dot_lu,
    dot_cv,
    dot_nc,
    dot_wb,
    dot_wt,
    dot_up,
    dot_down,
    dot_bfly,
    dot_idx,
    dot_all,
    dot_any,
    dot_uni,
    dot_ballot,
    dot_trans,
    dot_row,
    dot_col,
    dot_tid_x,
    dot_tid_y,
    dot_tid_z,
    dot_ntid_x,
    dot_ntid_y,
    dot_ntid_z,
    dot_laneid,
    dot_warpid,
    dot_WARP_SZ,
    dot_ctaid_x,
    dot_ctaid_y,
    dot_ctaid_z,
    dot_nctaid_x,
    dot_nctaid_y,
    dot_nctaid_z,
    dot_lanemask_eq,
    dot_lanemask_lt,
    dot_lanemask_le,
    dot_lanemask_gt,
    dot_lanemask_ge,
};

constexpr bool is_signed(dot t) { return t >= dot_s2 && t <= dot_s16x2; }
constexpr bool is_float(dot t) { return t >= dot_f64 && t <= dot_e2m1x2; }
constexpr dot element(dot t) {
    if (t >= dot_f32x2 && t <= dot_e2m1x2) return dot(t - dot_f32x2 + dot_f32);
    return t == dot_u16x2 ? dot_u16 : t == dot_s16x2 ? dot_s16 : t;
}
constexpr bool is_pair(dot t) { return element(t) != t; }
constexpr int width(dot t) {
    switch (t) {
    case dot_u2: case dot_s2: return 2;
    case dot_u4: case dot_s4: case dot_e2m1: return 4;
    case dot_b8: case dot_u8: case dot_s8: case dot_e4m3: case dot_e5m2: case dot_e2m3: case dot_e3m2: return 8;
    case dot_b16: case dot_u16: case dot_s16: case dot_f16: case dot_bf16: return 16;
    case dot_b64: case dot_u64: case dot_s64: case dot_f64: return 64;
    default: return is_pair(t) ? 2 * width(element(t)) : 32;
    }
}
constexpr reg ones(unsigned count) { return count < 64 ? (1ull << count) - 1 : ~0ull; }

template <int Width, bool Signed> struct integer_of { typedef unsigned char type; };
template <> struct integer_of<8, true> { typedef signed char type; };
template <> struct integer_of<16, false> { typedef unsigned short type; };
template <> struct integer_of<16, true> { typedef short type; };
template <> struct integer_of<32, false> { typedef unsigned type; };
template <> struct integer_of<32, true> { typedef int type; };
template <> struct integer_of<64, false> { typedef unsigned long long type; };
template <> struct integer_of<64, true> { typedef long long type; };

template <dot T> HIPIFY_PTX_FN typename integer_of<width(T), is_signed(T)>::type as(reg a) { return a; }
HIPIFY_PTX_FN reg extend(reg a, int length, bool with_sign) {
    return with_sign ? (long long)(a << (64 - length)) >> (64 - length) : a & ones(length);
}
HIPIFY_PTX_FN int field(unsigned a, int start, int length, bool with_sign) {
    return with_sign ? int(a << (32 - start - length)) >> (32 - length) : a >> start & unsigned(ones(length));
}

// The two elements of a pair.
template <dot T> HIPIFY_PTX_FN reg upper(reg a) { return a >> width(T) / 2; }
template <dot T> HIPIFY_PTX_FN reg join(reg low, reg high) { return (low & ones(width(T) / 2)) | high << width(T) / 2; }

HIPIFY_PTX_FN unsigned thread_in_block() {
    unsigned row =
        __builtin_amdgcn_workitem_id_z() * __builtin_amdgcn_workgroup_size_y() + __builtin_amdgcn_workitem_id_y();
    return row * __builtin_amdgcn_workgroup_size_x() + __builtin_amdgcn_workitem_id_x();
}

template <long long Value> constexpr reg hipify_ptx_constant() { return Value; }

template <dot T, int N> HIPIFY_PTX_FN reg hipify_ptx_pack(const reg (&parts)[N]) {
    reg whole = 0;
#pragma unroll
    for (int i = 0; i < N; i++) whole |= (parts[i] & ones(width(T) / N)) << i * (width(T) / N);
    return whole;
}
template <dot T, int N> HIPIFY_PTX_FN void hipify_ptx_unpack(reg* const (&parts)[N], reg whole) {
#pragma unroll
    for (int i = 0; i < N; i++) *parts[i] = whole >> i * (width(T) / N);
}
HIPIFY_PTX_FN reg hipify_ptx_selp(reg a, reg b, reg p) { return p & 1 ? a : b; }

// Keeps the compiler from moving memory accesses across it, as a "memory" clobber does.
HIPIFY_PTX_FN void hipify_ptx_order() { __asm__ volatile("" ::: "memory"); }
// For instructions that change only how fast NVIDIA's hardware runs.
HIPIFY_PTX_FN void hipify_ptx_hint() {}
HIPIFY_PTX_FN reg hipify_ptx_no_policy() { return 0; }
HIPIFY_PTX_FN void hipify_ptx_trap() { __builtin_trap(); }
HIPIFY_PTX_FN void hipify_ptx_brkpt() { __builtin_debugtrap(); }

// PTX allows any time up to twice the request, and at most a millisecond. One step takes about 64 cycles.
HIPIFY_PTX_FN void hipify_ptx_nanosleep(reg nanoseconds) {
    unsigned steps = (unsigned(nanoseconds) < 1000000 ? unsigned(nanoseconds) : 1000000) / 64;
    do __builtin_amdgcn_s_sleep(1);
    while (steps--);
}

}  // namespace ptx
}  // namespace hipify
#endif
}  // extern "C++"
#endif
#endif
