"""Reads the reports of `check` with real readers. Needs jsonschema, selenium, and chromium and chromedriver on PATH."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "corpus"))


@pytest.fixture
def check(tmp_path):
    """Writes the files, and gives the path of their report."""
    binary = Path(os.environ.get("HIPIFY_RS_BIN", ROOT / "target/debug/hipify-rs")).resolve()

    def run(files, report):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        command = [binary, "check", "--no-config", "--rocm=7.2", "--fail-on=never", "-o", report]
        subprocess.run(command, cwd=tmp_path, check=True)
        return tmp_path / report

    return run
