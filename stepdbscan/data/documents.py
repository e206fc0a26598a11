"""What users' TOML files have in common."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from stepdbscan.data.files import decode, read_bytes
from stepdbscan.settings.errors import InputError, located


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with located(path.name):
            return tomllib.loads(decode(read_bytes(path)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path.name} is not valid TOML: {error}.") from None


def keys_of(document: Mapping[str, Any], kind: str, version: int) -> dict[str, Any]:
    """With `_` for `-`, once its format is known to be one that can be read."""
    keys = {key.replace("-", "_"): value for key, value in document.items()}
    if keys.get("format", version) != version:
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


def texts(value: Any) -> dict[str, str]:
    if not isinstance(value, dict) or not all(isinstance(text, str) for text in value.values()):
        raise ValueError('a table of lines such as key = "text"')
    return value
