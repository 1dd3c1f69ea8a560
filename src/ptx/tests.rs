use proptest::prelude::*;

use super::*;
use crate::config::Settings;
use crate::lex::{Source, WordFilter};
use crate::mappings::Tables;
use crate::preprocess::{Arms, Compiler, Known, Macros, Predefined};
use crate::role::Role;
use crate::syntax::{Lookup, Outline};

/// The translation of `source`, and the verdict on each statement.
fn ported(source: &str) -> (String, Vec<Verdict>) {
    let (bytes, mut edits, mut verdicts, mut out) = (source.as_bytes(), Edits::default(), Vec::new(), Vec::new());
    let settings = Settings::default();
    let (predefined, tables) = (Predefined::new(&settings), Tables::load(&settings).unwrap());
    let compiler = Compiler { predefined: &predefined, target: &settings.target, tables: &tables, role: Role::Header };
    let source = Source::new(bytes, &WordFilter::default());
    let (arms, macros) = (Arms::of(&source, Known::new(compiler)), Macros::of(&source));
    let outline = Outline::of(&source, &macros);
    let file = File::new(Lookup { outline: &outline, arms: &arms, headers: &() }, false);
    for token in Tokens::new(bytes, 0..bytes.len()).filter(|token| token.text(bytes) == b"asm") {
        if let Some(port) = edits.is_free(token.range()).then(|| port(&file, token, &mut edits)).flatten() {
            assert!(token.end < port.end && port.end <= bytes.len());
            verdicts.push(port.verdict);
        }
    }
    edits.apply(bytes, &mut out);
    (String::from_utf8(out).unwrap(), verdicts)
}

#[track_caller]
fn exact(source: &str) -> String {
    let (out, verdicts) = ported(source);
    assert!(!verdicts.is_empty() && verdicts.iter().all(|verdict| *verdict == Verdict::Exact), "{verdicts:?}");
    assert_eq!(out.lines().count(), source.lines().count());
    assert_eq!(ported(&out), (out.clone(), Vec::new()));
    out
}

#[track_caller]
fn refused(source: &str) -> String {
    let (out, verdicts) = ported(source);
    assert_eq!(out, source.replace("asm(", "HIPIFY_PTX_UNPORTED("));
    let Verdict::Unported { instruction, why } = &verdicts[0] else { panic!("{verdicts:?}") };
    format!("{instruction}: {why}")
}

