//! What a code object holds besides its machine code: its metadata, and the IR if it was built for simulation.

use object::read::elf::{ElfFile64, SectionHeader};
use object::{Endianness, Object, ObjectSection};
use serde::Deserialize;

const METADATA_NOTE: u32 = 32;

pub struct CodeObject<'a> {
    /// The module as the back end got it.
    pub bitcode: &'a [u8],
    pub kernels: Vec<Kernel>,
}

#[derive(Deserialize)]
pub struct Metadata {
    /// Such as `amdgcn-amd-amdhsa--gfx942`.
    #[serde(rename = "amdhsa.target")]
    pub target: Option<String>,
    #[serde(rename = "amdhsa.kernels")]
    pub kernels: Vec<Kernel>,
    #[serde(rename = "amdhsa.version")]
    version: [u32; 2],
}

#[derive(Deserialize)]
pub struct Kernel {
    #[serde(rename = ".name")]
    pub name: String,
    #[serde(rename = ".args", default)]
    all_arguments: Vec<Argument>,
    #[serde(rename = ".group_segment_fixed_size")]
    pub shared_size: u32,
    #[serde(rename = ".private_segment_fixed_size")]
    pub local_size: u32,
    #[serde(rename = ".max_flat_workgroup_size")]
    pub most_threads: u32,
    #[serde(rename = ".wavefront_size")]
    pub lanes: u32,
    #[serde(rename = ".vgpr_count")]
    pub vector_registers: u32,
    #[serde(rename = ".sgpr_count")]
    pub scalar_registers: u32,
    #[serde(rename = ".agpr_count", default)]
    pub accumulator_registers: u32,
    #[serde(rename = ".vgpr_spill_count", default)]
    pub vector_spills: u32,
    #[serde(rename = ".sgpr_spill_count", default)]
    pub scalar_spills: u32,
    #[serde(rename = ".workgroup_processor_mode")]
    processor_mode: Option<Switch>,
}

/// Compilers write it either way.
#[derive(Deserialize)]
#[serde(untagged)]
enum Switch {
    Truth(bool),
    Number(u32),
}

#[derive(Deserialize)]
pub struct Argument {
    #[serde(rename = ".offset")]
    pub offset: u32,
    #[serde(rename = ".size")]
    pub size: u32,
    #[serde(rename = ".value_kind")]
    kind: String,
}

impl Kernel {
    /// Those that the source declares.
    pub fn arguments(&self) -> impl Iterator<Item = &Argument> {
        self.all_arguments.iter().filter(|argument| !argument.kind.starts_with("hidden_"))
    }

    /// On RDNA a block does, unless it is built with `-mcumode`.
    pub fn spans_two_compute_units(&self) -> bool {
        !matches!(self.processor_mode, Some(Switch::Truth(false) | Switch::Number(0)))
    }
}

impl<'a> CodeObject<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, String> {
        let text = |cause: object::Error| cause.to_string();
        let file = ElfFile64::<Endianness>::parse(bytes).map_err(text)?;
        let bitcode = file.section_by_name(".llvmbc").ok_or("it was not built with HIPIFY_RS_SIMULATE")?;
        let all = metadata(bytes)?;
        if all.iter().any(|metadata| metadata.version < [1, 2]) {
            return Err("its version is below 5; leave out -mcode-object-version".into());
        }
        Ok(Self {
            bitcode: bitcode.data().map_err(text)?,
            kernels: all.into_iter().flat_map(|it| it.kernels).collect(),
        })
    }
}

/// A code object that was linked from several has the metadata of each.
pub fn metadata(bytes: &[u8]) -> Result<Vec<Metadata>, String> {
    let text = |cause: object::Error| cause.to_string();
    let (file, mut all) = (ElfFile64::<Endianness>::parse(bytes).map_err(text)?, Vec::new());
    for section in file.elf_section_table().iter() {
        for note in section.notes(file.endian(), bytes).map_err(text)?.into_iter().flatten() {
            let note = note.map_err(text)?;
            if note.name() == b"AMDGPU" && note.n_type(file.endian()).0 == METADATA_NOTE {
                all.push(
                    rmp_serde::from_slice(note.desc()).map_err(|cause| format!("its metadata is damaged: {cause}"))?,
                );
            }
        }
    }
    Ok(all)
}
