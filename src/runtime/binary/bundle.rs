//! Clang's offload bundles, which hold the GPU code. A linked file has one for each source, padded with zeros.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;

const PLAIN: &[u8; 24] = b"__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED: &[u8; 4] = b"CCOB";
/// A bundle is unpacked whole to reach its table, and ROCm's own libraries hold thousands, all for the same GPUs.
const MOST_UNPACKED: usize = 16;

/// Stands for the targets of GPU code that cannot be read.
pub const UNKNOWN: &str = "unknown";

/// The targets of the bundles in `section`. A bundle in an unknown form ends the list; it does not keep the file
/// from loading.
pub(super) fn architectures(file: impl Read + Seek, section: Range<u64>) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    if walk(&mut BufReader::new(file), section, &mut found).is_err() && found.is_empty() {
        found.insert(UNKNOWN.into());
    }
    found
}

fn walk(file: &mut (impl BufRead + Seek), section: Range<u64>, found: &mut BTreeSet<String>) -> io::Result<()> {
    let (mut at, mut unpacked) = (section.start, 0);
    while at < section.end && unpacked < MOST_UNPACKED {
        file.seek(SeekFrom::Start(at))?;
        let mut rest = file.take(section.end - at);
        let ahead = rest.fill_buf()?;
        let size = match ahead.first().ok_or(io::ErrorKind::UnexpectedEof)? {
            0 => ahead.iter().take_while(|&&byte| byte == 0).count() as u64,
            b'C' => {
                unpacked += 1;
                compressed(rest, found)?
            }
            _ => plain(rest, found)?,
        };
        at = at.saturating_add(size.max(1));
    }
    Ok(())
}

/// Gives the bundle's size.
fn plain(mut bundle: impl Read, found: &mut BTreeSet<String>) -> io::Result<u64> {
    if bytes(&mut bundle)? != *PLAIN {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut end = 0;
    for _ in 0..number::<8>(&mut bundle)?.min(1024) {
        let (offset, size) = (number::<8>(&mut bundle)?, number::<8>(&mut bundle)?);
        let mut id = vec![0; number::<8>(&mut bundle)?.min(1024) as usize];
        bundle.read_exact(&mut id)?;
        end = end.max(offset.saturating_add(size));
        // `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-`; the host's entry has no such tail.
        if let Some((_, tail)) = String::from_utf8_lossy(&id).split_once("-amdhsa-") {
            let target = tail.trim_start_matches("unknown-").trim_start_matches('-');
            found.extend((!target.is_empty()).then(|| target.to_owned()));
        }
    }
    Ok(end)
}

/// Gives the bundle's size, which version 1 does not record: there, the first bundle stands for all.
fn compressed(mut bundle: impl Read, found: &mut BTreeSet<String>) -> io::Result<u64> {
    let (magic, version, method) = (bytes(&mut bundle)?, number::<2>(&mut bundle)?, number::<2>(&mut bundle)?);
    let size = match (&magic, version) {
        (COMPRESSED, 1) => number::<4>(&mut bundle).and(Ok(u64::MAX))?,
        (COMPRESSED, 2) => (number::<4>(&mut bundle)?, number::<4>(&mut bundle)?).0,
        (COMPRESSED, 3) => (number::<8>(&mut bundle)?, number::<8>(&mut bundle)?).0,
        _ => return Err(io::ErrorKind::InvalidData.into()),
    };
    let _hash = number::<8>(&mut bundle)?;
    match method {
        0 => plain(flate2::read::ZlibDecoder::new(bundle), found)?,
        _ => plain(ruzstd::decoding::StreamingDecoder::new(bundle).map_err(io::Error::other)?, found)?,
    };
    Ok(size)
}

fn bytes<const N: usize>(from: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    from.read_exact(&mut bytes).map(|()| bytes)
}

fn number<const N: usize>(from: &mut impl Read) -> io::Result<u64> {
    Ok(bytes::<N>(from)?.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bundle(id: &str) -> Vec<u8> {
        let numbers = [1, 100, 20, id.len() as u64].map(u64::to_le_bytes).concat();
        let mut bundle = [PLAIN, numbers.as_slice(), id.as_bytes()].concat();
        bundle.resize(120, 7);
        bundle
    }

    #[test]
    fn every_bundle_of_a_section_counts() {
        let mut packed = Vec::new();
        let third = bundle("hip-spirv64-amd-amdhsa--amdgcnspirv");
        flate2::read::ZlibEncoder::new(third.as_slice(), flate2::Compression::fast()).read_to_end(&mut packed).unwrap();
        let sizes = [32 + packed.len() as u64, 120, 0].map(u64::to_le_bytes).concat();
        let section = [
            bundle("hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-"),
            vec![0; 20_000],
            [b"CCOB\x03\0\0\0", sizes.as_slice(), &packed].concat(),
            bundle("host-x86_64-unknown-linux-gnu-"),
            bundle("hip-amdgcn-amd-amdhsa-gfx906"),
            b"damage".to_vec(),
        ]
        .concat();
        let found = architectures(io::Cursor::new(&section), 0..section.len() as u64);
        assert_eq!(Vec::from_iter(found), ["amdgcnspirv", "gfx906", "gfx90a:xnack-"]);
        assert_eq!(Vec::from_iter(architectures(io::Cursor::new(b"CCOB\x09\0\0\0"), 0..8)), [UNKNOWN]);
    }
}
