"""Opening what a user names: a built-in scene, a scene file, a data file or a lesson."""

from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stepdbscan import families
from stepdbscan.data.documents import read_toml
from stepdbscan.data.source import locate, open_source
from stepdbscan.families.dbscan.explainers import EXPLAINERS
from stepdbscan.film.setup import Setup
from stepdbscan.story.wording import check_wording

if TYPE_CHECKING:
    from stepdbscan.api.lesson import Lesson


def open_lesson(name: str | Path, changes: Mapping[str, Any]) -> "Lesson | None":
    """The lesson with `changes` laid over its options, or None if the file is not a lesson."""
    path = locate(name)
    if path.suffix.lower() != ".toml" or not _is_lesson(document := read_toml(path)):
        return None
    from stepdbscan.api.lesson import Lesson
    from stepdbscan.data.lesson import plan_of

    return Lesson(plan_of(document, path, families.default_options(), EXPLAINERS), changes)


def _is_lesson(document: Mapping[str, Any]) -> bool:
    """A misspelt `chapter` counts, so that the error is about that key and not about scenes."""
    return bool(get_close_matches("chapter", [key.casefold() for key in document], cutoff=0.75))


def open_setup(name: str | Path, changes: Mapping[str, Any], key: str | None = None) -> Setup:
    """The scene or data file, with `changes` laid over its options. `key` is no coordinate."""
    source, options = open_source(name, families.default_options(), changes)
    if source.wording:
        check_wording(source.wording, families.all_wording(), families.default_options().specs)
    return Setup(replace(source, key=key), options)
