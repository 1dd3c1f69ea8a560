"""What CUDA's and ROCm's headers declare, and which ROCm releases have a name."""

import functools
import re
from collections.abc import Sequence
from pathlib import Path

from . import declarations, inputs, peers
from .declarations import Declarations
from .inputs import MAIN_RELEASE, OLDEST_RELEASE
from .libraries import HIP_DEFINES, Library, includes

RELEASES = [OLDEST_RELEASE, "7.0", "7.1", MAIN_RELEASE, "10.0"]
# Parsed as plain C++, these make CUDA's headers show their device side.
AS_NVCC = ["-D__CUDACC__", "-D__CUDA_ARCH__=1000", "-D__NV_GLIBC_PROVIDES_IEC_60559_FUNCS=1"]
GL_TYPES = "typedef unsigned GLuint, GLenum;\n"


def words(text: str) -> set[str]:
    """The identifiers of C or Cython text, outside comments."""
    code = re.sub(r"/\*.*?\*/|//[^\n]*|^[ \t]*#[ \t](?![ \t]*define)[^\n]*", "", text, flags=re.S | re.M)
    return set(re.findall(r"[A-Za-z_]\w*", code))


@functools.cache
def cuda(library: Library) -> Declarations:
    """Everything that the library's headers bring in. For the core, that of three major versions of CUDA."""
    newest = inputs.unpacked("cuda13")
    core = library.name in ("runtime", "driver", "device")
    flags = AS_NVCC if library.name in ("device", "curand") else []
    found: Declarations = {}
    for label in ("cuda12", "cuda13", "cuda11") if core else ("cuda13",):
        roots = list(dict.fromkeys([inputs.unpacked(label), newest]))
        for declaration in declarations.read(GL_TYPES + includes(library.cuda_headers), roots, flags).values():
            declarations.add(found, declaration)
    return found


@functools.cache
def read_hip(headers: str, release: str) -> Declarations:
    flags = ["-x", "hip", "--cuda-host-only", "-nogpulib", f"--rocm-path={inputs.rocm(release)}", *HIP_DEFINES]
    roots = [inputs.rocm(release) / "include", declarations.resource_dir() / "include"]
    return declarations.read(includes(headers), roots, [*flags, "-DMIOPEN_BETA_API=0"]) if headers else {}


def hip(library: Library, release: str) -> Declarations:
    return read_hip(library.hip_headers, release)


@functools.cache
def hip_ever(library: Library) -> Declarations:
    """What either release declares, in the newer one's form."""
    return hip(library, OLDEST_RELEASE) | hip(library, MAIN_RELEASE)


def span(in_oldest: bool, in_main: bool, known: Sequence[str]) -> tuple[str, str]:
    """`since` and `removed` for a name of these headers. `known` has the releases between them that have it."""
    between = [release for release in RELEASES[1 : RELEASES.index(MAIN_RELEASE)] if release in known]
    last = [OLDEST_RELEASE, *between][-1]
    return "" if in_oldest else [*between, MAIN_RELEASE][0], "" if in_main else RELEASES[RELEASES.index(last) + 1]


@functools.cache
def bound(release: str, binding: str) -> set[str]:
    """The names in one module of AMD's Python bindings; none if that release lacks the module."""
    folder = inputs.unpacked(f"rocm{release}")
    return {word for path in (folder / f"c{binding}.pxd", folder / f"cy{binding}.pxd") for word in pxd_words(path)}


@functools.cache
def parameter_counts(binding: str) -> dict[str, int]:
    """How many parameters each function has in the newest bindings, where no header says more."""
    path = inputs.unpacked(f"rocm{RELEASES[-1]}") / f"cy{binding}.pxd"
    prototypes = re.findall(r"^cdef [^(]*?(\w+)\(([^()]*)\)", path.read_text() if path.is_file() else "", flags=re.M)
    return {name: parameters.count(",") + 1 if parameters else 0 for name, parameters in prototypes}


def pxd_words(path: Path) -> set[str]:
    return words(path.read_text()) if path.is_file() else set()


@functools.cache
def core_headers_of_rocm7() -> set[str]:
    # The tracing headers also name what is not declared.
    paths = (path for path in inputs.unpacked("hip7.1").rglob("*.h") if path.name != "hip_prof_str.h")
    return {word for path in paths for word in words(path.read_text("latin-1"))}


@functools.cache
def new_in_rocm7() -> set[str]:
    """hipify-perl 7.0 calls experimental what its own release added."""
    return set(peers.perl(inputs.hipify_perl(), "experimental").values())


def releases_with(name: str, library: Library) -> list[str]:
    """The releases, oldest first, that are known to have a name."""
    core = library.name in ("runtime", "driver", "rtc", "device")
    bindings = ["hip", "hiprtc"] if core else [library.binding]
    return [
        release
        for release in RELEASES
        if any(name in bound(release, binding) for binding in bindings)
        or (core and release == "7.1" and name in core_headers_of_rocm7())
        or (library.name == "device" and release == "7.0" and name in new_in_rocm7())
    ]
