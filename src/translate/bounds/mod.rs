//! What it takes to infer a kernel's launch bound. A bound below any launch makes that launch fail.
//!
//! One file cannot see all of a kernel's launches, because other files of its unit may name the kernel too. So the
//! rule marks a kernel on conditions, and each unit that meets them turns the mark on.

mod constants;
mod kernel;
mod launches;
mod vocabulary;

pub use kernel::Kernel;
pub use launches::{Launches, Site};
pub use vocabulary::{Key, vocabulary};

/// A kernel that its file has marked.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub name: String,
    pub conditions: Vec<Condition>,
}

/// What must be true of a unit's files.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Condition {
    /// No more than so many have this key.
    AtMost(Key, usize),
    /// Only one has this word, and only where it is spelled out.
    OnlyHere(Vec<u8>),
}

/// Telling whether `##` could build a name takes the square of its length.
const LONGEST_NAME: usize = 128;

/// With these, a program can launch a kernel that it has not named, or with other sizes.
const GRAPH_READERS: [&str; 4] = [
    "cudaGraphKernelNodeGetParams",
    "cuGraphKernelNodeGetParams",
    "hipGraphKernelNodeGetParams",
    "cudaGraphNodeGetParams",
];

/// Whether anything can be inferred in a unit. `count` gives how many of its files have a key.
pub fn is_closed(count: &impl Fn(Key) -> usize) -> bool {
    count(Key::HIDDEN_CODE) == 0 && GRAPH_READERS.iter().all(|name| count(Key::word(name.as_bytes())) == 0)
}

impl Candidate {
    pub fn holds(&self, count: &impl Fn(Key) -> usize) -> bool {
        let is_only_here = |name: &[u8]| count(Key::word(name)) == 1 && !may_be_pasted(name, count);
        is_only_here(self.name.as_bytes())
            && self.conditions.iter().all(|condition| match condition {
                Condition::AtMost(key, most) => count(*key) <= *most,
                Condition::OnlyHere(name) => is_only_here(name),
            })
    }
}

/// Whether `##` could build the name from the unit's words. A system header's macro is taken to join only two.
fn may_be_pasted(name: &[u8], count: &impl Fn(Key) -> usize) -> bool {
    let is_piece = |piece: &[u8]| piece.iter().all(u8::is_ascii_digit) || count(Key::word(piece)) > 0;
    if name.len() > LONGEST_NAME {
        return true;
    }
    if count(Key::PASTE) == 0 {
        return (1..name.len()).any(|at| is_piece(&name[..at]) && is_piece(&name[at..]));
    }
    // The lengths of the name's starts that pieces can make.
    let mut ends = Vec::new();
    for end in 1..=name.len() {
        let is_one = end < name.len() && is_piece(&name[..end]);
        if is_one || ends.iter().any(|&start| is_piece(&name[start..end])) {
            ends.push(end);
        }
    }
    ends.last() == Some(&name.len())
}
