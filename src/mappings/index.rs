//! The hash index over the rows, shared with the build script that fills it.

pub const SLOTS: usize = 1 << 16;
/// Starts the key of a header's row, which no name can.
pub const HEADER: char = '<';

/// The slots where `key` may be, in order. An empty one ends the search.
pub fn probes(key: &[u8]) -> impl Iterator<Item = usize> {
    let mix = |hash: u64, chunk: &[u8]| {
        let tail = || chunk.iter().fold(0, |word, byte| word << 8 | u64::from(*byte));
        let word = chunk.try_into().map_or_else(|_| tail(), u64::from_le_bytes);
        (hash.rotate_left(26) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    let first = (key.chunks(8).fold(0, mix) >> 48) as usize;
    (first..first + SLOTS).map(|slot| slot % SLOTS)
}
