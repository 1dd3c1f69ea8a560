//! Writes a toolkit. Its text is owned as a translation's is, so only what differs is touched, and nothing of the user's.

use std::fs;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::{FORMAT, RECORD, Record, Toolkit, Versioned, headers, libraries};
use crate::error::{Error, IoContext, Result};
use crate::host;
use crate::output::{Inputs, Lock, Manifest, Output, PRIVATE, Stamp, Watched, records_in};
use crate::paths::Canonical;
use crate::toolchain::{Rocm, entries};

impl Record {
    fn json(&self) -> Result<String> {
        let text = serde_json::to_string_pretty(&Versioned { format: FORMAT, rest: self });
        text.map(|text| text + "\n").map_err(|cause| Error::new(format!("in {RECORD}, {cause}"), "rename that folder"))
    }
}

impl Toolkit {
    /// Each record has a folder of its own, so a build that was configured with it stays as it is.
    pub fn cached(record: Record, rocm: &Rocm, simulator: Option<&Path>) -> Result<Self> {
        let folder = host::cache_folder()?.join(format!("toolkit-{:016x}", xxh3_64(record.json()?.as_bytes())));
        Self::write(&folder, record, rocm, simulator, true)
    }

    /// `simulator` is the folder of its libraries.
    pub fn write(folder: &Path, record: Record, rocm: &Rocm, simulator: Option<&Path>, force: bool) -> Result<Self> {
        // A killed run leaves a journal, and perhaps no record.
        let [_, journal] = records_in(folder);
        let is_begun = entries(folder, |name| name != PRIVATE).is_empty() || journal.exists();
        if !is_begun && !folder.join(RECORD).is_file() && !force {
            let message = format!("{} is not empty, and is no toolkit of hipify-rs", folder.display());
            return Err(Error::new(message, "name a new folder"));
        }
        fs::create_dir_all(folder).context("create", folder)?;
        let toolkit = Self { root: Canonical::existing(folder).context("read", folder)?, record };
        let program = std::env::current_exe().context("find", "hipify-rs itself")?;
        let (json, lock) = (toolkit.record.json()?, Lock::take(&toolkit.root)?);
        let fingerprint =
            xxh3_64(format!("{json} {} {:?} {simulator:?}", toolkit.root, host::identity(&program)).as_bytes());
        let earlier = match Self::at(folder) {
            Err(_) if force => None,
            earlier => earlier?,
        };
        if !force {
            toolkit.refuse_users_programs()?;
        }
        if Output::recall::<()>(&lock, fingerprint).is_none() {
            toolkit.write_text(Output::begin(&lock, force)?, &json, fingerprint, rocm, simulator)?;
        }
        toolkit.place_programs(&program, &json, earlier.as_ref())?;
        #[cfg(unix)]
        toolkit.link_target_folder()?;
        Ok(toolkit)
    }

    fn write_text(
        &self,
        mut output: Output,
        json: &str,
        fingerprint: u64,
        rocm: &Rocm,
        simulator: Option<&Path>,
    ) -> Result<()> {
        let (mut watched, mut manifest) = (Watched::default(), Manifest::default());
        for folder in rocm.includes().into_iter().chain([rocm.lib()]) {
            watched.input(&folder, Stamp::at(&folder));
        }
        let version = self.record.cuda_version;
        let mut files = vec![
            (RECORD.to_owned(), json.into()),
            self.meson_file(),
            ("README.txt".into(), self.readme().into()),
            ("version.txt".into(), format!("CUDA Version {version}.0\n{}\n", headers::WHAT).into()),
            (
                "nvvm/libdevice/README.txt".into(),
                "CMake looks for this folder. ROCm has the device libraries.\n".into(),
            ),
        ];
        files.extend(headers::all(&self.record, rocm)?.into_iter().map(|(name, text)| (name, text.into_bytes())));
        files.extend(libraries::all(self, rocm, simulator)?);
        for (name, bytes) in files {
            let written = output.write(&name, &bytes)?;
            output.watch(&name, &written, &mut watched);
            manifest.support.insert(name, format!("{:016x}", written.hash));
        }
        output.publish(&mut manifest, &Inputs::default())?;
        output.remove_stale(&mut manifest, &Inputs::default());
        output.commit(&manifest, &mut watched)?;
        output.remember(fingerprint, watched, &());
        Ok(())
    }

    fn readme(&self) -> String {
        format!(
            "{}\n\nIt answers as CUDA {} and sm_{}, and builds for {} with the ROCm in {}.\n\
             Put its bin folder first in PATH, or name it where a build asks for the CUDA toolkit.\n",
            headers::WHAT,
            self.record.cuda_version,
            self.record.cuda_arch,
            self.target(),
            self.record.rocm_path.display()
        )
    }

    /// Meson and the `cc` crate look for the headers and libraries there.
    #[cfg(unix)]
    fn link_target_folder(&self) -> Result<()> {
        let folder = self.join(&format!("targets/{}-linux", std::env::consts::ARCH));
        fs::create_dir_all(&folder).context("create", &folder)?;
        for (name, target) in [("include", "../../include"), ("lib", "../../lib64")] {
            if !folder.join(name).is_symlink() {
                std::os::unix::fs::symlink(target, folder.join(name)).context("create", folder.join(name))?;
            }
        }
        Ok(())
    }
}
