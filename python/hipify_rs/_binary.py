"""Finds the `hipify-rs` program and runs it."""

from __future__ import annotations

import contextlib
import csv
import json
import os
import subprocess
import sys
import sysconfig
import tempfile
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

_NAME = "hipify-rs.exe" if os.name == "nt" else "hipify-rs"


class HipifyError(RuntimeError):
    """hipify-rs could not do the job. The message holds its diagnostic, or the compiler's."""


def find_binary() -> str:
    """The path of the `hipify-rs` program that belongs to this package."""
    named = os.environ.get("HIPIFY_RS_BIN")
    if named:
        if not os.path.isfile(named):
            raise HipifyError(f"HIPIFY_RS_BIN names {named}, which is not a file\n  help: correct it, or unset it")
        return os.path.abspath(named)
    tried = []
    for path in _candidates():
        if path.is_file():
            return os.path.abspath(path)
        tried.append(f"\n    {path}")
    raise HipifyError(
        f"cannot find {_NAME}; tried{''.join(tried)}\n  help: install hipify-rs again, or set HIPIFY_RS_BIN"
    )


def _candidates() -> Iterator[Path]:
    site = Path(__file__).resolve().parent.parent
    for record in site.glob("hipify_rs-*.dist-info/RECORD"):
        for row in csv.reader(record.read_text(encoding="utf-8").splitlines()):
            if row and Path(row[0]).name == _NAME:
                # `pip install --target` moves the program beside the package, and leaves the record as it was.
                yield site / "bin" / _NAME
                yield site / row[0]
    for folder in [site, *site.parents][:4]:
        yield folder / ("Scripts" if os.name == "nt" else "bin") / _NAME
    # Last, because under pip's build isolation this is another installation's.
    yield Path(sysconfig.get_path("scripts")) / _NAME


def run(args: Sequence[str], *, show: bool, env: Mapping[str, str] | None = None) -> None:
    """Runs a command whose output is for people. A failure's exception holds that output, shown or not."""
    lines = []
    with _start(args, subprocess.STDOUT, env) as process:
        assert process.stdout is not None
        for raw in process.stdout:
            line = raw.decode("utf-8", "replace").rstrip("\r\n")
            lines.append(line)
            if show:
                say(line)
            elif line.startswith("warning: "):
                # About the toolchain. A finding's line starts with its place.
                warnings.warn(line.removeprefix("warning: "), stacklevel=2)
    if process.returncode != 0:
        raise HipifyError(_diagnostic(lines, process.returncode))


def ask(args: Sequence[str]) -> bytes:
    """Runs a command, and returns its answer."""
    with _start(args, subprocess.PIPE, None) as process:
        answer, raw = process.communicate()
    said = raw.decode("utf-8", "replace")
    if process.returncode != 0:
        raise HipifyError(_diagnostic(said.splitlines(), process.returncode))
    return answer


def converse(args: Sequence[str], answers: Mapping[str, Callable[[Any], object]]) -> None:
    """Runs a command that asks questions. Each is a line of JSON, `[name, details]`, and so is its answer."""
    # A file, because a pipe that nobody reads would fill up.
    with tempfile.TemporaryFile() as messages:
        # If the program has gone, its status and its messages say why.
        with contextlib.suppress(BrokenPipeError), _start(args, messages.fileno(), None, subprocess.PIPE) as process:
            assert process.stdin is not None and process.stdout is not None
            for line in process.stdout:
                name, details = json.loads(line)
                answer = json.dumps(answers[name](details), ensure_ascii=False)
                process.stdin.write(answer.encode("utf-8", "replace") + b"\n")
                process.stdin.flush()
        messages.seek(0)
        said = messages.read().decode("utf-8", "replace")
    if process.returncode != 0:
        raise HipifyError(_diagnostic(said.splitlines(), process.returncode))
    print(said, end="", file=sys.stderr)


def say(text: str) -> None:
    """Prints to a stream whose encoding may lack some of the characters."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)


def _start(
    args: Sequence[str], stderr: int, env: Mapping[str, str] | None, stdin: int = subprocess.DEVNULL
) -> subprocess.Popen[bytes]:
    binary = find_binary()
    try:
        return subprocess.Popen([binary, *args], stdin=stdin, stdout=subprocess.PIPE, stderr=stderr, env=env)
    except OSError as cause:
        raise HipifyError(f"cannot run {binary}: {cause}\n  help: install hipify-rs again") from cause


def _diagnostic(lines: list[str], status: int) -> str:
    """The output from the first failed step on, or else from the program's own error on."""
    starts = [at for mark in ("FAILED:", "error: ") for at, line in enumerate(lines) if line.startswith(mark)]
    text = "\n".join(lines[starts[0] if starts else 0 :]).removeprefix("error: ")
    return text or f"hipify-rs ended with status {status}"
