//! Reading a source, within the size limit.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, IoContext, Result};
use crate::output::Stamp;

/// Far above any real source. It keeps offsets within 32 bits and memory bounded.
const LIMIT: u64 = 256 << 20;

/// The stamp is taken first, so a change during the read shows next time.
pub fn read_source(path: &Path) -> Result<(Vec<u8>, Stamp)> {
    let file = File::open(path).context("read", path)?;
    let metadata = file.metadata().context("read", path)?;
    // Asking for the known size spares the read that finds the end. Files in /proc say that they are empty.
    let most = if metadata.len() == 0 { u64::MAX } else { metadata.len() };
    Ok((read_within_limit(file.take(most), metadata.len(), path)?, Stamp::of(&metadata)))
}

pub fn read_within_limit(mut from: impl Read, expected: u64, path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if expected <= LIMIT {
        // `read_to_end` would feel its way with small reads.
        bytes = vec![0; expected as usize];
        let first = from.read(&mut bytes).unwrap_or(0);
        bytes.truncate(first);
        from.take(LIMIT + 1).read_to_end(&mut bytes).context("read", path)?;
    }
    if expected.max(bytes.len() as u64) > LIMIT {
        let message = format!("{} is larger than the limit of {} MiB", path.display(), LIMIT >> 20);
        return Err(Error::new(message, "split it, or pass --exclude for it"));
    }
    Ok(bytes)
}
