//! Windows programs and DLLs.

use std::fs::File;

use object::read::pe::{ImageNtHeaders, PeFile};
use object::{LittleEndian as LE, pe};

use super::{Binary, Contents, Cpu, Data, Links, Target, Unreadable, text, within};
use crate::runtime::search_path::System;

pub(super) fn read<Pe: ImageNtHeaders>(file: &File, data: Data) -> Result<Binary, Unreadable> {
    let image = PeFile::<Pe, _>::parse(data)?;
    let header = image.nt_headers().file_header();
    let cpu = match header.machine.get(LE) {
        pe::IMAGE_FILE_MACHINE_AMD64 => Cpu::X86_64,
        pe::IMAGE_FILE_MACHINE_ARM64 => Cpu::Arm64,
        pe::IMAGE_FILE_MACHINE_I386 => Cpu::X86,
        machine => Cpu::Other { machine: machine.0, is_64: image.nt_headers().is_type_64() },
    };
    let sections = image.section_table();
    let mut contents = Contents::default();
    for section in sections.iter() {
        let (offset, size) = section.pe_file_range();
        contents.add(section.raw_name(), within(data, (offset.into(), size.into()))?, file, data);
    }
    // A name need not lie in the section of the table that points at it.
    let name = |address: u32| {
        let place = sections.pe_file_range_at(address).map(|(at, size)| u64::from(at)..u64::from(at) + u64::from(size));
        let name = place.and_then(|place| object::ReadRef::read_bytes_at_until(data, place, 0).ok());
        name.map(text).ok_or_else(|| Unreadable("it is damaged (an import has no name)".into()))
    };
    let mut links = Links::default();
    if let Some(table) = image.import_table()? {
        let mut imports = table.descriptors()?;
        while let Some(import) = imports.next()? {
            links.needed.push(name(import.name.get(LE))?);
        }
    }
    if let Some(table) = image.delay_load_import_table()? {
        let mut imports = table.descriptors()?;
        while let Some(import) = imports.next()? {
            links.delayed.push(name(import.dll_name_rva.get(LE))?);
        }
    }
    let is_program = header.characteristics.get(LE).0 & pe::IMAGE_FILE_DLL.0 == 0;
    Ok(Binary { target: Target { system: System::Windows, cpu }, is_program, links, contents, symbols: None })
}
