//! ELF files. Like the loader, this goes by the program headers, which no tool strips.

use std::fs::File;

use bstr::ByteSlice;
use object::read::elf::{Dyn, FileHeader, ProgramHeader, SectionHeader, SectionTable, Sym};
use object::{Endianness, ReadRef, elf};

use super::{Binary, Contents, Cpu, Data, Links, Symbols, Target, Unreadable, text, within};
use crate::runtime::search_path::System;

pub(super) fn read<Elf: FileHeader<Endian = Endianness>>(file: &File, data: Data) -> Result<Binary, Unreadable> {
    let header = Elf::parse(data)?;
    let endian = header.endian()?;
    let cpu = match (header.e_machine(endian), header.is_class_64()) {
        (elf::EM_AMDGPU | elf::EM_CUDA, _) => return Err(Unreadable(super::GPU_ONLY.into())),
        (elf::EM_X86_64, true) => Cpu::X86_64,
        (elf::EM_AARCH64, true) => Cpu::Arm64,
        (elf::EM_386, false) => Cpu::X86,
        (machine, is_64) => Cpu::Other { machine: machine.0, is_64 },
    };
    let mut is_program = match header.e_type(endian) {
        elf::ET_EXEC => true,
        elf::ET_DYN => false,
        _ => return Err(Unreadable("it is an object file or a core dump, which no loader takes".into())),
    };
    let segments = header.program_headers(endian, data)?;
    let (mut links, mut entries) = (Links::default(), &[][..]);
    for segment in segments {
        within(data, segment.file_range(endian))?;
        entries = segment.dynamic(endian, data)?.unwrap_or(entries);
        if let Some(path) = segment.interpreter(endian, data)? {
            links.interpreter = Some(path.to_path_lossy().into_owned());
        }
    }
    let entries = entries.iter().map(|entry| (entry.tag(endian), entry.val(endian)));
    let entries: Vec<_> = entries.take_while(|&(tag, _)| tag != elf::DT_NULL).collect();
    let value = |wanted| entries.iter().rfind(|&&(tag, _)| tag == wanted).map(|&(_, value)| value);
    let strings = value(elf::DT_STRTAB).zip(value(elf::DT_STRSZ)).and_then(|(address, size)| {
        segments.iter().filter(|segment| segment.p_type(endian) == elf::PT_LOAD).find_map(|segment| {
            let (offset, length) = segment.file_range(endian);
            let inside = address.checked_sub(segment.p_vaddr(endian).into()).filter(|&inside| inside < length)?;
            data.read_bytes_at(offset + inside, size).ok()
        })
    });
    let strings = Strings(strings.unwrap_or_default());
    for &(tag, value) in &entries {
        match tag {
            elf::DT_NEEDED | elf::DT_FILTER => links.needed.push(text(strings.at(value)?)),
            elf::DT_SONAME => links.soname = Some(text(strings.at(value)?)),
            elf::DT_RPATH => links.rpath = Some(strings.at(value)?.to_vec()),
            elf::DT_RUNPATH => links.runpath = Some(strings.at(value)?.to_vec()),
            elf::DT_FLAGS_1 => {
                links.shuns_system_folders = value & elf::DF_1_NODEFLIB.0 != 0;
                is_program |= value & elf::DF_1_PIE.0 != 0;
            }
            _ => {}
        }
    }
    let sections = header.sections(endian, data)?;
    read_versions(&sections, endian, data, &strings, &mut links)?;
    let mut contents = Contents::default();
    for section in sections.iter() {
        if let (Ok(name), Some(place)) = (sections.section_name(endian, section), section.file_range(endian)) {
            contents.add(name, within(data, place)?, file, data);
        }
    }
    let table = sections.iter().find(|section| section.sh_type(endian) == elf::SHT_DYNSYM);
    let table = table.and_then(|section| section.data_as_array::<Elf::Sym, _>(endian, data).ok());
    let symbols = table.and_then(|table| read_symbols(table, endian, &strings));
    Ok(Binary { target: Target { system: System::Linux, cpu }, is_program, links, contents, symbols })
}

fn read_symbols(table: &[impl Sym<Endian = Endianness>], endian: Endianness, strings: &Strings) -> Option<Symbols> {
    let mut symbols = Symbols::default();
    for symbol in table.iter().filter(|symbol| symbol.st_bind() != elf::STB_LOCAL) {
        let name = strings.at(symbol.st_name(endian).into()).ok()?;
        if !symbol.is_undefined(endian) {
            symbols.has_python_entry |= name.starts_with(b"PyInit_");
            symbols.defined.push(Symbols::key(name));
        } else if !symbol.is_weak() {
            symbols.undefined.push(text(name));
        }
    }
    Some(symbols)
}

fn read_versions<'a, Elf: FileHeader<Endian = Endianness>>(
    sections: &SectionTable<'a, Elf, Data<'a>>,
    endian: Endianness,
    data: Data<'a>,
    strings: &Strings,
    links: &mut Links,
) -> Result<(), Unreadable> {
    let name = |offset: u32| strings.at(offset.into()).map(text);
    if let Some((mut needs, _)) = sections.gnu_verneed(endian, data)? {
        while let Some((need, mut versions)) = needs.next()? {
            while let Some(version) = versions.next()? {
                if version.vna_flags.get(endian).0 & elf::VER_FLG_WEAK.0 == 0 {
                    links.versions_needed.push((name(need.vn_file.get(endian))?, name(version.vna_name.get(endian))?));
                }
            }
        }
    }
    if let Some((mut definitions, _)) = sections.gnu_verdef(endian, data)? {
        while let Some((_, mut names)) = definitions.next()? {
            if let Some(first) = names.next()? {
                links.versions_defined.push(name(first.vda_name.get(endian))?);
            }
        }
    }
    Ok(())
}

/// `object`'s own table ends a string at 4096 bytes, and Spack's and Bazel's RUNPATHs are longer.
struct Strings<'a>(&'a [u8]);

impl Strings<'_> {
    fn at(&self, offset: u64) -> Result<&[u8], Unreadable> {
        let rest = usize::try_from(offset).ok().and_then(|offset| self.0.get(offset..));
        let found = rest.and_then(|rest| Some(&rest[..rest.find_byte(0)?]));
        found.ok_or_else(|| Unreadable("it is damaged (a name lies outside its string table)".into()))
    }
}
