//! What a file does with vectors, from which its units choose theirs; and `struct` before a vector's name.

use crate::lex::{Kind, Source, Token, Tokens, Verb, is_word_byte};
use crate::mappings::Header;
use crate::preprocess::{Arm, definition_of, is_rocm_macro};
use crate::syntax::{Entity, Scope, expression};
use crate::translate::pass::Inclusion;
use crate::translate::{Pass, Phase, Role, Rule};

pub const RULE: Rule =
    Rule { name: "vectors", task: "tell whether this vector is CUDA's", phase: Phase::Port, words: WORDS, run };

macro_rules! families {
    ($($family:literal $element:literal,)*) => {
        /// How the names of vectors start, and the type of their elements.
        const FAMILIES: &[(&str, &str)] = &[$(($family, $element),)*];
        const WORDS: &[&str] = &[
            $(
                concat!($family, 1), concat!($family, 2), concat!($family, 3), concat!($family, 4),
                concat!("make_", $family, 1), concat!("make_", $family, 2),
                concat!("make_", $family, 3), concat!("make_", $family, 4),
            )*
            "cuComplex", "cuFloatComplex", "cuDoubleComplex", "cufftComplex", "cufftDoubleComplex",
            "make_cuComplex", "make_cuFloatComplex", "make_cuDoubleComplex",
        ];
    };
}

families! {
    "char" "char",
    "uchar" "unsigned char",
    "short" "short",
    "ushort" "unsigned short",
    "int" "int",
    "uint" "unsigned",
    "long" "long",
    "ulong" "unsigned long",
    "longlong" "long long",
    "ulonglong" "unsigned long long",
    "float" "float",
    "double" "double",
}

/// How the paths of ROCm's headers start, for those that are known to build with aggregates.
const PLAIN: [&str; 11] = [
    "hip/",
    "hipblas/",
    "hipfft/",
    "hiprand/",
    "hipsolver/",
    "hipsparse/",
    "miopen/",
    "rccl/",
    "rocblas/",
    "rocrand/",
    "roctracer/",
];
/// The same for those that are not.
const CONSTRUCTING: [&str; 14] = [
    "hip/hip_fp4",
    "hip/hip_fp6",
    "hip/hip_fp8",
    "hip/hip_ext_ocp",
    "hip/amd_detail/",
    "hipblaslt/",
    "hipsparselt/",
    "hipcub/",
    "rocprim/",
    "thrust/",
    "ATen/",
    "c10/",
    "torch/",
    "THH/",
];
const SYSTEM: [&str; 3] = ["sys/", "linux/", "GL/"];

fn run(pass: &mut Pass, words: &[Token]) {
    let includes = std::mem::take(&mut pass.includes);
    includes.iter().filter(|it| pass.arms.is_live(it.at)).for_each(|it| note_include(pass, it));
    pass.includes = includes;

    let source = pass.source;
    let mut elaborated = Vec::new();
    for &word in words.iter().filter(|word| pass.arms.is_live(word.start)) {
        pass.attempt(word.range(), |pass| {
            let is_owned = expression::qualifier(source, word).is_some_and(|(_, owner)| owner.is_some());
            if !is_owned && expression::member_access(source, word).is_none() {
                note_name(pass, word);
                elaborated.extend(source.previous(word).filter(|&it| source.text(it) == b"struct").zip(Some(word)));
            }
        });
    }
    if !pass.facts.vectors.are_named && pass.may_have_device_code() {
        let mut macros = pass.macros.all().filter(|it| !pass.orders.is_off(it.name.start));
        pass.facts.vectors.are_named = macros.any(|it| pastes_name(source, it.body.clone()));
    }
    pass.prologue.has_pasted_vectors = pass.orders.has_off() && pass.macros.named(b"HIPIFY_VECTORS_H").next().is_some();
    pass.facts.vectors.knows_rocm =
        pass.input.role == Role::Hip || pass.arms.all.iter().any(|arm| asks_for_rocm(source, arm));
    // Aggregates would have the half's header read above such a setting.
    let mut set = source.directives.iter().filter(|it| matches!(it.verb, Verb::Define | Verb::Undef));
    let is_for_halves =
        |name: Token| [b"__CUDA_NO_", b"__HIP_NO_H"].iter().any(|it| source.text(name).starts_with(*it));
    pass.facts.vectors.may_be_constructed |=
        pass.input.role == Role::Header && set.any(|it| it.subject(source.bytes).is_some_and(is_for_halves));
    if !pass.facts.vectors.are_own {
        for (key, name) in elaborated {
            pass.attempt(name.range(), |pass| _ = drop_key(pass, key, name));
        }
    }
}

