//! A bar on the terminal, once the work has taken long enough to want one.

use std::io::IsTerminal;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub struct Progress {
    due: Option<Instant>,
    done: AtomicU64,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    pub fn new(quiet: bool) -> Self {
        let due = (!quiet && std::io::stderr().is_terminal()).then(|| Instant::now() + Duration::from_millis(400));
        Self { due, done: AtomicU64::new(0), bar: OnceLock::new() }
    }

    pub fn advance(&self, total: usize) {
        let Some(due) = self.due else { return };
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        if Instant::now() >= due {
            let style = || {
                ProgressStyle::with_template("translating {wide_bar} {pos}/{len}")
                    .unwrap_or_else(|_| ProgressStyle::default_bar())
            };
            let bar =
                self.bar.get_or_init(|| ProgressBar::new(0).with_style(style()).with_finish(ProgressFinish::AndClear));
            bar.set_length(total as u64);
            bar.set_position(done);
        }
    }
}
