//! Child processes that do not outlive this one.
#![allow(unsafe_code)]

use std::process::Command;

/// Has the child told to stop if this process ends first, however it ends. Start it from the thread that waits for it.
#[cfg(target_os = "linux")]
pub fn end_with_us(command: &mut Command) -> &mut Command {
    use rustix::process::{Signal, getpid, getppid, set_parent_process_death_signal};
    let parent = getpid();
    let watch_parent = move || {
        set_parent_process_death_signal(Some(Signal::TERM))?;
        if getppid() == Some(parent) { Ok(()) } else { Err(std::io::ErrorKind::Interrupted.into()) }
    };
    // SAFETY: between fork and exec it only makes system calls, and allocates nothing.
    unsafe { std::os::unix::process::CommandExt::pre_exec(command, watch_parent) }
}

#[cfg(not(target_os = "linux"))]
pub fn end_with_us(command: &mut Command) -> &mut Command {
    command
}

/// Ends this process when nobody reads its standard output any more. ninja starts a step in a process group of its own,
/// so nothing else tells it that ninja was killed.
pub fn end_with_our_reader() {
    #[cfg(unix)]
    std::thread::spawn(|| {
        use rustix::event::{PollFd, PollFlags, poll};
        let stdout = std::io::stdout();
        let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
        if rustix::io::retry_on_intr(|| poll(&mut watched, None)).is_ok() && watched[0].revents() == PollFlags::ERR {
            let _ = rustix::process::kill_process(rustix::process::getpid(), rustix::process::Signal::TERM);
        }
    });
}

/// On Windows, all that this process starts is ended if it is killed while this lasts.
pub struct Family(#[cfg(windows)] Option<super::job::Job>);

impl Family {
    #[cfg(windows)]
    pub fn start() -> Self {
        Self(super::job::Job::around_this_process().inspect(|job| job.end_with_us(true)))
    }

    #[cfg(not(windows))]
    pub fn start() -> Self {
        Self()
    }
}

/// A server that a launcher has started may stay.
#[cfg(windows)]
impl Drop for Family {
    fn drop(&mut self) {
        self.0.iter().for_each(|job| job.end_with_us(false));
    }
}
