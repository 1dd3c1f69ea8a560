import sys
from pathlib import Path

import pytest

# The tests read the tables with the generator's own code.
sys.path.insert(0, str(Path(__file__).resolve().parents[2]))


@pytest.fixture(scope="module", params=["7.2", "6.4"])
def release(request):
    return request.param
