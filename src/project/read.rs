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
    Ok((read_within_limit(file, metadata.len(), path)?, Stamp::of(&metadata)))
}

pub fn read_within_limit(from: impl Read, expected: u64, path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if expected <= LIMIT {
        bytes.reserve_exact(expected as usize + 1);
        from.take(LIMIT + 1).read_to_end(&mut bytes).context("read", path)?;
    }
    if expected.max(bytes.len() as u64) > LIMIT {
        let message = format!("{} is larger than the limit of {} MiB", path.display(), LIMIT >> 20);
        return Err(Error::new(message, "split it, or pass --exclude for it"));
    }
    Ok(bytes)
}
