//! A bit set that rules out nearly every identifier in a few instructions. The build script fills it with the tables.

const BITS: u32 = 17;
const BYTES: usize = 1 << (BITS - 3);

#[derive(Clone)]
pub struct WordFilter(pub Box<[u8; BYTES]>);

impl Default for WordFilter {
    fn default() -> Self {
        Self(Box::new([0; BYTES]))
    }
}

impl WordFilter {
    pub fn insert(&mut self, word: &[u8]) {
        let bit = bit(word, 0, word.len());
        self.0[bit >> 3] |= 1 << (bit & 7);
    }

    /// Whether `source[start..start + length]` may have been inserted.
    #[inline(always)]
    pub fn admits(&self, source: &[u8], start: usize, length: usize) -> bool {
        let bit = bit(source, start, length);
        self.0[bit >> 3] >> (bit & 7) & 1 != 0
    }
}

/// Hashes the first eight bytes and the length, which takes one load and no branch on the word.
#[inline(always)]
fn bit(source: &[u8], start: usize, length: usize) -> usize {
    let rest = &source[start..];
    let head = match rest.first_chunk() {
        Some(head) => u64::from_le_bytes(*head),
        None => rest.iter().rfold(0, |head, byte| head << 8 | u64::from(*byte)),
    };
    let head = head << (64 - 8 * length.clamp(1, 8));
    ((head ^ head >> 29).wrapping_add(length as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - BITS)) as usize
}
