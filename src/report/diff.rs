//! Unified diffs over bytes, so that `patch` can apply them whatever the encoding.

use std::io::Write;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline, group_diff_ops};

/// Empty if the texts are the same.
pub fn unified(old_name: &str, new_name: &str, old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    if old == new {
        return out;
    }
    let [old, new] = [old, new].map(|text| text.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    // Past the deadline the diff is longer, and still right.
    let steps =
        capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(Instant::now() + Duration::from_secs(2)));
    let _ = writeln!(out, "--- {}\n+++ {}", label(old_name), label(new_name));
    for hunk in group_diff_ops(steps, 3) {
        let span = |range: fn(&similar::DiffOp) -> std::ops::Range<usize>| {
            let length: usize = hunk.iter().map(|step| range(step).len()).sum();
            let start = hunk.iter().map(range).find(|lines| !lines.is_empty()).map_or(0, |lines| lines.start + 1);
            format!("{start},{length}")
        };
        let _ = writeln!(out, "@@ -{} +{} @@", span(|step| step.old_range()), span(|step| step.new_range()));
        for (tag, from, to) in hunk.iter().map(|step| step.as_tag_tuple()) {
            if tag == DiffTag::Equal {
                write_lines(b' ', &old[from], &mut out);
            } else {
                write_lines(b'-', &old[from], &mut out);
                write_lines(b'+', &new[to], &mut out);
            }
        }
    }
    out
}

fn write_lines(sign: u8, lines: &[&[u8]], out: &mut Vec<u8>) {
    for line in lines {
        out.push(sign);
        out.extend_from_slice(line);
        if !line.ends_with(b"\n") {
            out.extend_from_slice(b"\n\\ No newline at end of file\n");
        }
    }
}

/// As git writes a name that `patch` would otherwise cut short.
fn label(name: &str) -> String {
    if name.contains(['"', '\\', '\n', '\t']) {
        format!("\"{}\"", name.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n").replace('\t', r"\t"))
    } else if name.contains(' ') {
        format!("{name}\t")
    } else {
        name.to_owned()
    }
}
