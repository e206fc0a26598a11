"""What users' TOML files have in common."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from stepdbscan.data.files import decode, read_bytes
from stepdbscan.settings.catalogue import is_built_in
from stepdbscan.settings.errors import InputError, located, unknown

FILE_OPTIONS = {"theme": ".toml", "lang": ".toml", "voice": ".onnx"}


def read_toml(path: Path) -> dict[str, Any]:
    """The package's own files are spared the detector of encodings, which is slow to load."""
    with located(path.name):
        text = path.read_text("utf-8") if is_built_in(path) else decode(read_bytes(path))
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        from stepdbscan.data.toml_errors import explained

        raise explained(error, path.name, text) from None
    if "format" in document and (found := re.search(r"(?m)^[ \t]*format\b", text)):
        line = text.count("\n", 0, found.start()) + 1
        with located(f"{path.name}, line {line}"):
            _format_number(document["format"])
    return document


def _format_number(value: Any) -> int:
    if isinstance(value, str) and value.strip().isdecimal():
        raise InputError(f"format is a number, and takes no quotes. Write format = {int(value)}.")
    if not (isinstance(value, int | float) and value >= 1 and value % 1 == 0):
        raise InputError(
            f"format is the version of the file's layout, a whole number from 1, not {value!r}. "
            "Write format = 1, or leave it out."
        )
    return int(value)


def read_keys(path: Path, kind: str, version: int, known: Sequence[str]) -> dict[str, Any]:
    document = read_toml(path)
    with located(path.name):
        keys = keys_of(document, kind, version)
        for key in sorted(keys.keys() - set(known)):
            raise unknown("key", key, known)
    return keys


def stamp(path: Path) -> tuple[int, int]:
    """A file's modification time and size, by which a cache can tell that it has changed."""
    try:
        return (status := path.stat()).st_mtime_ns, status.st_size
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def beside(keys: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """The keys, with any file that an option names made relative to the document's folder."""
    files = {
        key: str(folder / Path(value).expanduser())
        for key, suffix in FILE_OPTIONS.items()
        if isinstance(value := keys.get(key), str) and value.lower().endswith(suffix)
    }
    for key in [key for key in files if re.search(r"[\0-\x1f]", keys[key])]:
        raise InputError(f"A backslash in {key} began an escape. Write the path with /.")
    return {**keys, **files}


def keys_of(document: Mapping[str, Any], kind: str, version: int) -> dict[str, Any]:
    """The document's keys with `_` for `-`. A format newer than `version` is refused."""
    keys = {key.replace("-", "_"): value for key, value in document.items()}
    if _format_number(keys.get("format", version)) > version:
        raise InputError(f"This version reads {kind} format {version} only. Upgrade stepdbscan.")
    return keys


def tables(value: Any) -> list[dict[str, Any]]:
    if (
        not value
        or not isinstance(value, list)
        or not all(isinstance(each, dict) for each in value)
    ):
        raise ValueError("a list of tables")
    return value


def misplaced(key: str) -> InputError:
    """The error for a setting under [wording]. In TOML, a table takes every key below it."""
    return InputError(f"{key} is under [wording], which holds only text. Move it above the table.")


def wording_lines(value: Any) -> dict[str, str]:
    """Parse a [wording] table. A number, a switch or a list there is a setting that strayed."""
    for key, text in value.items() if isinstance(value, dict) else ():
        if not isinstance(text, str | dict):
            raise misplaced(key)
    return texts(value)


def texts(value: Any) -> dict[str, str]:
    if not isinstance(value, dict) or not all(isinstance(text, str) for text in value.values()):
        raise ValueError('a table of lines such as key = "text"')
    return value
