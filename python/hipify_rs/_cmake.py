"""What CMake's `hipify()` runs. It writes a CMake script that records each source's translation."""

from __future__ import annotations

import argparse
import json
import os
import sys
from pathlib import Path
from typing import Any

from . import hipify_python
from ._binary import HipifyError

_FOLDERS = ("project_directory", "output_directory")
_LISTS = ("header_include_dirs", "includes", "ignores", "extra_files")
_KEYS = (*_FOLDERS, *_LISTS, "custom_map_json", "hipify_extra_files_only")
#: Marks an output folder that was made as a copy of the project, and so may be brought up to date.
_COPY = ".hipify-copy"


def _read_config(path: Path) -> dict[str, Any]:
    try:
        config = json.loads(path.read_bytes())
    except (OSError, ValueError) as cause:
        raise HipifyError(f"cannot read {path}: {cause}\n  help: check CONFIG_FILE") from None
    if not isinstance(config, dict):
        raise HipifyError(f"{path} is not a JSON object\n  help: give it the keys {', '.join(_KEYS)}")
    config = {"project_directory": ".", **{key: value for key, value in config.items() if value is not None}}
    for key, value in config.items():
        if key not in _KEYS:
            raise HipifyError(f"{path}: unknown key `{key}`\n  help: use {', '.join(_KEYS)}")
        texts = value if key in _LISTS and isinstance(value, list) else [value]
        if key != "hipify_extra_files_only" and not all(isinstance(text, str) for text in texts):
            raise HipifyError(f"{path}: `{key}` holds something other than text\n  help: correct the value")
        if key in (*_FOLDERS, "custom_map_json") and value:
            config[key] = os.path.abspath(path.parent / value)
    return config


def _translate(config: dict[str, Any]) -> dict[str, str]:
    project = config["project_directory"]
    output = config["output_directory"] = config.get("output_directory") or project
    if os.path.isdir(project) and (not os.path.exists(output) or Path(output, _COPY).exists()):
        hipify_python.copy_project(project, output)
        Path(output, _COPY).touch()
    custom_map = config.pop("custom_map_json", None) or ""
    results = hipify_python.hipify(**config, custom_map_list=custom_map, is_pytorch_extension=True, show_progress=False)
    translations = {}
    for source, result in results.items():
        if result.hipified_path is not None:
            translations[source] = result.hipified_path
            if Path(source).is_relative_to(output):
                translations[os.path.join(project, Path(source).relative_to(output))] = result.hipified_path
    return translations


def _quoted(path: str) -> str:
    return f"[====[{Path(path).as_posix()}]====]"


def main() -> None:
    parser = argparse.ArgumentParser()
    for name in ("script", "config", "custom_map_json", *_FOLDERS):
        parser.add_argument(f"--{name}")
    for name in ("header_include_dirs", "ignores"):
        parser.add_argument(f"--{name}", action="append")
    given = {key: value for key, value in vars(parser.parse_args()).items() if value}
    script, config = given.pop("script"), given.pop("config", None)
    if config:
        given = {**{key: value for key, value in given.items() if key not in _FOLDERS}, **_read_config(Path(config))}
    try:
        translations = _translate(given)
    except OSError as cause:
        raise HipifyError(f"{cause}\n  help: check the folders that hipify() was given") from None
    lines = (
        f"_hipify_rs_record({_quoted(source)} {_quoted(translation)})\n" for source, translation in translations.items()
    )
    Path(script).write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    try:
        main()
    except HipifyError as error:
        sys.exit(f"error: {error}")
