"""Published packages, pinned by hash and downloaded to the cache."""

import contextlib
import hashlib
import html
import io
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import urllib.parse
import urllib.request
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

CORPUS = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("HIPIFY_CACHE") or CORPUS.parent / ".cache").resolve()


@dataclass(frozen=True)
class Package:
    name: str
    registry: str
    version: str
    sha256: str
    root: str
    units: list[str]
    skip: list[str] = field(default_factory=list)
    includes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    hip_flags: list[str] = field(default_factory=list)
    torch: bool = False


def read_manifest(path: Path = CORPUS / "packages.toml") -> list[Package]:
    return [Package(name, **entry) for name, entry in tomllib.loads(path.read_text()).items()]


def download(package: Package) -> bytes:
    """Fetches the archive without running any of its build scripts."""
    if package.registry == "crates":
        subprocess.run(["cargo", "info", "-q", f"{package.name}@{package.version}"], check=True, capture_output=True)
        cache = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"), "registry/cache")
        return next(cache.glob(f"*/{package.name}-{package.version}.crate")).read_bytes()
    from pip._internal.models.index import PyPI

    index = f"{os.environ.get('PIP_INDEX_URL', PyPI.simple_url).rstrip('/')}/{package.name}/"
    links = re.findall(r'href="([^"]+)"', urllib.request.urlopen(index, timeout=120).read().decode())
    ending = "-py3-none-any.whl" if package.registry == "wheel" else ".tar.gz"
    link = next(link for link in links if f"-{package.version}{ending}" in link)
    return bytes(urllib.request.urlopen(urllib.parse.urljoin(index, html.unescape(link)), timeout=300).read())


def unpack(package: Package) -> Path:
    """The package's source folder, downloaded on first use."""
    folder = CACHE / "packages" / f"{package.name}-{package.version}"
    if not folder.exists():
        data = download(package)
        digest = hashlib.sha256(data).hexdigest()
        if digest != package.sha256:
            sys.exit(f"{package.name}: sha256 is {digest}, the manifest says {package.sha256}")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as partial:
            if package.registry == "wheel":
                with zipfile.ZipFile(io.BytesIO(data)) as wheel:
                    wheel.extractall(Path(partial, "wheel"))
            else:
                with tarfile.open(fileobj=io.BytesIO(data)) as archive:
                    archive.extractall(partial, filter="data")
            # Another process may have been quicker.
            with contextlib.suppress(OSError):
                next(Path(partial).iterdir()).rename(folder)
    return folder / package.root
