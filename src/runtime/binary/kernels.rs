//! The kernels in a program, a library, an object, a bundle or a code object, as their metadata describes them.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use object::read::archive::ArchiveFile;
use object::{BinaryFormat, Object, ObjectKind, ObjectSection, ReadCache, elf};

use super::{Data, Unreadable, bundle, foreign_kind, within};
use crate::simulate::code_object::{self, Kernel};

pub struct Kernels {
    /// Such as `ELF object`.
    pub format: String,
    /// Each with its target, such as `gfx90a:xnack-`.
    pub all: Vec<(String, Kernel)>,
    /// It has bitcode, SPIR-V or NVIDIA's code, of which AMD's registers cannot be told.
    has_other_code: bool,
}

impl Kernels {
    pub fn read(file: &File) -> Result<Self, Unreadable> {
        let (mut head, whole) = (Vec::new(), 0..file.metadata()?.len());
        file.take(64).read_to_end(&mut head)?;
        let mut found = Self { format: String::new(), all: Vec::new(), has_other_code: false };
        let data = &ReadCache::new(file);
        found.format = if bundle::has_magic(&head) {
            found.add_bundles(file, whole)?;
            "offload bundle".into()
        } else if head.starts_with(b"!<arch>") {
            for member in ArchiveFile::parse(data)?.members() {
                let place = within(data, member?.file_range())?;
                // Archives may hold any files.
                if object::FileKind::parse_at(data, place.start).is_ok_and(is_object) {
                    found.add_object(file, data, place)?;
                }
            }
            "static library".into()
        } else if super::has_magic(&head) || object::FileKind::parse(data).is_ok_and(is_object) {
            found.add_object(file, data, whole)?
        } else {
            return Err(Unreadable(format!("it is {}", foreign_kind(&head))));
        };
        if found.all.is_empty() && found.has_other_code {
            return Err(Unreadable("its GPU code is not AMD's machine code, but bitcode, SPIR-V or NVIDIA's".into()));
        }
        Ok(found)
    }

    /// Gives its format.
    fn add_object(&mut self, mut file: &File, data: Data, place: Range<u64>) -> Result<String, Unreadable> {
        let object = object::File::parse(data.range(place.start, place.end - place.start))?;
        if matches!(&object, object::File::Elf64(it) if it.elf_header().e_machine.get(it.endian()) == elf::EM_AMDGPU) {
            let mut code = Vec::new();
            file.seek(SeekFrom::Start(place.start))?;
            file.take(place.end - place.start).read_to_end(&mut code)?;
            self.add_code(bundle::UNKNOWN, &code)?;
            return Ok("code object".into());
        }
        for section in object.sections() {
            match (section.name_bytes()?, section.file_range()) {
                (b".hip_fatbin" | b".hip_fat", Some((offset, size))) => {
                    let offset = place.start.checked_add(offset).ok_or_else(Unreadable::truncated)?;
                    self.add_bundles(file, within(data, (offset, size))?)?;
                }
                (b".llvm.offloading" | b".nv_fatbin" | b".nv_fatb", _) => self.has_other_code = true,
                (name, _) => self.has_other_code |= bundle::has_magic(name),
            }
        }
        let kind = if object.kind() == ObjectKind::Relocatable { "object" } else { "program or library" };
        Ok(match object.format() {
            BinaryFormat::Elf => format!("ELF {kind}"),
            BinaryFormat::Pe => format!("PE {kind}"),
            _ => format!("COFF {kind}"),
        })
    }

    fn add_bundles(&mut self, file: &File, place: Range<u64>) -> Result<(), Unreadable> {
        let mut visit =
            |target: &str, code: &[u8]| self.add_code(target, code).map_err(|it| std::io::Error::other(it.0));
        bundle::each_entry(file, place, &mut visit)
            .map_err(|cause| Unreadable(format!("its GPU code is truncated or damaged ({cause})")))
    }

    fn add_code(&mut self, target: &str, code: &[u8]) -> Result<(), Unreadable> {
        if code.starts_with(b"BC\xc0\xde") || target == "amdgcnspirv" {
            self.has_other_code = true;
        } else if !code.is_empty() {
            for metadata in code_object::metadata(code).map_err(Unreadable)? {
                let target = metadata.target.as_deref().and_then(bundle::target_of).unwrap_or(target);
                self.all.extend(metadata.kernels.into_iter().map(|kernel| (target.to_owned(), kernel)));
            }
        }
        Ok(())
    }
}

fn is_object(kind: object::FileKind) -> bool {
    matches!(
        kind,
        object::FileKind::Elf32 | object::FileKind::Elf64 | object::FileKind::Coff | object::FileKind::CoffBig
    )
}
