//! What each step cost when it last ran. Steps append lines to one file, and the last line of each holds.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::plan::layout::STATE;

const VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    pub output: String,
    /// Bytes. Unknown behind a launcher, which may have done no compile, or done it in another process.
    pub peak: Option<u64>,
    pub milliseconds: u64,
    pub out_of_memory: bool,
}

impl Record {
    pub fn new(output: &str, peak: Option<u64>, milliseconds: u64, out_of_memory: bool) -> Self {
        Self { version: VERSION, output: output.to_owned(), peak, milliseconds, out_of_memory }
    }
}

/// A lost or damaged history only costs a cautious build, so nothing here fails.
pub struct History(PathBuf);

impl History {
    pub fn of(out: &Path) -> Self {
        Self(out.join(STATE).join("costs.jsonl"))
    }

    pub fn append(&self, record: &Record) {
        let file = OpenOptions::new().create(true).append(true).open(&self.0);
        let _ = file.and_then(|mut file| file.write_all(line(record).as_bytes()));
    }

    pub fn modified(&self) -> Option<std::time::SystemTime> {
        self.0.metadata().and_then(|metadata| metadata.modified()).ok()
    }

    /// Where the next record will start.
    pub fn end(&self) -> usize {
        self.0.metadata().map_or(0, |metadata| metadata.len() as usize)
    }

    pub fn since(&self, offset: usize) -> Vec<Record> {
        let bytes = fs::read(&self.0).unwrap_or_default();
        let lines = bytes.get(offset..).unwrap_or_default().split(|&byte| byte == b'\n');
        lines
            .filter_map(|line| serde_json::from_slice::<Record>(line).ok())
            .filter(|it| it.version == VERSION)
            .collect()
    }

    /// The last measurement of each output. It also keeps the file from growing without end.
    pub fn latest(&self) -> FxHashMap<String, Record> {
        let all = self.since(0);
        let lines = all.len();
        let measured = all.into_iter().filter(|record| record.peak.is_some());
        let latest: FxHashMap<_, _> = measured.map(|record| (record.output.clone(), record)).collect();
        if lines > 2 * latest.len() + 100 {
            let _ = fs::write(&self.0, latest.values().map(line).collect::<String>());
        }
        latest
    }
}

fn line(record: &Record) -> String {
    serde_json::to_string(record).unwrap_or_default() + "\n"
}