#[test]
fn the_template_and_the_expressions_stay_in_place() {
    assert_eq!(
        exact(r#"asm volatile("add.s32 %0, %1, -4;" : "=r"(d[i++]) : "r"(f(a, c ? x : y::z)));"#),
        "do { (void)(\"add.s32 %0, %1, -4;\" ); auto _out0 = hipify_ptx_out(d[i++]) ; \
         hipify_ptx_reg _op1 = hipify_ptx_in(f(a, c ? x : y::z)); HIPIFY_PTX(hipify_ptx_reg _op0; \
         _op0 = hipify_ptx_integer<dot_add, dot_none, dot_none, dot_s32>(_op1, -4ull); _out0 = _op0;) } while (0);"
    );
}

#[test]
fn other_assembly_is_left_alone() {
    for statement in [
        r#"asm("bswap %0" : "=r"(a) : "0"(b))"#,
        r#"asm("mov{l} {%1, %0|%0, %1}; ret" : "=r"(a) : "r"(b))"#,
        r#"asm(".byte 0x0f, 0x31" : "=a"(a), "=d"(b))"#,
        r#"asm(".symver a,b@V1.0")"#,
        r#"asm("vadd.f32 q0, q1, q2; vcvt.f32.s32 q0, q0; add.w r0, r1")"#,
        r#"asm("fence.tso; fence.i; ld.d $a0, $a1, 0; add.4s v0, v1, v2")"#,
        r#"asm("v_pk_add_f16 %0, %1, %2;" : "=v"(a) : "v"(b), "v"(c))"#,
        r#"asm("s_waitcnt vmcnt(" #n ")" ::: "memory")"#,
        r#"void leave(int) asm("exit")"#,
        r#"asm volatile("" ::: "memory")"#,
        r#"asm volatile("" : "+r"(on_the_host))"#,
        r#"asm(PAUSE)"#,
        "asm { mov eax, 1 }",
    ] {
        assert_eq!(ported(statement), (statement.to_owned(), Vec::new()));
    }
}

#[test]
fn an_empty_template_gets_a_register_that_amd_has() {
    assert_eq!(exact(r#"asm("" : "+f"(x));"#), r#"asm("" : HIPIFY_PTX_REGISTER("+", "f")(x));"#);
    assert!(exact(r#"__device__ void f(int x) { asm("" : "+r"(x)); }"#).contains("HIPIFY_PTX_REGISTER"));
}

#[test]
fn what_is_not_ported_is_named() {
    for (statement, report) in [
        (r#"asm("{ .reg .pred p; wgmma.fence.sync.aligned; }")"#, "wgmma.fence.sync.aligned: it drives"),
        (r#"asm("tcgen05.fence::before_thread_sync;")"#, "tcgen05.fence::before_thread_sync: it drives"),
        (r#"asm("bar.red.popc.u32 %0, 1, 64, 1;" : "=r"(n))"#, "bar.red.popc.u32: only a barrier for the whole block"),
        (r#"asm("exit;")"#, "exit: "),
        (r#"asm("add.rz.f64 %0, %0, %0;" : "+d"(x))"#, "add.rz.f64: doubles"),
        (r#"asm("add.new.s32 %0, %0, 1;" : "+r"(x))"#, "add.new.s32: this form"),
        (r#"asm("mul.lo.s32 %0, %0, 1, 2;" : "+r"(x))"#, "mul.lo.s32: this form"),
        (r#"asm("mov.u32 %0, %%pm0;" : "=r"(x))"#, "mov.u32: `%pm0` has"),
        (r#"asm("mov.u32 %0, %1;" : "=r"(x))"#, "mov.u32: `%1` has"),
        (r#"asm("bra ELSEWHERE;")"#, "bra: `ELSEWHERE` has"),
        (r#"asm("mov.u32 %0, 1" : "=r"(x))"#, "mov.u32: it does not end"),
        (r#"asm(".shared .b32 word;")"#, ".shared.b32: only registers"),
        (r#"asm("mov.u32 %0, 1;" : OUTPUTS(x))"#, "mov.u32: an operand"),
        (r#"asm(LOAD " %0, [%1];" : "=r"(x) : "l"(p))"#, "asm: its text depends"),
        ("asm(\"trap;\"\n#else\n);", "trap: its brackets"),
    ] {
        let got = refused(statement);
        assert!(got.starts_with(report), "{got}");
    }
}

#[test]
fn the_worst_instruction_gives_the_verdict() {
    let slow = r#"asm("mov.b32 %0, 1; movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "=r"(x))"#;
    assert_eq!(ported(slow).1, [Verdict::Slow { instruction: "movmatrix.sync.aligned.m8n8.trans.b16".into() }]);
    let differs = slow.replace(", 1;", ", %%smid;");
    assert!(matches!(&ported(&differs).1[0], Verdict::Differs { instruction, .. } if instruction == "%smid"));
}

#[test]
fn an_output_that_may_not_be_written_keeps_its_value() {
    let guarded = r#"asm("{ .reg .pred p; setp.ne.b32 p, %1, 0; @p mov.b32 %0, 1; }" : "=r"(x) : "r"(y));"#;
    assert!(exact(guarded).contains("_op0 = _out0"));
    assert!(!exact(&guarded.replace("@p", "")).contains("_op0 = _out0"));
}

#[test]
fn arms_of_an_if_that_mean_the_same_need_no_choice() {
    let source = "asm(\r\n#if A\r\n\"ld.global.L2::128B.u32 %0, [%1];\" : \"=r\"(x) :\r\n#else\r\n\
                  \"ld.global.u32 %0, [%1];\" : \"=r\"(x) :\r\n#endif\r\n\"l\"(p));";
    assert!(!exact(source).contains("_text"));
    assert_eq!(exact(&source.replace("L2::128B", "cg")).matches("if (_text ==").count(), 2);
    let (out, verdicts) = ported(&source.replace("L2::128B", "new"));
    assert!(out.matches("if (_text ==").count() == 1 && matches!(verdicts[0], Verdict::Unported { .. }));
}

#[test]
fn a_macro_is_ported_for_the_arguments_that_the_file_gives_it() {
    let define = "#define OP(name, x) \\\n asm(#name \".b32 %0, %0;\" \\\n : \"+r\"(x))\n";
    assert_eq!(exact(&format!("{define}OP(not, a); OP(brev, b); OP(not, c);")).matches("if (_text ==").count(), 2);
    assert!(refused(define).contains("its text depends"));
    assert!(exact("#define NAP(n) asm(\"nanosleep.u32 \" #n \";\")").contains("hipify_ptx_constant<(n)>()"));
}

#[test]
fn a_macro_with_parameters_may_spell_part_of_a_template() {
    let statement = "asm(\"ld.global\" HINT(128) \".u32 %0, [%1];\" : \"=r\"(x) : \"l\"(p));";
    let out =
        exact(&format!("#if NEW\n#define HINT(n) \".L2::\" #n \"B\"\n#else\n#define HINT(n)\n#endif\n{statement}"));
    for text in ["ld.global.L2::128B.u32 %0, [%1];", "ld.global.u32 %0, [%1];"] {
        assert!(out.contains(&format!("{:x}", template::hash(text))), "{out}");
    }
    assert!(refused(&format!("#define HINT(n) HINT(n)\n{statement}")).contains("macros"));
}

#[test]
fn macros_of_the_file_may_spell_templates_and_constraints() {
    let out = exact(
        "#define POINTER \"l\"\n#define STEP 8\n#define LOAD(t) asm(\"ld.\" XSTR(t) \" %0, [%1+\" XSTR(STEP) \"];\" \
         : \"=r\"(x) : POINTER(p))\nLOAD(s8);",
    );
    assert!(out.contains("dot_s8>({&_op0}, _op1 + 8ull)"), "{out}");
}

#[test]
fn a_comma_between_operands_may_be_missing() {
    let words = |comma| exact(&format!(r#"asm("st.u32 [%1], %0;" :: "r"(x){comma} "l"(to));"#)).replace(' ', "");
    assert_eq!(words(""), words(","));
}

#[test]
fn operands_may_be_named_or_tied_as_clang_allows() {
    let out = exact(r#"asm("sub.u32 %0, %2, %[step];" : "=r"(x) : [step] "r"(y), "0"(z));"#);
    assert!(out.contains("_op0 = _op2;") && out.contains("(_op0, _op1)"), "{out}");
}

#[test]
fn registers_whose_names_differ_only_in_punctuation_are_apart() {
    let out = exact(r#"asm("{ .reg .v2 .b32 a; .reg .b32 ax, a_x; xor.b32 a.x, ax, a_x; }");"#);
    assert!(out.contains("_ax_1 = hipify_ptx_logic<dot_xor>(_ax_2, _ax_3)"), "{out}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damaged_statements_keep_their_lines(cuts in prop::collection::vec((0..400usize, 0..6usize, 0..24usize), 0..5)) {
        const BITS: [&str; 24] = [
            "", "\"", "(", ")", "{", "}", "#", "\\", "%", ";", ":", ",", "é", "R\"(", "/*", "//", "'", ".", "[", "@", "0f",
            "\n#if A\n", "\n#else\n", "asm(",
        ];
        let mut source: Vec<char> = "#define T \".u32\"\n#define M(c, n) asm(\"add\" T \" %0, %0, \" #n \";\" : c(x))\nM(\"+r\", 1); \
            asm(\"{ .reg .pred p, q<2>; L: setp.lt.f32 p|q1, %1, -1.5e+1; @!p bra L;\"\n#if B\n\
            \"ld.v2.b32 {%0, _}, [%[a]+4];\"\n#endif\n \"}\" : \"=r\"(x) : \"f\"(y), [a] \"l\"(z) : \"memory\"); asm(\"\" : \"+f\"(y));"
            .chars()
            .collect();
        for (at, length, bit) in cuts {
            let at = at % source.len();
            source.splice(at..source.len().min(at + length), BITS[bit].chars());
        }
        let source: String = source.into_iter().collect();
        prop_assert_eq!(ported(&source).0.matches('\n').count(), source.matches('\n').count());
    }
}
