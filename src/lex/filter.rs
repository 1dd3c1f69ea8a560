//! Bit sets that rule out nearly every identifier in a few instructions. The build script fills them with the tables.

const BITS: u32 = 17;
/// One set for how words start, and one for how they end.
const BYTES: usize = 2 << (BITS - 3);

#[derive(Clone)]
pub struct WordFilter(pub Box<[u8; BYTES]>);

impl Default for WordFilter {
    fn default() -> Self {
        Self(Box::new([0; BYTES]))
    }
}

impl WordFilter {
    pub fn insert(&mut self, word: &[u8]) {
        for bit in [head_bit(first_eight(word), word.len()), tail_bit(word)] {
            self.0[bit >> 3] |= 1 << (bit & 7);
        }
    }

    /// Whether a word of this length may have been inserted. `head` is the eight bytes from its start.
    #[inline(always)]
    pub fn admits_head(&self, head: u64, length: usize) -> bool {
        self.has(head_bit(head, length))
    }

    pub fn admits(&self, word: &[u8]) -> bool {
        self.has(tail_bit(word)) && self.admits_head(first_eight(word), word.len())
    }

    #[inline(always)]
    fn has(&self, bit: usize) -> bool {
        self.0[bit >> 3] >> (bit & 7) & 1 != 0
    }
}

fn first_eight(bytes: &[u8]) -> u64 {
    let few = || bytes.iter().rfold(0, |head, byte| head << 8 | u64::from(*byte));
    bytes.first_chunk().map_or_else(few, |eight| u64::from_le_bytes(*eight))
}

/// Hashes the first eight bytes and the length, which takes no branch on the word.
#[inline(always)]
fn head_bit(head: u64, length: usize) -> usize {
    let head = head.wrapping_shl(64 - 8 * length.min(8) as u32);
    ((head ^ head >> 29).wrapping_add(length as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - BITS)) as usize
}

fn tail_bit(word: &[u8]) -> usize {
    let mixed = first_eight(word).rotate_left(23) ^ first_eight(&word[word.len().saturating_sub(8)..]);
    1 << BITS | (mixed.wrapping_mul(0xd6e8_feb8_6659_fd93) >> (64 - BITS)) as usize
}
