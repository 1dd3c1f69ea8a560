//! Clang's offload bundles, which hold the GPU code. A linked file has one for each source, padded with zeros.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;

const PLAIN: &[u8; 24] = b"__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED: &[u8; 4] = b"CCOB";
/// A bundle is unpacked whole to reach its table, and ROCm's own libraries hold thousands, all for the same GPUs.
const MOST_UNPACKED: usize = 16;
/// A damaged size must not take all memory.
const LARGEST_CODE: u64 = 2 << 30;

/// Stands for the targets of GPU code that cannot be read.
pub const UNKNOWN: &str = "unknown";

pub(super) fn has_magic(head: &[u8]) -> bool {
    head.starts_with(PLAIN) || head.starts_with(COMPRESSED)
}

/// The end of `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-`. The host's entry has no such end.
pub(super) fn target_of(id: &str) -> Option<&str> {
    let target = id.split_once("-amdhsa-")?.1.trim_start_matches("unknown-").trim_start_matches('-');
    (!target.is_empty()).then_some(target)
}

/// Takes a target and its code.
type Visit<'a> = &'a mut dyn FnMut(&str, &[u8]) -> io::Result<()>;

/// What a walk is for.
enum Wanted<'a> {
    Targets(&'a mut BTreeSet<String>),
    Code(Visit<'a>),
}

/// The targets of the bundles in `section`. A bundle in an unknown form ends the list; it does not keep the file
/// from loading.
pub(super) fn architectures(file: impl Read + Seek, section: Range<u64>) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    if walk(&mut BufReader::new(file), section, &mut Wanted::Targets(&mut found)).is_err() && found.is_empty() {
        found.insert(UNKNOWN.into());
    }
    found
}

/// Only one entry is in memory at a time.
pub(super) fn each_entry(file: impl Read + Seek, section: Range<u64>, visit: Visit) -> io::Result<()> {
    walk(&mut BufReader::new(file), section, &mut Wanted::Code(visit))
}

fn walk(file: &mut (impl BufRead + Seek), section: Range<u64>, wanted: &mut Wanted) -> io::Result<()> {
    let (mut at, mut unpacked) = (section.start, 0);
    while at < section.end && (unpacked < MOST_UNPACKED || matches!(wanted, Wanted::Code(_))) {
        file.seek(SeekFrom::Start(at))?;
        let mut rest = file.take(section.end - at);
        let ahead = rest.fill_buf()?;
        let size = match ahead.first().ok_or(io::ErrorKind::UnexpectedEof)? {
            0 => ahead.iter().take_while(|&&byte| byte == 0).count() as u64,
            b'C' => {
                unpacked += 1;
                compressed(rest, wanted)?
            }
            _ => plain(rest, wanted)?,
        };
        at = at.saturating_add(size.max(1));
    }
    Ok(())
}

/// Gives the bundle's size.
fn plain(bundle: impl Read, wanted: &mut Wanted) -> io::Result<u64> {
    // Its limit tells how much has been read, as a decoder cannot seek.
    let mut bundle = bundle.take(u64::MAX);
    if bytes(&mut bundle)? != *PLAIN {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let (mut end, mut entries) = (0, Vec::new());
    for _ in 0..number::<8>(&mut bundle)?.min(1024) {
        let (offset, size) = (number::<8>(&mut bundle)?, number::<8>(&mut bundle)?);
        let mut id = vec![0; number::<8>(&mut bundle)?.min(1024) as usize];
        bundle.read_exact(&mut id)?;
        end = end.max(offset.saturating_add(size));
        entries.extend(target_of(&String::from_utf8_lossy(&id)).map(|target| (offset, size, target.to_owned())));
    }
    entries.sort();
    for (offset, size, target) in entries {
        match wanted {
            Wanted::Targets(found) => drop(found.insert(target)),
            Wanted::Code(visit) => {
                let gap = offset.checked_sub(u64::MAX - bundle.limit()).ok_or(io::ErrorKind::InvalidData)?;
                io::copy(&mut bundle.by_ref().take(gap), &mut io::sink())?;
                let mut code = Vec::new();
                if bundle.by_ref().take(size.min(LARGEST_CODE)).read_to_end(&mut code)? as u64 != size {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
                visit(&target, &code)?;
            }
        }
    }
    Ok(end)
}

/// Gives the bundle's size, which version 1 does not record. For its targets, the first bundle then stands for all.
fn compressed(bundle: impl BufRead, wanted: &mut Wanted) -> io::Result<u64> {
    let mut bundle = bundle.take(u64::MAX);
    let (magic, version, method) = (bytes(&mut bundle)?, number::<2>(&mut bundle)?, number::<2>(&mut bundle)?);
    let size = match (&magic, version) {
        (COMPRESSED, 1) => number::<4>(&mut bundle).and(Ok(u64::MAX))?,
        (COMPRESSED, 2) => (number::<4>(&mut bundle)?, number::<4>(&mut bundle)?).0,
        (COMPRESSED, 3) => (number::<8>(&mut bundle)?, number::<8>(&mut bundle)?).0,
        _ => return Err(io::ErrorKind::InvalidData.into()),
    };
    let _hash = number::<8>(&mut bundle)?;
    let mut decoder: Box<dyn Read> = match method {
        0 => Box::new(flate2::bufread::ZlibDecoder::new(&mut bundle)),
        _ => Box::new(ruzstd::decoding::StreamingDecoder::new(&mut bundle).map_err(io::Error::other)?),
    };
    plain(&mut decoder, wanted)?;
    if let Wanted::Targets(_) = wanted {
        return Ok(size);
    }
    io::copy(&mut decoder.take(LARGEST_CODE), &mut io::sink())?;
    Ok(if version == 1 { u64::MAX - bundle.limit() } else { size })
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

    #[test]
    fn code_is_found_after_a_packed_bundle_that_records_no_size() {
        let (mut packed, first) = (Vec::new(), bundle("hip-amdgcn-amd-amdhsa--gfx906"));
        flate2::read::ZlibEncoder::new(first.as_slice(), flate2::Compression::fast()).read_to_end(&mut packed).unwrap();
        let section = [b"CCOB\x01\0\0\0", &[0; 12][..], &packed, &bundle("hip-amdgcn-amd-amdhsa--gfx942")].concat();
        let entries = |length: usize| {
            let mut found = Vec::new();
            let mut visit = |target: &str, code: &[u8]| {
                found.push((target.to_owned(), code.to_vec()));
                Ok(())
            };
            each_entry(io::Cursor::new(&section), 0..length as u64, &mut visit).ok().and(Some(found))
        };
        assert_eq!(entries(section.len()).unwrap(), [("gfx906".into(), vec![7; 20]), ("gfx942".into(), vec![7; 20])]);
        assert_eq!(entries(section.len() - 1), None);
    }
}
