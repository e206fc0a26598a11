"""A language: its wording, its fonts, and how a voice says the symbols.

A user's language is one TOML file. A built-in one keeps its wording apart, in a folder of the same
name with one file for each subject.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from stepdbscan.data.documents import read_keys, read_toml, stamp, texts
from stepdbscan.settings import values
from stepdbscan.settings.errors import InputError, located
from stepdbscan.settings.options import parsed

FORMAT = 1
KEYS = ("format", "code", "fonts", "speech", "wording", "texts")
FOLDER = Path(__file__).with_name("languages")


@dataclass(frozen=True, eq=False)
class Language:
    """A language file as it was read. `Words` takes its lines, and a voice its speech rules."""

    path: Path
    code: str
    """Such as `en` or `zh-CN`."""
    fonts: tuple[str, ...]
    speech: tuple[tuple[re.Pattern[str], str], ...]
    wording: Mapping[str, str]
    texts: Mapping[str, str]
    """The titles and lines of the built-in scenes and lesson, under their English."""

    def text(self, english: str) -> str:
        return self.texts.get(english, english)

    def spoken(self, caption: str) -> str:
        for pattern, said in self.speech:
            caption = pattern.sub(said, caption)
        return caption


def language_of(name: str) -> Language:
    """The built-in language of this name, or the one in this TOML file."""
    path = Path(name) if name.lower().endswith(".toml") else FOLDER / f"{name}.toml"
    return _read(path, stamp(path))


@lru_cache(8)
def _read(path: Path, _stamp: object) -> Language:
    keys = read_keys(path, "language", FORMAT, KEYS)
    with located(path.name):
        if "code" not in keys:
            raise InputError('code is missing. Give the language\'s, such as code = "de".')
        return Language(
            path,
            parsed("code", _code, keys["code"]),
            parsed("fonts", values.listed(values.text), keys["fonts"]) if keys.get("fonts") else (),
            parsed("speech", _rules, keys.get("speech", [])),
            parsed("wording", texts, keys.get("wording", {})) | _built_in_wording(path),
            parsed("texts", texts, keys.get("texts", {})),
        )


def _built_in_wording(path: Path) -> dict[str, str]:
    parts = sorted(path.with_suffix("").glob("*.toml")) if path.parent == FOLDER else []
    return {key: text for part in parts for key, text in read_toml(part).items()}


def _code(value: Any) -> str:
    if not re.fullmatch(r"[a-z]{2,3}(-[A-Za-z0-9]{2,8})*", values.text(value)):
        raise ValueError("a language code, such as de or pt-BR")
    return str(value)


def _rules(value: Any) -> tuple[tuple[re.Pattern[str], str], ...]:
    try:
        rules = tuple((re.compile(pattern), values.text(said)) for pattern, said in value)
        for pattern, said in rules:
            pattern.sub(said, "")
    except (TypeError, ValueError, IndexError, re.error):
        raise ValueError("a list of ['regular expression', 'what to say']") from None
    return rules
