//! The order in which Windows, and Python on Windows, try places.

use std::path::PathBuf;

use super::{Outcome, Place, Process, Via, When, file_name};
use crate::runtime::binary::Cpu;
use crate::runtime::search_path::System;

/// DLLs of every Windows. They are taken on trust, so that a file can be examined on Linux too.
const OF_WINDOWS: &str = "advapi32 bcrypt bcryptprimitives cfgmgr32 combase comctl32 comdlg32 crypt32 d3d11 d3d12 d3d9 \
    dbghelp dwmapi dxgi gdi32 imagehlp imm32 iphlpapi kernel32 kernelbase mpr msvcrt mswsock ncrypt netapi32 ntdll ole32 \
    oleaut32 opengl32 pdh powrprof propsys psapi rpcrt4 sechost secur32 setupapi shell32 shlwapi ucrtbase user32 userenv \
    version winhttp wininet winmm wintrust ws2_32 wsock32";

impl Process<'_> {
    /// Whether Python imports the root. Since 3.8 it then leaves out PATH and the working folder.
    pub fn is_pyd(&self) -> bool {
        file_name(&self.libraries[self.root].place.path).to_lowercase().ends_with(".pyd")
    }

    /// What is in System32 is Windows's or a driver's to complete.
    pub(super) fn is_part_of_windows(&self, index: usize) -> bool {
        self.target.system == System::Windows && self.libraries[index].place.via == Via::System
    }

    pub(super) fn find_dll(&mut self, asker: usize, name: &str, when: When) -> Outcome {
        let lower = name.to_lowercase();
        let stem = lower.strip_suffix(".dll").unwrap_or(&lower);
        if stem.starts_with("api-ms-") || stem.starts_with("ext-ms-") || OF_WINDOWS.split(' ').any(|it| it == stem) {
            return Outcome::Provided("Windows");
        }
        let is_pythons = self.is_pyd() && (stem.starts_with("python3") || stem.starts_with("vcruntime140"));
        let parent = (when == When::Linked).then_some(asker);
        match self.try_places(self.windows_places(asker, name, when), parent) {
            Outcome::Missing(_) if is_pythons => Outcome::Provided("Python"),
            // The Visual C++ runtime is installed into System32, which only Windows can show us.
            Outcome::Missing(_) if self.setting.windows_folder.is_none() && is_visual_cpp(stem) => {
                Outcome::Provided("the Visual C++ runtime")
            }
            outcome => outcome,
        }
    }

    /// Every DLL of one load is searched for in the same places: its own folder never counts, only the first file's.
    pub(super) fn windows_places(&self, asker: usize, name: &str, when: When) -> Vec<Place> {
        let (setting, root) = (self.setting, &self.libraries[self.root]);
        let opened = if when == When::Linked { self.lineage(asker).last().unwrap_or(asker) } else { asker };
        let opened = &self.libraries[opened];
        // A plugin or a delayed import is opened with a plain LoadLibrary, which looks beside the program.
        let plain = matches!(when, When::Delayed | When::Plugin) || opened.for_plugin && when == When::Linked;
        let restricted = self.is_pyd() && !plain;
        let mut folders: Vec<(PathBuf, Via)> = Vec::new();
        if !plain {
            folders.push((opened.folder().into(), Via::Beside));
        }
        if root.binary.is_program {
            folders.push((root.folder().into(), Via::Beside));
        } else if self.is_pyd() {
            folders.extend(setting.python_folder.iter().map(|folder| (folder.clone(), Via::Python)));
        }
        if !plain {
            folders.extend(setting.dll_directories.iter().map(|folder| (folder.clone(), Via::DllDirectory)));
        }
        if let Some(windows) = &setting.windows_folder {
            folders
                .push((windows.join(if self.target.cpu == Cpu::X86 { "SysWOW64" } else { "System32" }), Via::System));
            if !restricted {
                folders.extend([(windows.join("System"), Via::System), (windows.clone(), Via::System)]);
            }
        }
        if !restricted {
            folders.push((".".into(), Via::WorkingFolder));
            folders.extend(setting.path.iter().map(|folder| (folder.clone(), Via::Variable)));
        }
        folders.dedup();
        folders.into_iter().map(|(folder, via)| Place { path: self.disk.ignoring_case(&folder, name), via }).collect()
    }
}

fn is_visual_cpp(stem: &str) -> bool {
    ["vcruntime140", "msvcp140", "vcomp140", "concrt140"].iter().any(|family| stem.starts_with(family))
}