fn asks_for_rocm(source: &Source, arm: &Arm) -> bool {
    let condition = &source.bytes[arm.directive.body..arm.directive.end];
    condition.split(|&byte| !is_word_byte(byte)).any(is_rocm_macro)
}

fn note_include(pass: &mut Pass, include: &Inclusion) {
    let Some(path) = include.foreign().filter(|path| !path.is_empty()) else { return };
    let is_in = |starts: &[&str]| starts.iter().any(|start| path.starts_with(start));
    let is_library = path.contains('/') && !is_in(&SYSTEM) || path.ends_with(".cuh") || path.ends_with(".hpp");
    let signs = &mut pass.facts.vectors;
    signs.includes_hip |= is_in(&PLAIN) || is_in(&CONSTRUCTING);
    signs.are_named |= is_in(&["hip/hip_complex", "hip/hip_vector_types"]) && pass.input.role != Role::Hip;
    signs.includes_bfloat16 |= is_in(&["hip/hip_bf16"]);
    signs.may_be_constructed |= is_in(&CONSTRUCTING) || is_library && !is_in(&PLAIN);
    // Where a condition decides, the header may be read in a build that has no HIP.
    let is_rocms = is_in(&PLAIN) || is_in(&["hipcub/", "rocprim/", "thrust/"]);
    pass.prologue.includes_hip |= is_rocms && pass.arms.around(include.at).next().is_none();
}

fn note_name(pass: &mut Pass, word: Token) {
    let source = pass.source;
    let may_define = source.precedes(word, ";") || source.precedes(word, "{") || source.is_assigned(word);
    let is_type = || {
        let declared = pass.outline.declared_by(word).ok().flatten();
        declared.is_some_and(|it| matches!(it.entity, Entity::Class | Entity::Alias))
    };
    let is_own = definition_of(source, word).is_some() || may_define && is_type();
    let is_constructed = pass.arms.is_rocm_only(word.start) && is_constructed(pass, word);
    let signs = &mut pass.facts.vectors;
    signs.are_named = true;
    signs.are_own |= is_own;
    signs.are_constructed |= is_constructed;
}

/// `float2(a, b)` or `float2 v(a, b)`, in a function or a macro. Braces count too, as HIP's may narrow.
fn is_constructed(pass: &Pass, word: Token) -> bool {
    let source = pass.source;
    let mut rest = source.after(word.end).take(2).skip_while(|token| token.kind == Kind::Word);
    element_of(source.text(word)).is_some()
        && rest.next().is_some_and(|open| open.is(b'(') || open.is(b'{'))
        && matches!(pass.outline.scope_at(word.start), Ok(Scope::Code | Scope::Macro))
}

/// `T##4` or `float##n`.
fn pastes_name(source: &Source, body: std::ops::Range<usize>) -> bool {
    let text = &source.bytes[body];
    memchr::memmem::find_iter(text, b"##").any(|at| {
        let is_count =
            Tokens::new(text, at + 2..text.len()).next().is_some_and(|it| matches!(it.text(text), [b'1'..=b'4']));
        is_count || FAMILIES.iter().any(|(family, _)| text[..at].trim_ascii_end().ends_with(family.as_bytes()))
    })
}

/// The type and the number of a vector's elements.
fn element_of(name: &[u8]) -> Option<(&'static str, char)> {
    let (&count, family) = name.split_last()?;
    FAMILIES.iter().find(|(known, _)| known.as_bytes() == family).map(|(_, element)| (*element, char::from(count)))
}

fn drop_key(pass: &mut Pass, key: Token, name: Token) -> Option<()> {
    let source = pass.source;
    let (element, count) = element_of(source.text(name))?;
    let is_declaration = source.precedes(name, ";") && !source.says(source.previous(key), "friend");
    // One that is declared in a namespace is another type.
    (!is_declaration || source.enclosing(key).is_none()).then_some(())?;
    pass.facts.vectors.are_declared = true;
    (!pass.input.project.has_own_vectors && pass.edits.is_free(key.range())).then_some(())?;
    let text =
        if is_declaration { format!("HIPIFY_DECLARE_VECTOR({element}, {count})") } else { "HIPIFY_STRUCT".into() };
    pass.edits.replace(key.range(), text);
    pass.need(key.start, Header::VectorForward);
    Some(())
}
