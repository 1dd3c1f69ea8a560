//! The compiler's flags under which CUDA code means what it means to nvcc.

/// The response file in OUT that holds them.
pub const FILE: &str = "hipify.flags";

/// For compiles of CUDA files. C++ leaves all this undefined, nvcc does the obvious thing, and real code relies on it.
pub const COMPILE: [&str; 10] = [
    // Memory that is written as one type and read as another.
    "-fno-strict-aliasing",
    // A function that ends without its `return`.
    "-fno-strict-return",
    // A variable that only one lane has set, passed to a function that broadcasts it.
    // As two words, it would keep sccache from caching.
    "-Xclang=-no-enable-noundef-analysis",
    // A float that is too large for the integer that it is cast to.
    "-Xarch_device",
    "-fno-strict-float-cast-overflow",
    // nvcc does not optimize host code unless it is asked to, so sums there wrap. ccache refuses `-Xarch_host` here.
    "-fwrapv",
    "-Xarch_device",
    "-fno-wrapv",
    "-Xarch_device",
    KEEP_BRANCHES,
];

/// Where clang refuses what nvcc takes, and both mean the same by it.
pub const LENIENT: [&str; 9] = [
    "-Wno-error=c++11-narrowing",
    "-Wno-error=register",
    "-Wno-error=reserved-user-defined-literal",
    "-Wno-error=missing-template-arg-list-after-template-kw",
    "-Wno-error=invalid-specialization",
    "-Wno-error=enum-constexpr-conversion",
    // `a < b < c`
    "-Wno-error=parentheses",
    // `operator"" _x`
    "-Wno-deprecated-literal-operator",
    // No release of clang knows them all.
    "-Wno-unknown-warning-option",
];

/// For a link that optimizes relocatable device code.
pub const LINK: [&str; 2] = ["-Xoffload-linker", KEEP_BRANCHES];

/// Stops clang from joining two branches on one condition into one path, which keeps lanes from meeting between them.
const KEEP_BRANCHES: &str = "-mllvm=-simplifycfg-max-small-block-size=-1";

/// One file serves compiles and links, so neither may warn of what only the other uses.
pub fn text() -> String {
    let all =
        [&["--start-no-unused-arguments"][..], &COMPILE, &LENIENT, &LINK, &["--end-no-unused-arguments"]].concat();
    all.iter()
        .flat_map(|flag| [*flag, if flag.starts_with("-X") && !flag.contains('=') { " " } else { "\n" }])
        .collect()
}
