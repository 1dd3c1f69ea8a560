//! A last deed when the user or the system ends this process.
#![allow(unsafe_code)]

/// The process still ends by that signal, so that a shell or make stops too.
#[cfg(unix)]
pub fn before_ending(deed: fn()) {
    use nix::libc;
    // What `nohup` or a shell has this process ignore stays ignored.
    let is_ignored = |signal: &i32| {
        // SAFETY: with no new action this only fills `old`, for which all zeros are a valid value.
        unsafe {
            let mut old: libc::sigaction = std::mem::zeroed();
            libc::sigaction(*signal, std::ptr::null(), &raw mut old) == 0 && old.sa_sigaction == libc::SIG_IGN
        }
    };
    let endings = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP].into_iter().filter(|signal| !is_ignored(signal));
    let Ok(mut signals) = signal_hook::iterator::Signals::new(endings) else { return };
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            deed();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

#[cfg(windows)]
pub fn before_ending(deed: fn()) {
    const STATUS_CONTROL_C_EXIT: i32 = 0xC000_013Au32 as i32;
    let _ = ctrlc::set_handler(move || {
        deed();
        std::process::exit(STATUS_CONTROL_C_EXIT);
    });
}
