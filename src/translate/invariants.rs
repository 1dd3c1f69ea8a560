//! What must hold of the translation of any bytes at all. The property tests and the fuzz target share it.

use std::sync::{Arc, LazyLock};

use bstr::ByteSlice;

use super::{Catalogue, Cataloguer, Context, Inherited, Input, ProjectFacts, Resolution, Resolver, Role, analyse};
use crate::config::Settings;
use crate::lex::encoding;
use crate::preprocess::Include;
use crate::syntax::Summary;

static CONTEXT: LazyLock<Context> = LazyLock::new(|| Context::new(&Settings::default()).expect("no map to read"));

/// Finds no file, but has one header for names to be looked up in.
struct OneHeader(Arc<Summary>);

impl Resolver for OneHeader {
    fn resolve(&mut self, _: &Include) -> Resolution {
        Resolution::Unknown
    }

    fn folder_holding(&self, _: &str) -> Option<String> {
        None
    }

    fn summary(&mut self, _: &Context, _: &[Include], nth: usize) -> Option<Arc<Summary>> {
        (nth == 0).then(|| self.0.clone())
    }
}

impl Cataloguer for OneHeader {
    fn catalogue(&self, _: &Context, _: &[Include]) -> Box<dyn Catalogue> {
        Box::new(Self(self.0.clone()))
    }
}

impl Catalogue for OneHeader {
    fn count(&self, name: &[u8]) -> usize {
        usize::from(self.0.declares(name))
    }

    fn declarers(&self, name: &[u8]) -> Vec<Arc<Summary>> {
        vec![self.0.clone(); self.count(name)]
    }
}

/// The translation, and how many lines were added above it.
fn translated(bytes: &[u8], header: &[u8], role: Role) -> (Vec<u8>, usize) {
    let project = ProjectFacts { distinct_results: bytes.len() % 2 == 1, has_own_vectors: false };
    let input = Input { bytes, role, compat_folder: Some("_hipify"), project, is_regenerated: true };
    let header = OneHeader(Arc::new(super::summarize(&CONTEXT, header)));
    let (mut draft, inherited) = (analyse(&CONTEXT, &input, header).0, Inherited::default());
    let lines = 1 + bytes.find_iter("\n").count();
    assert!(draft.findings.iter().flat_map(|finding| &finding.places).all(|place| place.line as usize <= lines));
    let added = draft.lines(&input, &inherited, &CONTEXT.target).lines().count();
    (draft.text(&input, &inherited, || None, &CONTEXT.target).into_owned(), added)
}

/// Panics if a rule panics or moves a line, if two edits overlap, or if the outline contradicts itself.
pub fn assert_invariants(bytes: &[u8]) {
    let bytes = encoding::narrowed(bytes);
    crate::syntax::invariants::assert_invariants(&bytes, CONTEXT.known(Role::Header));
    for role in [Role::Cuda, Role::Header] {
        let (text, added) = translated(&bytes, &bytes[bytes.len() / 2..], role);
        assert_eq!(text.find_iter("\n").count(), bytes.find_iter("\n").count() + added, "{}", text.as_bstr());
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const SCRAPS: &str = include_str!("../../fuzz/words.dict");
    const STATEMENTS: &[&str] = &[
        "#include <cuda_runtime.h>",
        "#include <cuda_fp16.h>",
        "#include <cooperative_groups/reduce.h>",
        "#define CALL(x) cudaStream##x",
        "#define TAKE(x) cudaMalloc(x, \\\n 4)",
        "CALL(Destroy)(s); CALL(Query)(s);",
        "#if __CUDA_ARCH__ >= 700\nint a;\n#elif defined(USE_ROCM)\nint b;\n#endif",
        "#ifdef __CUDACC__\ncudaError_t e;\n#else\nint e;\n#endif",
        "#if 0\nit isn't code\n#endif",
        "k<< <1, 2>> >(p);",
        "template <int N> __global__ void t() {} void f() { t<64><<<1, 64>>>(); }",
        "int w = prop.warpSize + warpSize + prop->major;",
        "v = __shfl_xor_sync(~0u, v, 1) + __dp4a(a, b, c);",
        "__device__ float atomicMax(float* p, float v) { return v; }",
        "__global__ void __launch_bounds__(128, 2) k() {}",
        "asm volatile(\"add.s32 %0, %1, %2;\"\n : \"=r\"(a) : \"r\"(b), \"r\"(c));",
        "asm(\"wgmma.fence.sync.aligned;\");",
        "switch (e) { case cudaErrorInvalidValue: case CUDA_ERROR_INVALID_VALUE: break; }",
        "cub::WarpReduce<int> r; thrust::cuda::par.on(s); cuda::std::array<int, 2> a;",
        "// cudaFree",
        "struct float3; struct float3 v = make_float3(1, 2, 3);",
        "#define _POSIX_C_SOURCE 200809L",
    ];

    fn scraps() -> impl Strategy<Value = String> {
        let unquoted =
            |line: &str| line[1..line.len() - 1].replace("\\x0a", "\n").replace("\\\"", "\"").replace(r"\\", r"\");
        let scraps: Vec<_> = SCRAPS.lines().filter(|line| line.starts_with('"')).map(unquoted).collect();
        prop::collection::vec(prop::sample::select(scraps), 0..40).prop_map(|parts| parts.concat())
    }

    #[test]
    fn control_bytes_are_no_terms() {
        for byte in (0..32).map(char::from) {
            assert_invariants(format!("template{byte} void f(T{byte} a) {{ a{byte}g{byte}(); }}").as_bytes());
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_bytes_keep_their_lines(bytes in prop::collection::vec(any::<u8>(), 0..200), scraps in scraps()) {
            assert_invariants(&bytes);
            assert_invariants(scraps.as_bytes());
        }

        #[test]
        fn a_second_translation_changes_nothing(lines in prop::collection::vec(prop::sample::select(STATEMENTS), 0..8)) {
            for (role, then) in [(Role::Cuda, Role::Cuda), (Role::Cuda, Role::Hip), (Role::Header, Role::Header)] {
                let once = translated(lines.join("\n").as_bytes(), b"", role).0;
                let twice = translated(&once, b"", then).0;
                prop_assert_eq!(twice.as_bstr(), once.as_bstr());
            }
        }

        #[test]
        fn comments_and_raw_strings_stay_as_they_are(scraps in scraps()) {
            let text = format!("/* {} */ auto s = R\"end({scraps})end\";", scraps.replace("*/", "* /"));
            prop_assert_eq!(translated(text.as_bytes(), b"", Role::Header).0, text.as_bytes());
        }
    }
}
