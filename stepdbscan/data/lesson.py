"""Lesson files: settings, and then chapters. Reading one checks every key, and opens no data."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stepdbscan.data.documents import beside, keys_of, tables, wording_lines
from stepdbscan.data.scene import Scene, read_scene, refuse_code, scene_of
from stepdbscan.data.source import locate
from stepdbscan.settings import limits, values
from stepdbscan.settings.errors import InputError, located, unknown
from stepdbscan.settings.options import Options, canonical, one_of, parsed

FORMAT = 1
WHOLE_FILM = ("size", "fps", "pace", "motion", "theme", "lang", "voice", "captions")
"""Options in which chapters cannot differ."""
NOT_HANDED_DOWN = ("title", "duration")
"""At the top they are the lesson's own."""
TOP_KEYS = ("format", "teaches", "source", "wording", "scenes", "chapter")
CHAPTER_KEYS = ("kind", "source", "wording", "intro", "outro")
KINDS = {
    "title": ("text", "show"),
    "text": ("text", "show"),
    "run": (),
    "explain": ("topic",),
    "compare": ("vs", "teaches"),
    "race": (),
    "sweep": (),
    "why": ("point", "other"),
    "diff": ("new", "vs", "key"),
    "image": ("image", "text"),
}
"""Each with the keys that not all kinds take."""
CARDS = ("title", "text")


@dataclass(frozen=True)
class ChapterPlan:
    """One [[chapter]] table with its keys checked. `Lesson` makes a film of it."""

    place: str
    """How an error names it."""
    kind: str
    source: str | None
    changes: Mapping[str, Any]
    """Its own options, as written."""
    wording: Mapping[str, str]
    intro: tuple[str, ...]
    outro: tuple[str, ...]
    text: tuple[str, ...]
    show: str
    """What stands beside a card: the points, the clusters or the table."""
    topic: str | None
    vs: tuple[Mapping[str, Any], ...]
    teaches: str | None
    points: tuple[str | int, ...] = ()
    """The one or two that a `why` asks about."""
    new: str | None = None
    key: str | None = None
    image: Path | None = None


@dataclass(frozen=True)
class LessonPlan:
    """A whole lesson file with its keys checked: shared settings, scenes and chapters."""

    path: Path
    settings: Mapping[str, Any]
    scenes: Mapping[str, Mapping[str, Any]]
    chapters: tuple[ChapterPlan, ...]

    def scene(self, source: str, defaults: Options, key: str = "source") -> tuple[Scene, Path]:
        """One of the lesson's own, or a file beside it, or a built-in one; and its file."""
        if source in self.scenes:
            with located(f"scenes.{source}", keys=True):
                return scene_of(dict(self.scenes[source]), self.path.parent, defaults), self.path
        with located(key):
            path = locate(source, self.path.parent.absolute())
            is_scene = path.suffix.lower() == ".toml"
            return read_scene(path, defaults) if is_scene else Scene(path, defaults), path


def plan_of(
    document: Mapping[str, Any], path: Path, defaults: Options, topics: Collection[str]
) -> LessonPlan:
    with located(path.name, keys=True):
        keys = {canonical(k): v for k, v in keys_of(document, "lesson", FORMAT).items()}
        if "cue" in keys:
            raise InputError("In a lesson a cue belongs to a chapter. Write it as [[chapter.cue]].")
        settings = beside(_options(keys, TOP_KEYS, defaults), path.parent)
        defaults.update(settings, strict=False)
        chapters = parsed("chapter", tables, keys["chapter"])
        limits.require(len(chapters), limits.CHAPTERS, "chapters", "Split the lesson.")
        scenes = parsed("scenes", _named_tables, keys.get("scenes", {}))
        shared = {
            "source": _given(keys, "source", values.path),
            "wording": _given(keys, "wording", wording_lines) or {},
        }
    plans = (
        _chapter(path, n, table, shared, defaults, topics) for n, table in enumerate(chapters, 1)
    )
    return LessonPlan(path, settings, scenes, tuple(plans))


