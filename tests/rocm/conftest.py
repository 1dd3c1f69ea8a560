import os
from pathlib import Path

import pytest
from rocm_support import output


@pytest.fixture(params=["ROCM_PATH", "ROCM6_PATH"])
def rocm(request):
    return Path(os.environ[request.param])


@pytest.fixture
def translated(tmp_path):
    """Translates CUDA text, and gives the translation."""

    def translate(text):
        (tmp_path / "k.cu").write_text(text)
        output(os.environ["HIPIFY_RS_BIN"], tmp_path / "k.cu", "-o", tmp_path / "out")
        return tmp_path / "out/k.hip"

    return translate
