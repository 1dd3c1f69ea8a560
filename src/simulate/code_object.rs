//! What a code object that was built for simulation holds besides its machine code.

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
struct Metadata {
    #[serde(rename = "amdhsa.kernels")]
    kernels: Vec<Kernel>,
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
}

impl<'a> CodeObject<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, String> {
        let text = |cause: object::Error| cause.to_string();
        let file = ElfFile64::<Endianness>::parse(bytes).map_err(text)?;
        let bitcode = file.section_by_name(".llvmbc").ok_or("it was not built with HIPIFY_RS_SIMULATE")?;
        let mut kernels = Vec::new();
        for section in file.elf_section_table().iter() {
            for note in section.notes(file.endian(), bytes).map_err(text)?.into_iter().flatten() {
                let note = note.map_err(text)?;
                if note.name() != b"AMDGPU" || note.n_type(file.endian()).0 != METADATA_NOTE {
                    continue;
                }
                let metadata: Metadata = rmp_serde::from_slice(note.desc()).map_err(|cause| cause.to_string())?;
                if metadata.version < [1, 2] {
                    return Err("its version is below 5; leave out -mcode-object-version".into());
                }
                kernels.extend(metadata.kernels);
            }
        }
        Ok(Self { bitcode: bitcode.data().map_err(text)?, kernels })
    }
}
