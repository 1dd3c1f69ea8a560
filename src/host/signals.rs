//! A last deed when the user or the system ends this process.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

static IS_ENDING: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Call it before exiting. A child that got the same signal may have failed first, and that is not how this ends.
pub fn await_ending() {
    while IS_ENDING.load(Ordering::SeqCst) {
        std::thread::park();
    }
}

/// The process still ends by that signal, so that a shell or make stops too.
#[cfg(unix)]
pub(super) fn before_ending(deed: fn()) {
    use nix::libc;
    // What `nohup` or a shell has this process ignore stays ignored.
    let is_ignored = |signal: &i32| {
        // SAFETY: with no new action this only fills `old`, for which all zeros are a valid value.
        unsafe {
            let mut old: libc::sigaction = std::mem::zeroed();
            libc::sigaction(*signal, std::ptr::null(), &raw mut old) == 0 && old.sa_sigaction == libc::SIG_IGN
        }
    };
    let endings: Vec<_> =
        [libc::SIGINT, libc::SIGTERM, libc::SIGHUP].into_iter().filter(|it| !is_ignored(it)).collect();
    let Ok(mut signals) = signal_hook::iterator::Signals::new(&endings) else { return };
    endings.into_iter().for_each(|signal| drop(signal_hook::flag::register(signal, IS_ENDING.clone())));
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            deed();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

#[cfg(windows)]
static IS_LEFT_TO_CHILD: AtomicBool = AtomicBool::new(false);

#[cfg(windows)]
pub(super) fn before_ending(deed: fn()) {
    const STATUS_CONTROL_C_EXIT: i32 = 0xC000_013Au32 as i32;
    let _ = ctrlc::set_handler(move || {
        if !IS_LEFT_TO_CHILD.load(Ordering::SeqCst) {
            IS_ENDING.store(true, Ordering::SeqCst);
            deed();
            std::process::exit(STATUS_CONTROL_C_EXIT);
        }
    });
}

/// The console sends Ctrl-C to a child too. From now on that decides what it means.
#[cfg(windows)]
pub fn leave_interrupts_to_child() {
    IS_LEFT_TO_CHILD.store(true, Ordering::SeqCst);
    before_ending(|| ());
}
