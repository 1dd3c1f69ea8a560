//! In each text, `@` marks the place that is asked about.

use std::ops::ControlFlow;

use super::*;
use crate::config::Settings;
use crate::lex::{Source, Token, WordFilter, word_end};
use crate::mappings::Tables;
use crate::preprocess::{Arms, Compiler, Known, Macros, Predefined};
use crate::role::Role;

impl Headers for Summary {
    fn visit(&self, _: &[u8], visitor: &mut dyn FnMut(&Summary) -> ControlFlow<()>) {
        _ = visitor(self);
    }
}

fn with_lookup<T>(text: &str, headers: &dyn Headers, work: impl FnOnce(Lookup) -> T) -> T {
    let settings = Settings::default();
    let (predefined, tables) = (Predefined::new(&settings), Tables::load(&settings).unwrap());
    let compiler = Compiler { predefined: &predefined, target: &settings.target, tables: &tables, role: Role::Cuda };
    let source = Source::new(text.as_bytes(), &WordFilter::default());
    let (arms, macros) = (Arms::of(&source, Known::new(compiler)), Macros::of(&source));
    work(Lookup { outline: &Outline::of(&source, &macros), arms: &arms, headers })
}

fn ask_with<T>(header: &str, marked: &str, question: impl FnOnce(Lookup, Token) -> T) -> T {
    let summary = with_lookup(header, &(), |lookup| Summary::of(lookup.outline, lookup.arms));
    let (text, at) = (marked.replace('@', ""), marked.find('@').unwrap());
    with_lookup(&text, &summary, |lookup| question(lookup, Token::word(at..word_end(text.as_bytes(), at))))
}

fn ask<T>(marked: &str, question: impl FnOnce(Lookup, Token) -> T) -> T {
    ask_with("", marked, question)
}

fn value(lookup: Lookup, word: Token) -> Option<i64> {
    lookup.value(expression::operand_start(lookup.source(), word)?.start..word.end)
}

#[test]
fn a_declaration_is_known_by_its_shape() {
    let cases = [
        ("T* @x;", Entity::Variable, "T"),
        ("void f() { T* @x = g(); }", Entity::Variable, "T"),
        ("void f() { const a::B<int, 2> &y = z, @x(1); }", Entity::Variable, "a::B"),
        ("__shared__ __align__(16) unsigned int @x[4][N];", Entity::Variable, "int"),
        ("template <> constexpr int @x<T> = 1;", Entity::Variable, "int"),
        ("void (*@x)(int);", Entity::Variable, "void"),
        ("struct S { int y; } @x;", Entity::Variable, "S"),
        ("void f() { for (int @x = 0; x < 2; ++x) {} }", Entity::Variable, "int"),
        ("auto @f(int x) -> Pair<int> { return {}; }", Entity::Function, "auto"),
        ("template <int N> __global__ void __launch_bounds__(N) @k(float* p) {}", Entity::Function, "void"),
        ("EXPORT Result @f(int x) NOTHROW;", Entity::Function, "Result"),
        ("#define MAKE(T) T @f(T x) { return x; }", Entity::Function, "T"),
        ("void f(int y, const T* __restrict__ @x = nullptr);", Entity::Parameter, "T"),
        ("typedef float4 @X;", Entity::Alias, "float4"),
        ("using @X = const half2*;", Entity::Alias, "half2"),
        ("enum E { A, @B = 2 };", Entity::Enumerator, ""),
    ];
    for (text, entity, type_name) in cases {
        let found = ask(text, |lookup, word| lookup.outline.declared_by(word).unwrap().map(|it| lookup.binding(it)));
        assert_eq!(found.map(|it| (it.entity, it.type_name)), Some((entity, type_name.into())), "{text}");
    }
}

#[test]
fn a_use_declares_nothing() {
    for code in ["return a * @x;", "y = a * @x;", "g(a, @x);", "ok && @x(1);", "if (a & @x) {}", "int v[] = {a * @x};"]
    {
        let text = format!("void f() {{ {code} }}");
        assert!(ask(&text, |lookup, word| lookup.outline.declared_by(word).unwrap().is_none()), "{code}");
    }
}

#[test]
fn a_name_means_its_nearest_visible_declaration() {
    let cases = [
        ("const int N = 1; void f() { const int N = 2; } int x = @N;", Some(1)),
        ("const int N = 1; void f() { const int N = 2; { g(@N); } }", Some(2)),
        ("const int N = 1; void f() { g(@N); const int N = 2; }", Some(1)),
        ("const int N = 1; namespace a { const int N = 2; } namespace a { int x = @N; }", Some(2)),
        ("const int N = 1; void f() { const int N = 2; g(::@N); }", Some(1)),
        ("namespace a { const int N = 2; } int x = @N;", None),
        ("namespace a { const int N = 2; } using namespace a; int x = @N;", Some(2)),
        ("struct S { int f() { return @N; } static constexpr int N = 3; };", Some(3)),
        ("struct S { enum { N = 3 }; int f(); }; int S::f() { return @N; }", Some(3)),
        ("const int N = 1; void f(int N) { g(@N); }", None),
        ("const int N = 1; template <int N> void f() { g(@N); }", None),
        ("const int N = 1; auto f = [](int N) { return @N; };", None),
        ("#define M (2 + 1)\nconst int N = M << sizeof(short); int x = @N;", Some(12)),
        ("#ifdef WIDE\nconst int N = 1;\n#else\nconst int N = 2;\n#endif\nint x = @N;", None),
        ("#ifdef WIDE\nconst int N = 1;\n#else\nconst int N = 2;\nint x = @N;\n#endif", Some(2)),
        ("#ifndef N\n#define N 1\n#endif\nint x = @N;", None),
        ("void f() { int n = 4; g(@n); }", Some(4)),
        ("void f() { int n = 4; n *= 2; g(@n); }", None),
        ("const int N = 1;\n#define USE g(@N)", Some(1)),
        ("const int N = 1;\n#define USE g(@N)\nvoid f(int N) { USE; }", None),
    ];
    for (text, expected) in cases {
        assert_eq!(ask(text, value), expected, "{text}");
    }
}

