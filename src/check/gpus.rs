//! What the GPUs that a project builds for have in common.

use crate::diagnostic::{Code, Detail, Finding, Operands};
use crate::error::{Error, Result};

pub struct Gpus {
    /// Empty for any.
    pub names: Vec<String>,
    /// The bytes that a block may have on all of them.
    shared_memory: u64,
    /// Whether any runs wavefronts of 64 lanes.
    wide: bool,
    /// What the matrix cores of all of them take.
    on_cores: Vec<Operands>,
}

impl Gpus {
    /// With no names, the hardest case of each kind, among the GPUs that have matrix cores.
    pub fn named(lists: &[String], source: &str) -> Result<Self> {
        let names = lists.iter().flat_map(|list| list.split([';', ',', ' '])).filter(|name| !name.is_empty());
        let all = names.clone().map(|name| Self::one(name, source)).collect::<Result<Vec<_>>>()?;
        let is_shared = |operands: &Operands| all.iter().all(|gpu| gpu.on_cores.contains(operands));
        Ok(Self {
            names: names.map(str::to_owned).collect(),
            shared_memory: all.iter().map(|gpu| gpu.shared_memory).min().unwrap_or(64 << 10),
            wide: all.is_empty() || all.iter().any(|gpu| gpu.wide),
            on_cores: match all.first() {
                Some(first) => first.on_cores.iter().copied().filter(is_shared).collect(),
                None => vec![Operands::Common],
            },
        })
    }

    fn one(name: &str, source: &str) -> Result<Self> {
        let model = name.split(':').next().unwrap_or(name).strip_prefix("gfx").unwrap_or("");
        if !model.starts_with(|c: char| c.is_ascii_digit()) && name != "amdgcnspirv" {
            let message = format!("`{name}` in {source} is not an AMD GPU architecture");
            return Err(Error::new(message, "name one such as gfx90a, gfx942 or gfx1100"));
        }
        Ok(Self {
            names: Vec::new(),
            shared_memory: if model == "950" { 160 << 10 } else { 64 << 10 },
            wide: !model.starts_with('1'),
            on_cores: match model {
                "90a" | "942" => vec![Operands::Common, Operands::Wide],
                "950" => vec![Operands::Common, Operands::Wide, Operands::Fp8],
                "1200" | "1201" | "12-generic" => vec![Operands::Common, Operands::Fp8],
                _ if model.starts_with("11") => vec![Operands::Common],
                _ => Vec::new(),
            },
        })
    }

    /// Whether a finding, which was made for any GPU, does not hold for these.
    pub fn escape(&self, finding: &Finding) -> bool {
        match (finding.detail, finding.code) {
            (Detail::SharedBytes(bytes), _) => bytes <= self.shared_memory,
            (Detail::SharedWavefront, _) => !self.wide,
            (Detail::PtxMatrices(operands), _) | (Detail::Wmma(operands), Code::SlowEmulation) => {
                self.on_cores.contains(&operands)
            }
            (_, code) => !self.wide && (code.needs_wide_warps() || code == Code::MixedWarps),
        }
    }
}
