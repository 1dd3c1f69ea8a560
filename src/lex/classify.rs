//! What each of 64 bytes is, as bit masks.

use wide::u8x16;

#[derive(Default)]
pub struct Masks {
    /// Identifier bytes.
    pub words: u64,
    /// Bytes that may start a comment, a literal, a directive or a splice.
    pub marks: u64,
    /// `<`.
    pub less: u64,
}

#[inline(always)]
pub fn portably(block: &[u8; 64]) -> Masks {
    let mut masks = Masks::default();
    for (index, part) in block.as_chunks::<16>().0.iter().enumerate() {
        let bytes = u8x16::from_array(*part);
        let is = |byte| bytes.simd_eq(u8x16::splat(byte));
        let within = |bytes: u8x16, low: u8, high: u8| {
            let offset = bytes - u8x16::splat(low);
            offset.min(u8x16::splat(high - low)).simd_eq(offset)
        };
        // A byte above ASCII counts by its own top bit.
        let word = within(bytes | u8x16::splat(0x20), b'a', b'z') | within(bytes, b'0', b'9') | is(b'_') | is(b'$');
        let mark = within(bytes, b'"', b'#') | is(b'\'') | is(b'/') | is(b'\\');
        masks.words |= u64::from((word | bytes).to_bitmask()) << (16 * index);
        masks.marks |= u64::from(mark.to_bitmask()) << (16 * index);
        masks.less |= u64::from(is(b'<').to_bitmask()) << (16 * index);
    }
    masks
}

/// Which of the first 64 bytes are brackets or semicolons.
#[inline]
pub fn brackets(bytes: &[u8]) -> u64 {
    let block: [u8; 64] =
        bytes.first_chunk().copied().unwrap_or_else(|| std::array::from_fn(|at| *bytes.get(at).unwrap_or(&0)));
    let parts = block.as_chunks::<16>().0.iter().enumerate().map(|(index, part)| {
        let bytes = u8x16::from_array(*part);
        // One bit tells `(` from `)`, and another `[` from `{`.
        let is = |loose: u8, byte: u8| (bytes | u8x16::splat(loose)).simd_eq(u8x16::splat(byte));
        u64::from((is(1, b')') | is(0x20, b'{') | is(0x20, b'}') | is(0, b';')).to_bitmask()) << (16 * index)
    });
    parts.sum()
}

/// Looks each half of a byte up in a table. A bit that both answers have names a rectangle of the ASCII chart.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
pub fn with_avx2(block: &[u8; 64]) -> Masks {
    use std::arch::x86_64::*;

    // Sets of high halves and of low halves: digits, A-O and a-o, P-Z and p-z, `_`, `$`; and then `"#'/`, `\`, `<`.
    const RECTANGLES: [(u16, u16); 8] = [
        (0x08, 0x03ff),
        (0x50, 0xfffe),
        (0xa0, 0x07ff),
        (0x20, 0x8000),
        (0x04, 0x0010),
        (0x04, 0x808c),
        (0x20, 0x1000),
        (0x08, 0x1000),
    ];
    const TABLES: (u128, u128) = {
        let (mut high, mut low, mut bit) = (0, 0, 0);
        while bit < 128 {
            let (highs, lows) = RECTANGLES[bit % 8];
            high |= ((highs >> (bit / 8) & 1) as u128) << bit;
            low |= ((lows >> (bit / 8) & 1) as u128) << bit;
            bit += 1;
        }
        (high, low)
    };
    let table = |bits: u128| _mm256_broadcastsi128_si256(_mm_set_epi64x((bits >> 64) as i64, bits as i64));
    let mut masks = Masks::default();
    for (index, part) in block.as_chunks::<32>().0.iter().enumerate() {
        let bytes: __m256i = wide::bytemuck::cast(*part);
        let high = _mm256_and_si256(_mm256_srli_epi16::<4>(bytes), _mm256_set1_epi8(15));
        let kinds =
            _mm256_and_si256(_mm256_shuffle_epi8(table(TABLES.0), high), _mm256_shuffle_epi8(table(TABLES.1), bytes));
        // The saturating sum has its top bit set if any of the chosen bits is.
        let any = |bits: i8| _mm256_adds_epu8(_mm256_and_si256(kinds, _mm256_set1_epi8(bits)), _mm256_set1_epi8(0x7f));
        let mask = |tops| u64::from(_mm256_movemask_epi8(tops) as u32) << (32 * index);
        masks.words |= mask(_mm256_or_si256(any(0x1f), bytes));
        masks.marks |= mask(any(0x60));
        masks.less |= mask(kinds);
    }
    masks
}
