// The matrix instructions. Where each element lies comes from AMD's tables alone.
#pragma once

namespace matrix {

enum class Format : u8 { f16, bf16, xf32, f32, f64, fp8, bf8, i8, iu8, iu4, i32 };

struct Place {
    u8 row = 0, column = 0, block = 0;
};

// No matrix has more than 32 rows or columns, or than 16 blocks.
constexpr u32 index_of(Place at) { return (at.block * 32 + at.row) * 32 + at.column; }

struct Layout {
    Format format;
    u32 count, lane_bits;
    Place of_first_lane[32], of_lane_bit[6];

    u32 index(u32 lane, u32 element) const {
        u32 index = index_of(of_first_lane[element]);
        for (u32 bit = 0; bit < lane_bits; bit++) index ^= lane >> bit & 1 ? index_of(of_lane_bit[bit]) : 0;
        return index;
    }
};

struct Instruction {
    u32 k;
    // Whether it takes subnormal halves and bfloat16s for zero.
    bool flushes;
    Layout a, b, d;
};

static constexpr Instruction instructions[] = {
#include "matrices.inc"
};

static u32 width(Format format) {
    constexpr u8 widths[] = {16, 16, 32, 32, 64, 8, 8, 8, 8, 4, 32};
    return widths[u32(format)];
}

static double real(u64 bits, int exponent_bits, int fraction_bits, bool has_infinity, bool flushes) {
    int top = (1 << exponent_bits) - 1, exponent = bits >> fraction_bits & top, one = 1 << fraction_bits;
    int fraction = bits & (one - 1), scale = (exponent ? exponent : 1) - top / 2 - fraction_bits;
    double size = (exponent  ? one + fraction
                   : flushes ? 0
                             : fraction) *
                  __builtin_bit_cast(double, u64(1023 + scale) << 52);
    if (exponent == top && has_infinity) size = fraction ? __builtin_nan("") : __builtin_inf();
    if (exponent == top && fraction == one - 1) size = __builtin_nan("");
    return bits >> (exponent_bits + fraction_bits) & 1 ? -size : size;
}

// A double holds every element and every product of two exactly, unless they are doubles.
static double value(Format format, const u64* words, u32 element, bool is_signed, bool flushes) {
    u32 size = width(format);
    u64 bits = words[element * size / 64] >> element * size % 64 << (64 - size) >> (64 - size);
    switch (format) {
        case Format::f16:
            return real(bits, 5, 10, true, flushes);
        case Format::bf16:
            return real(bits, 8, 7, true, flushes);
        case Format::xf32:
            return real(bits >> 13, 8, 10, true, false);
        case Format::f32:
            return real(bits, 8, 23, true, false);
        case Format::f64:
            return __builtin_bit_cast(double, bits);
        case Format::fp8:
            return real(bits, 4, 3, false, false);
        case Format::bf8:
            return real(bits, 5, 2, true, false);
        default:
            return is_signed ? double(int64_t(bits << (64 - size)) >> (64 - size)) : double(bits);
    }
}

static void store(Format format, u64* words, u32 element, double sum) {
    u32 narrow = format == Format::i32 ? u32(int64_t(sum)) : __builtin_bit_cast(u32, float(sum));
    if (format == Format::f64) return void(words[element] = __builtin_bit_cast(u64, sum));
    __builtin_memcpy(reinterpret_cast<char*>(words) + 4 * element, &narrow, 4);
}

// The modifiers CBSZ and ABID: each 2^`size` blocks take their A from the one of them that is at `source`.
struct Broadcast {
    u32 size, source;

    u32 block_for(u32 block) const { return (block >> size << size) + source; }
};

// For the whole wavefront. The lanes of one lie side by side.
__attribute__((noinline)) static void multiply(Lane* lanes, u32 site, const Instruction& it, u32 signs,
                                               Broadcast broadcast) {
    u32 size = lanes->wave->size;
    if (size != 1u << it.a.lane_bits) unsupported(*lanes, site, "a matrix instruction at this size of wavefront");
    static thread_local double operands[2][16 * 32 * 32];
    for (u32 which = 0; which < 2; which++) {
        const Layout& layout = which ? it.b : it.a;
        // RDNA 3 has each element in two lanes, which must agree.
        u32 last_bit = index_of(layout.of_lane_bit[layout.lane_bits - 1]);
        for (u32 lane = 0; lane < size; lane++) {
            const u64* words = lanes[lane].matrices + 4 * which;
            for (u32 i = 0, first = layout.index(lane, 0); i < layout.count; i++) {
                double read = value(layout.format, words, i, signs >> which & 1, it.flushes);
                double& kept = operands[which][first ^ index_of(layout.of_first_lane[i])];
                if (!last_bit && lane >= size / 2 && __builtin_bit_cast(u64, kept) != __builtin_bit_cast(u64, read))
                    unsupported(lanes[lane], site, "a matrix operand that differs between the halves of a wavefront");
                kept = read;
            }
        }
    }
    for (u32 lane = 0; lane < size; lane++) {
        for (u32 i = 0, first = it.d.index(lane, 0); i < it.d.count; i++) {
            u32 at = first ^ index_of(it.d.of_first_lane[i]);
            const double* row = operands[0] + broadcast.block_for(at / 1024) * 1024 + at % 1024 / 32 * 32;
            const double* column = operands[1] + at / 1024 * 1024 + at % 32;
            double sum = value(it.d.format, lanes[lane].matrices + 8, i, true, false);
            for (u32 k = 0; k < it.k; k++) sum = __builtin_fma(row[k], column[32 * k], sum);
            store(it.d.format, lanes[lane].matrices + 8, i, sum);
        }
    }
}

}  // namespace matrix

SIM(matrix_put, u64 index, u64 word) { return lane.matrices[index] = word; }
SIM(matrix_get, u64 index) { return lane.matrices[index]; }

SIM(matrix_multiply, u64 number, u64 signs, u64 cbsz, u64 abid) {
    // The sums are part of the state by which a hang is told.
    const Exchange& met = exchange(lane, site, lane.matrices[8]);
    if (met.active != ~u64(0) >> (64 - met.size))
        unsupported(lane, site, "a matrix instruction with inactive lanes, whose registers the GPU reads and writes");
    // The first lane goes on first, while the others' operands are still there.
    if (lane.index == 0) matrix::multiply(&lane, site, matrix::instructions[number], signs, {u32(cbsz), u32(abid)});
    return 0;
}