#[test]
fn a_header_s_summary_has_its_constants_aliases_and_attributes() {
    let header = "#define HD __host__ __device__\nnamespace a { const int M = 3, N = M * 2; }\n\
                  typedef half2 Pair; HD int f(int x); void g() { const int L = 1; }";
    assert_eq!(ask_with(header, "namespace a { int x = @N; }", value), Some(6));
    assert_eq!(ask_with(header, "int x = @L;", value), None);
    let spelled = |lookup: Lookup, word| lookup.type_of(&lookup.operand(word)?, &|_| false).map(|it| it.type_name);
    assert_eq!(ask_with(header, "using P = Pair; void h(P* p) { *@p = {}; }", spelled), Ok(b"half2".into()));
    let space = |lookup: Lookup, word: Token| lookup.space_at(word.start);
    assert_eq!(ask_with(header, "int f(int x) { return @x; }", space), Ok(Space::Device));
}

#[test]
fn code_has_the_space_of_its_function() {
    let cases = [
        ("void f() { @x; }", Ok(Space::Host)),
        ("__global__ void k() { auto f = [&](int y) { @x; }; }", Ok(Space::Device)),
        ("void f() { each([=] __device__ (int y) { @x; }); }", Ok(Space::Device)),
        ("struct S { __device__ S() : a{1}, b(2) { @x; } };", Ok(Space::Device)),
        ("#ifdef A\n__device__ void f(int a)\n#else\n__device__ void f()\n#endif\n{ @x; }", Ok(Space::Device)),
        ("#define both __host__ __device__\nboth a::R<B> f() { @x; }", Ok(Space::Device)),
        ("ELSEWHERE void f() { @x; }", Err(Unknown::Undeclared)),
        ("__attribute__((device)) void f() { @x; }", Ok(Space::Device)),
        ("#define kernel(n) __global__ void n()\nkernel(k) { @x; }", Ok(Space::Device)),
        ("void f() { each(LAMBDA(int y) { @x; }); }", Err(Unknown::InMacro)),
        ("__global__ void k() { FOR(i) { @x; } }", Ok(Space::Device)),
        ("#define STEP @x;", Err(Unknown::InMacro)),
    ];
    for (text, expected) in cases {
        assert_eq!(ask(text, |lookup, word| lookup.space_at(word.start)), expected, "{text}");
    }
}

#[test]
fn arms_that_split_brackets_hide_no_later_function() {
    let text = "void f() {\n#ifdef A\nif (a) {\n#else\nif (b) {\n#endif\n}\n}\nvoid g() { @x; }";
    let name = ask(text, |lookup, word| {
        lookup.outline.function_at(word.start).unwrap().map(|it| lookup.source().string(it.name))
    });
    assert_eq!(name.as_deref(), Some("g"));
}

#[test]
fn a_statement_holds_those_that_it_governs() {
    let cases = [
        ("a(); @for (;;) if (b) c(); else d(); e();", "for (;;) if (b) c(); else d();"),
        ("a(); @do { b(); } while (c); e();", "do { b(); } while (c);"),
        ("if (a) b(); else @c({1, 2}); e();", "c({1, 2});"),
        ("UNROLL @while (a) b(); e();", "while (a) b();"),
    ];
    for (code, expected) in cases {
        let found = ask(&format!("void f() {{ {code} }}"), |lookup, word| {
            lookup.source().bytes[lookup.outline.statement_at(word.start).unwrap().unwrap().range.clone()].to_vec()
        });
        assert_eq!(String::from_utf8(found).unwrap(), expected);
    }
}

#[test]
fn what_cannot_be_told_is_unknown() {
    let deep = format!("void f() {}@x", "{".repeat(100)) + &"}".repeat(100);
    let cases = [
        ("void f() { @x; }", Unknown::Undeclared),
        ("#define F(x) g(@x)", Unknown::InMacro),
        ("template <class T> void f() { T::@x; }", Unknown::Ambiguous),
        (&deep, Unknown::TooCostly),
    ];
    for (text, expected) in cases {
        assert_eq!(ask(text, |lookup, word| lookup.declaration_of(word).err()), Some(expected), "{text}");
    }
}
