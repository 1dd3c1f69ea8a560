// Runs an expression in a kernel over seeded operands, and compares each result with a reference in long double.
// A program prints one line for each expression, and takes the number of operands as its argument.
#pragma once
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <limits>
#include <type_traits>
#include <vector>

#include "sim.h"

typedef long double Exact;
typedef unsigned long long Word;
enum Mode { rn, rz, ru, rd };
inline int count;

template <class To, class From>
__host__ __device__ To as(const From& from) {
    To to = To();
    memcpy((void*)&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
    return to;
}

// A binary format, by its digits and the exponents of its least and greatest bits. Integers have no digits.
struct Format {
    int digits, finest, top;

    int unit(Exact x) const { return x == 0 || ilogbl(x) + 1 - digits < finest ? finest : ilogbl(x) + 1 - digits; }
    Exact largest() const { return ldexpl(2 - ldexpl(1, 1 - digits), top); }
    static Exact whole(Exact x, Mode mode) {
        return mode == rn ? rintl(x) : mode == rz ? truncl(x) : mode == ru ? ceill(x) : floorl(x);
    }
    Exact rounded(Exact x, Mode mode) const {
        if (!digits || !isfinite(x)) return x;
        Exact result = ldexpl(whole(ldexpl(x, -unit(x)), mode), unit(x));
        if (fabsl(result) <= largest()) return result;
        return copysignl(mode == rn || mode == (x < 0 ? rd : ru) ? INFINITY : largest(), x);
    }
    // Neighbours differ by 1, and infinity follows the largest number.
    Exact ordinal(Exact x) const {
        if (!digits) return x;
        Exact size = isinf(x) ? ldexpl(2, top) : fabsl(x);
        return copysignl(ldexpl(size, -unit(size)) + ldexpl(unit(size) - finest, digits - 1), x);
    }
};

template <class T>
struct Number {
    typedef std::numeric_limits<T> Limits;
    static constexpr Format format = {Limits::is_integer ? 0 : Limits::digits, Limits::min_exponent - Limits::digits,
                                      Limits::max_exponent - 1};
    static Exact value(T x) { return x; }

    // Edges meet one another first. Floats then come from each range that functions treat apart, and integers are
    // often at or beside a tie of some shorter format.
    static T operand(int i, int which) {
        Word bits = sim::random(i, which), more = sim::random(i, which + 8), kind = sim::random(i, 16) >> 8;
        if constexpr (Limits::is_integer) {
            const Word top = Word(1) << (8 * sizeof(T) - 1);
            const Word edges[] = {0, 1, 2, 31, 32, 33, 0x7fffff, 0x800000, top - 1, top, top + 1, ~0ull, ~1ull};
            if (i < 13 * 13 * 13) return T(edges[(which == 0 ? i : which == 1 ? i / 13 : i / 169) % 13]);
            Word tie = ((bits >> 20 & ~0ull >> (more >> 8) % 64) << more % (8 * sizeof(T))) + bits % 3 - 1;
            return T(kind % 4 == 0 ? bits : kind % 4 == 1 ? bits >> more % 64 : kind % 4 == 2 ? tie : 0 - tie);
        } else {
            const T edges[] = {
                0,           1,     2, 3, 0.5, 2.5, 0x1p31, 0x1p63, Limits::denorm_min(), Limits::min(), Limits::max(),
                T(INFINITY), T(NAN)};
            int edge = which == 0 ? i % 26 : which == 1 ? i / 26 : bits % 26;
            if (i < 26 * 26) return edge % 2 ? -edges[edge / 2] : edges[edge / 2];
            Exact unit = ldexpl(bits, -64), sign = more >> 63 ? -1 : 1;
            switch (more % 8 ? kind % 12 : more / 8 % 12) {
                case 0:
                    return as<T>(bits);
                case 1:
                    return sign * unit;
                case 2:
                    return sign * unit * 3;
                case 3:
                    return sign * unit * 10;
                case 4:
                    return sign * unit * 40;
                case 5:
                    return sign * unit * 180;
                case 6:
                    return sign * unit * 1100;
                case 7:
                    return sign * (1 + ldexpl(unit - 0.5L, -int(more / 128 % Limits::digits)));
                case 8:
                    return sign * (bits % 600) / 2;
                case 9:
                    return sign * ldexpl(unit, int(more / 128 % 140) - 70);
                case 10:
                    return sign * ldexpl(unit, more & 128 ? format.top + 1 : format.finest + Limits::digits + 4);
                default:  // At or beside a tie of half, bfloat16 or float.
                    Exact tie = ldexpl(bits >> (more & 128 ? 52 : more & 256 ? 55 : 39) | 1, int(bits % 60) - 45);
                    return sign * tie * (1 + (int(more / 512 % 3) - 1) * Exact(Limits::epsilon()));
            }
        }
    }
};

// What a result must be. It may be off by `ulps` from the rounded value, or by `absolute` from the exact one.
struct Want {
    Exact value, ulps, absolute;
    Mode mode = rn;
    bool has_sign = true;
    Want(Exact value, Exact ulps = 0, Exact absolute = 0) : value(value), ulps(ulps), absolute(absolute) {}
};
// Where CUDA promises nothing.
inline const Want anything(0, -1);
inline Want rounded(Exact value, Mode mode) {
    Want want(value);
    want.mode = mode;
    return want;
}
inline Want either_zero(Want want) {
    want.has_sign = false;
    return want;
}
// NVIDIA's GPUs saturate, and a NaN gives 0, or only the top bit of 64.
template <class I>
Want saturated(Exact x, Mode mode) {
    if (isnan(x)) return Exact(I(sizeof(I) == 8 ? 1ull << 63 : 0));
    return fminl(fmaxl(Format::whole(x, mode), std::numeric_limits<I>::min()), std::numeric_limits<I>::max());
}

template <class T>
struct Operands {
    T a, b, c, d;
    int n;
};
typedef Want Reference(Exact a, Exact b, Exact c, Exact d, int n);

inline Exact error(Exact got, const Want& want, const Format& format) {
    Exact nearest = format.rounded(want.value, want.mode);
    if (isnan(got) || isnan(nearest)) return isnan(got) == isnan(nearest) ? 0 : INFINITY;
    if (isinf(want.value)) return got == nearest ? 0 : INFINITY;
    if (want.absolute > 0 && fabsl(got - want.value) <= want.absolute) return 0;
    bool is_zero = got == 0 && nearest == 0 && (want.value == 0 || want.ulps == 0);
    if (is_zero && format.digits && want.has_sign && signbit(got) != signbit(nearest)) return INFINITY;
    return fabsl(format.ordinal(got) - format.ordinal(nearest));
}

inline void judge(const char* type, const char* text, const std::vector<Operands<Exact>>& in,
                  const std::vector<Exact>& out, const Format& format, Reference* reference) {
    int judged = 0, wrong = 0, worst = 0;
    Exact most = 0;
    for (int i = 0; i < count; i++) {
        Want want = reference(in[i].a, in[i].b, in[i].c, in[i].d, in[i].n);
        if (want.ulps < 0) continue;
        Exact off = error(out[i], want, format);
        judged++;
        if (off <= want.ulps) continue;
        wrong++;
        if (off > most) most = off, worst = i;
    }
    printf("%s\t%s\t%d\t%d\t%Lg", type, text, judged, wrong, most);
    if (wrong) {
        auto [a, b, c, d, n] = in[worst];
        Want want = reference(a, b, c, d, n);
        printf("\ta=%.19Lg b=%.19Lg c=%.19Lg d=%.19Lg n=%d gave %.19Lg, not %.19Lg within %Lg", a, b, c, d, n,
               out[worst], want.value, want.ulps);
    }
    puts("");
}

template <class T>
struct Inputs {
    std::vector<Operands<T>> plain;
    std::vector<Operands<Exact>> exact;
    Inputs() {
        for (int i = 0; i < count; i++) {
            typedef Number<T> N;
            Operands<T> one = {N::operand(i, 0), N::operand(i, 1), N::operand(i, 2), N::operand(i, 3),
                               int(sim::random(i, 17)) >> sim::random(i, 18) % 32};
            plain.push_back(one);
            exact.push_back({N::value(one.a), N::value(one.b), N::value(one.c), N::value(one.d), one.n});
        }
    }
    static const Inputs& all() {
        static Inputs inputs;
        return inputs;
    }
};

template <class T, class Result, class Function>
__global__ void each(const Operands<T>* in, Result* out, int total, Function function) {
#pragma unroll 1
    for (int i = 0; i < total; i++) out[i] = function(in[i].a, in[i].b, in[i].c, in[i].d, in[i].n);
}

// An integer is stored wider than any type, so that one of the wrong sign or size shows.
template <class T, class Result, class Function>
void sweep(const char* type, const char* text, Function function, Reference* reference) {
    typedef std::conditional_t<std::is_integral_v<Result>, __int128, Result> Stored;
    Stored* out = (Stored*)malloc(count * sizeof(Stored));
    each<<<1, 1>>>(Inputs<T>::all().plain.data(), out, count, function);
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
    std::vector<Exact> values(count);
    for (int i = 0; i < count; i++) {
        if constexpr (std::is_integral_v<Result>)
            values[i] = out[i];
        else
            values[i] = Number<Result>::value(out[i]);
    }
    free(out);
    judge(type, text, Inputs<T>::all().exact, values, Number<Result>::format, reference);
}

#define UNUSED __attribute__((unused))
#define OPERANDS(T) T a UNUSED, T b UNUSED, T c UNUSED, T d UNUSED, int n UNUSED
// `call` takes a, b, c and d as T, and the reference takes them as long double. Both have the integer n.
#define SWEEP(T, Result, call, ...)                                         \
    sweep<T, Result>(                                                       \
        type_name<T>(), #call, [] __device__(OPERANDS(T)) { return call; }, \
        [](OPERANDS(Exact)) -> Want { return __VA_ARGS__; })
#define EACH_WAY(T, Result, reference, nearest, inward, up, down) \
    SWEEP(T, Result, nearest(a), reference(a, rn));               \
    SWEEP(T, Result, inward(a), reference(a, rz));                \
    SWEEP(T, Result, up(a), reference(a, ru));                    \
    SWEEP(T, Result, down(a), reference(a, rd))

template <class T>
const char* type_name() {
    return std::is_integral_v<T>            ? "integer"
           : sizeof(T) == 8                 ? "double"
           : sizeof(T) == 4                 ? "float"
           : Number<T>::format.digits == 11 ? "half"
                                            : "bfloat16";
}

void everything();
int main(int argc, char** argv) {
    CHECK(argc == 2);
    count = atoi(argv[1]);
    everything();
}
