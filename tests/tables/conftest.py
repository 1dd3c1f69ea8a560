import sys
from pathlib import Path

# The tests read the tables with the generator's own code.
sys.path.insert(0, str(Path(__file__).resolve().parents[2]))


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: downloads CUDA's headers, or takes long; run on demand")
