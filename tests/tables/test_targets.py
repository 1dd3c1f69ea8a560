"""Each target that a table calls `compiled` exists in the headers."""

import re

import pytest
from table_support import ADAPTERS, API, API_FLAGS, NAMES, PORTS, hip_errors, torch_package

from scripts.tables import inputs
from scripts.tables.libraries import HIP_DEFINES, LIBRARIES, TEMPLATE_HEADERS, includes
from scripts.tables.rows import Row, cells


def mention(row):
    """Code that compiles only if the row's target exists."""
    if row.kind == "header":
        return includes(row.hip)
    if row.kind == "namespace":
        return f"namespace proof_of_{row.hip.replace(':', '_')} = {row.hip};\n"
    using = f"namespace proof_of_{row.hip.replace(':', '_')} {{ using ::{row.hip}; }}\n"
    return f"#ifndef {row.hip}\n{using}#endif\n" if row.hip.isidentifier() else using


def errors(tmp_path, release, headers, rows, *flags):
    source = tmp_path / "targets.hip"
    source.write_text(includes(f"hip/hip_runtime.h {headers}") + "".join(dict.fromkeys(map(mention, rows))))
    return hip_errors(release, source, "--offload-host-only", "-w", *HIP_DEFINES, *flags)


def compiled(release, *libraries):
    return [row for library in libraries for row in NAMES[library] if row.proof == "compiled" and row.applies(release)]


def test_the_targets_of_the_c_libraries_exist(tmp_path, release):
    rows = compiled(release, "hip", *(library.name for library in LIBRARIES))
    # A port takes their place, and HIP's headers for fp4 and fp6 exclude each other.
    rows = [row for row in rows if row.cuda not in {port.cuda for port in PORTS["fp4_fp6"]}]
    headers = " ".join([*(library.hip_headers for library in LIBRARIES), TEMPLATE_HEADERS["cub"]])
    assert len(rows) > 5000
    assert errors(tmp_path, release, headers, rows, "-include", API / "api_dnn.h") == ""


def test_the_targets_of_the_template_libraries_exist(tmp_path, release):
    assert errors(tmp_path, release, " ".join(TEMPLATE_HEADERS.values()), compiled(release, *TEMPLATE_HEADERS)) == ""


def test_torchs_headers_exist(tmp_path, release):
    source = tmp_path / "torch.hip"
    checks = [
        f"#if !__has_include(<{row.hip}>)\n#error {row.hip}\n#endif\n" for row in compiled(release, "torch", "torch-v2")
    ]
    source.write_text("".join(checks))
    assert checks
    assert hip_errors(release, source, "--offload-host-only", "-nogpuinc", f"-I{torch_package() / 'include'}") == ""


@pytest.mark.parametrize("header", ADAPTERS)
def test_a_header_of_adapters_supplies_its_rows(tmp_path, release, header):
    # A row that only carries a note has a target from the library's own header.
    libraries = {"api_rand": "hiprand/hiprand.h hiprand/hiprand_kernel.h", "api_blas": "hipblaslt/hipblaslt.h"}
    ports = [port for port in ADAPTERS[header] if port.kind != "member"]
    assert (
        errors(tmp_path, release, libraries.get(header, ""), ports, *API_FLAGS, "-include", API / f"{header}.h") == ""
    )


def test_equal_enumerators_are_equal(tmp_path, release):
    newer = {row.hip for rows in NAMES.values() for row in rows if not row.applies(release)}
    pairs = [
        pair
        for pair in cells(inputs.MAPPINGS / "equal.tsv")
        if release == "7.2" or not {*pair} & (newer | {"hipDeviceAttributePciDomainId"})
    ]
    source = tmp_path / "equal.hip"
    headers = includes("hip/hip_runtime_api.h hipsparse/hipsparse.h miopen/miopen.h rccl/rccl.h")
    source.write_text(headers + "".join(f"static_assert({name} == {canonical});\n" for name, canonical in pairs))
    assert pairs
    assert hip_errors(release, source, "--offload-host-only", "-w") == ""


def test_the_added_error_codes_are_not_hips(tmp_path, release):
    added = {port.hip for port in ADAPTERS["api_errors"] if port.hip.startswith("hipify_error")}
    equal = {name for name, _ in cells(inputs.MAPPINGS / "equal.tsv")}
    own = {row.hip for row in compiled(release, "runtime", "driver") if re.match("hipError[A-Z]", row.hip)} - equal
    source = tmp_path / "codes.hip"
    cases = "".join(f"case {code}:\n" for code in sorted(added | own))
    source.write_text(f"void all(hipError_t status) {{ switch (status) {{\n{cases}break; }} }}\n")
    assert hip_errors(release, source, "--offload-host-only", "-w", "-include", API / "api_errors.h") == ""


def test_a_target_that_does_not_exist_is_noticed(tmp_path, release):
    rows = [Row("cudaNothing", "hipNothing", "function"), Row("cub", "hipnothing", "namespace")]
    assert errors(tmp_path, release, "", rows).count("error:") == len(rows)
