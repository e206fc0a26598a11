"""Checking a user's language file, and writing a complete one for a translator to start from."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from stepdbscan import families
from stepdbscan.settings.catalogue import scene_paths
from stepdbscan.settings.errors import located, notice
from stepdbscan.settings.registry import LANGUAGES, METRICS
from stepdbscan.story.language import language_of
from stepdbscan.story.wording import check_wording

SHOWN_KEYS = ("title", "teaches", "axes", "text", "intro", "outro", "wording", "say")
"""The keys of a scene or a lesson whose text appears in a film."""
SETTINGS = (
    *("order", "rows", "reverse", "random", "seed", "border", "first", "nearest", "none"),
    *("numbering", "found", "stable", "queue", "stack", "scale", "standard", "minmax", *METRICS),
)
"""Options and values that can name a run in a comparison."""


def check_language(name: str) -> None:
    """Refuse a language file with a bad line, and give a notice if it lacks some."""
    if name in LANGUAGES:
        return
    language, english = language_of(name), families.all_wording()
    with located(language.path.name):
        check_wording(language.wording, english)
    if missing := [k for k in english if k not in language.wording and not k.endswith("_one")]:
        notice(
            f"{language.path.name} lacks {len(missing)} lines, such as {missing[0]}. "
            "Those stay in English."
        )


def built_in_texts() -> list[str]:
    """Every text of the built-in scenes and lessons that a language file can translate."""
    return list(dict.fromkeys([*texts_in(scene_paths().values()), *SETTINGS]))


def texts_in(paths: Iterable[Path]) -> Iterator[str]:
    """The texts of these scenes and lessons that appear in a film."""
    documents = (tomllib.loads(path.read_text("utf-8")) for path in paths)
    tables = (table for each in documents for table in _tables(each))
    return (text for table in tables for key in SHOWN_KEYS for text in _strings(table.get(key)))


def _tables(table: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    """The table itself, and the chapters, cues and scenes in it."""
    yield table
    for part in *table.get("chapter", ()), *table.get("cue", ()), *table.get("scenes", {}).values():
        yield from _tables(part)


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif value:
        yield from value.values() if isinstance(value, dict) else value


def table_text(name: str, lines: Mapping[str, str]) -> str:
    """The lines as a TOML table. A JSON string is also a valid TOML string."""

    def quoted(text: str) -> str:
        return json.dumps(text, ensure_ascii=False)

    rows = (
        f"{k if k.isidentifier() and k.isascii() else quoted(k)} = {quoted(text)}\n"
        for k, text in lines.items()
    )
    return f"\n[{name}]\n" + "".join(rows)


def language_file(name: str) -> str:
    """The language as a file with every line in it, in English where it has no translation."""
    language = language_of(name)
    head = re.split(r"\n\[(?:wording|texts)\]", language.path.read_text("utf-8"))[0]
    wording = families.all_wording() | dict(language.wording)
    texts = {text: language.text(text) for text in built_in_texts()}
    return head + table_text("wording", wording) + table_text("texts", texts)
