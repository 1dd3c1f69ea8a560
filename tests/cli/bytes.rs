//! Files as people save them, and files that nobody should have saved.

use crate::support::Sandbox;

fn translation(bytes: &[u8]) -> Vec<u8> {
    let sandbox = Sandbox::new(&[]);
    sandbox.write("src/k.h", bytes);
    sandbox.mirror(&[]).ok();
    std::fs::read(sandbox.path("out/k.h")).unwrap()
}

#[test]
fn untouched_bytes_stay_identical() {
    // In GBK the second byte of a character may be a backslash.
    let around: [(&[u8], &[u8]); 4] = [
        (b"\xef\xbb\xbf", b"\r\n\r\n"),
        (b"// gr\xf6\xdfe\n", b" // \xff"),
        (b"/* \xd5\x5c*/", b""),
        (b"\x0c\t", b"\n\x1a"),
    ];
    for (head, tail) in around {
        assert_eq!(translation(&[head, b"cudaEvent_t e;", tail].concat()), [head, b"hipEvent_t e;", tail].concat());
    }
}

#[test]
fn utf16_becomes_utf8() {
    let wide: Vec<u8> = "\u{feff}cudaEvent_t é;\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(translation(&wide), "hipEvent_t é;\r\n".as_bytes());
}

#[test]
fn lines_that_end_in_cr_alone_are_lines() {
    assert_eq!(translation(b"// a\r#pragma once\rcudaEvent_t e;\r"), b"// a\n#pragma once\nhipEvent_t e;\n");
}

#[test]
fn added_lines_go_after_the_mark_and_end_as_the_others_do() {
    let expected = "\u{feff}#include \"_hipify/warp_size.h\"\r\n#line 1 \"../src/k.h\"\r\nint w = hipify_warpSize;\r\n";
    assert_eq!(String::from_utf8(translation("\u{feff}int w = warpSize;\r\n".as_bytes())).unwrap(), expected);
}

#[test]
fn comments_strings_and_prose_hide_nothing_and_do_not_change() {
    let skipped = [
        "// cudaFree \\\n cudaFree\n",
        "/* cudaFree */ \"cudaFree\\\" cudaFree\" '\"'",
        "R\"x(cudaFree )\" \n cudaFree)x\"",
        "int n = 1'000;",
        "#if 0\nit isn't so\n#endif\n",
        "#error don't call cudaFree\n",
        "my_cudaFree cudaFree2 écudaFree",
    ];
    for text in skipped {
        assert_eq!(
            translation(format!("{text} cudaFree('a');").as_bytes()),
            format!("{text} hipFree('a');").as_bytes()
        );
    }
}

#[test]
fn a_name_may_be_spliced() {
    assert_eq!(translation(b"cuda\\\nFree(p);"), b"hipFree \\\n(p);");
}

#[test]
fn broken_text_is_a_warning() {
    let sandbox = Sandbox::new(&[("src/a.h", "cudaFree(p);\n/* cudaFree"), ("src/b.h", "\x7fELF\0\0\0\x01")]);
    sandbox.mirror(&[]).ok().says("a.h:2:1: warning[malformed-source]").says("binary data");
    assert_eq!(sandbox.read("out/a.h"), "hipFree(p);\n/* cudaFree");
}

/// Each would take hours if some rule were quadratic.
#[test]
fn deep_and_repetitive_text_is_translated() {
    let shapes = [
        ("(", ")"),
        ("a.warpSize(", ")"),
        ("k<< <", ""),
        ("#if __CUDA_ARCH__\n", "#endif\n"),
        ("#if 0\n#elif defined(USE_ROCM)\n", ""),
        ("asm(", ")"),
        ("{ float atomicMax(", "}"),
        ("#define A(x) cuda##x\n", ""),
        ("' \" ", ""),
        ("namespace cuda { int x = cuda::ceil_div(1, 2);", "}"),
        ("const int N = N + 1; __shared__ int s[N];", ""),
        ("while (atomicExch(p, 1)) ", ""),
        ("if (a) __syncwarp(); else ", ""),
        ("if (a) half2 h; else h = {};", ""),
        ("template <int N> struct S { T t = t.f<N>();", "};"),
    ];
    let sandbox = Sandbox::new(&[]);
    for (index, (open, close)) in shapes.iter().enumerate() {
        let times = if index == 0 { 100_000 } else { 10_000 };
        sandbox
            .write(&format!("src/{index}.h"), format!("{}{}\ncudaFree(p);", open.repeat(times), close.repeat(times)));
    }
    sandbox.mirror(&["-q"]).ok();
    assert!((0..shapes.len()).all(|index| sandbox.read(&format!("out/{index}.h")).ends_with("\nhipFree(p);")));
}

#[test]
fn a_place_beyond_the_budget_is_reported_and_the_rest_is_ported() {
    let code = "while (more()) if (ready()) __syncthreads();";
    let text = format!("void f() {}{code}{}\nvoid g() {{ {code} }}\n", "{".repeat(100), "}".repeat(100));
    let sandbox = Sandbox::new(&[("src/k.h", &text)]);
    sandbox.mirror(&[]).ok().says("k.h:1:138: warning[undecided]").says("too deeply nested");
    assert!(sandbox.read("out/k.h").ends_with("while (more()) HIPIFY_EACH_IN_STEP  if (ready()) __syncthreads(); }\n"));
}

#[test]
fn a_line_of_50_mb_is_translated() {
    let text = format!("char s[] = \"{}\"; cudaFree(p);", "x".repeat(50_000_000));
    assert!(translation(text.as_bytes()).ends_with(b"xx\"; hipFree(p);"));
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let sandbox = Sandbox::new(&[("src/big.cu", "")]);
    std::fs::File::options().write(true).open(sandbox.path("src/big.cu")).unwrap().set_len(257 << 20).unwrap();
    sandbox.mirror(&[]).exits(2).says("big.cu is larger than the limit of 256 MiB");
}

#[cfg(unix)]
#[test]
fn a_fifo_is_skipped_without_a_wait() {
    let sandbox = Sandbox::new(&[("src/k.cu", "#include \"pipe.h\"\n")]);
    assert!(std::process::Command::new("mkfifo").arg(sandbox.path("src/pipe.h")).status().unwrap().success());
    sandbox.mirror(&[]).ok().says("not a regular file");
    sandbox.run(&["src/pipe.h"]).exits(2).says("not a regular file");
    sandbox.run(&["src/pipe.h", "-o", "out"]).exits(2).says("pipe.h");
}

/// Permissions do not stop root, but nobody can read this file from its start.
#[cfg(target_os = "linux")]
#[test]
fn an_unreadable_file_is_an_error_and_its_old_translation_stays() {
    let sandbox = Sandbox::new(&[("src/k.h", "int a;")]);
    sandbox.mirror(&[]).ok();
    std::fs::remove_file(sandbox.path("src/k.h")).unwrap();
    sandbox.link("src/k.h", "/proc/self/mem");
    sandbox.mirror(&[]).exits(2).says("cannot read").says("k.h");
    assert_eq!(sandbox.read("out/k.h"), "int a;");
}