def _chapter(
    path: Path,
    number: int,
    table: Mapping[str, Any],
    shared: Mapping[str, Any],
    defaults: Options,
    topics: Collection[str],
) -> ChapterPlan:
    keys = {canonical(key): value for key, value in table.items()}
    place = f"{path.name}, chapter {number}" + (
        f" ({keys['title']!s:.60})" if "title" in keys else ""
    )
    with located(place, keys=True):
        kind = _kind(keys)
        _require_own_keys(keys, kind)
        changes = _options(keys, (*CHAPTER_KEYS, *KINDS[kind]), defaults)
        for key in changes.keys() & WHOLE_FILM:
            raise InputError(f"{key} is the same for all chapters. Move it above the first table.")
        source = _given(keys, "source", values.path) or shared["source"]
        if source is None and kind not in (*CARDS, "explain", "image"):
            raise InputError("source is missing. Name a scene or a data file, here or at the top.")
        vs = _given(keys, "vs", tables) or ()
        for each in vs:
            refuse_code(each)
        return ChapterPlan(
            place,
            kind,
            None if kind == "image" else source,
            changes,
            shared["wording"] | (_given(keys, "wording", wording_lines) or {}),
            _given(keys, "intro", _lines) or (),
            _given(keys, "outro", _lines) or (),
            _card_text(keys, kind),
            _given(keys, "show", one_of("show", ("points", "clusters", "table"))) or "points",
            _topic(keys, topics) if kind == "explain" else None,
            tuple(vs),
            _given(keys, "teaches", values.text),
            tuple(_given(keys, key, values.reference) for key in KINDS["why"] if key in keys),
            _given(keys, "new", values.path),
            _given(keys, "key", values.text),
            _image(keys, path.parent),
        )


def _kind(keys: Mapping[str, Any]) -> str:
    """Without `kind`, a key that only one kind takes tells it."""
    implied = {"topic": "explain", "point": "why", "new": "diff", "image": "image"}
    implied |= {"vs": "compare", "text": "text"}
    usual = next((kind for key, kind in implied.items() if key in keys), "run")
    kind = str(one_of("kind", KINDS)(keys.get("kind", usual)))
    for key in keys.keys() & {key for own in KINDS.values() for key in own} - {*KINDS[kind]}:
        raise InputError(f"{key} does not apply to a chapter of kind {kind!r}. Leave it out.")
    return kind


def _require_own_keys(keys: Mapping[str, Any], kind: str) -> None:
    if kind == "why" and "point" not in keys:
        raise InputError("point is missing. Give the name or the row of the point to explain.")
    if kind == "diff" and not keys.keys() & {"new", "vs"}:
        raise InputError('Give the later data as new = "later.csv", or vs = [{ eps = 0.5 }].')
    if kind == "image" and "image" not in keys:
        raise InputError('image is missing. Name a PNG or a JPEG, as image = "photo.png".')


def _image(keys: Mapping[str, Any], folder: Path) -> Path | None:
    if not (name := _given(keys, "image", values.path)):
        return None
    if not os.path.isfile(path := folder.absolute() / Path(name).expanduser()):  # noqa: PTH113
        raise InputError(f"There is no image {name}. Give its path from the lesson's folder.")
    return path


def _options(keys: Mapping[str, Any], own: tuple[str, ...], defaults: Options) -> dict[str, Any]:
    for key in sorted(keys.keys() - {*own, *defaults.specs}):
        if key in ("file", "points", "shapes"):
            raise InputError(f"{key} belongs to a scene. Give source, or a [scenes.NAME] table.")
        raise unknown("key", key, [*own, *defaults.specs])
    refuse_code(keys)
    return {key: value for key, value in keys.items() if key not in own}


def _topic(keys: Mapping[str, Any], topics: Collection[str]) -> str:
    if "topic" not in keys:
        raise InputError(f"topic is missing. Give one of: {', '.join(topics)}.")
    return str(one_of("topic", topics)(keys["topic"]))


def _card_text(keys: Mapping[str, Any], kind: str) -> tuple[str, ...]:
    lines: tuple[str, ...] = _given(keys, "text", _lines) or ()
    if kind == "text" and not lines:
        raise InputError('text is missing. Give a few lines, as text = ["one", "two"].')
    remedy = "Split it over two chapters."
    limits.require(len(lines), limits.CARD_LINES, "lines of text", remedy)
    limits.require(sum(map(len, lines)), limits.CARD_CHARACTERS, "characters of text", remedy)
    return lines


def _given(keys: Mapping[str, Any], key: str, parse: values.Parser) -> Any:
    return parsed(key, parse, keys[key]) if key in keys else None


def _lines(value: Any) -> tuple[str, ...]:
    lines = value.splitlines() if isinstance(value, str) else value
    if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
        raise ValueError("text, or a list of lines")
    return tuple(line.strip() for line in lines if line.strip())


def _named_tables(value: Any) -> Any:
    if not isinstance(value, dict) or not all(isinstance(each, dict) for each in value.values()):
        raise ValueError("tables such as [scenes.mine]")
    return value
