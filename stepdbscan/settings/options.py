"""Every option, defined once for the command line, scene files and Python keywords."""

import reprlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from stepdbscan.settings import values
from stepdbscan.settings.cues import Cue, cues
from stepdbscan.settings.errors import InputError, unknown
from stepdbscan.settings.registry import LANGUAGES, METRIC_ALIASES, METRICS, THEMES

DATA, CLUSTERING, PICTURE = "data", "clustering", "picture"
READING = ("sheet", "encoding", "decimal")
"""The options that decide how a file becomes a table."""
Reference = str | int


@dataclass(frozen=True)
class Spec:
    """How an option is typed and read. A family lists one for each option of its own."""

    group: str
    metavar: str
    """Empty for a switch."""
    parse: values.Parser
    help: str
    default: Any = None
    outdates: tuple[str, ...] = ()
    """Options that go back to their defaults when this one is given, as it does for them."""
    has_control: bool = True
    """Whether the stepper offers it. One that is accepted but changes nothing is not offered."""


def _option(default: Any, group: str, metavar: str, parse: values.Parser, summary: str) -> Any:
    return field(default=default, metadata={"spec": Spec(group, metavar, parse, summary, default)})


def one_of(kind: str, names: Iterable[str]) -> values.Parser:
    def parse(value: Any) -> str:
        if str(value).lower() not in names:
            raise unknown(kind, value, names)
        return str(value).lower()

    return parse


def choice(default: str | None, group: str, kind: str, names: str, summary: str) -> Spec:
    return Spec(group, "|".join(names.split()), one_of(kind, names.split()), summary, default)


def _choice(default: str | None, group: str, kind: str, names: str, summary: str) -> Any:
    return field(default=default, metadata={"spec": choice(default, group, kind, names, summary)})


def _metric(value: Any) -> Any:
    if callable(value):
        return value
    name = METRIC_ALIASES.get(str(value).lower(), value)
    return one_of("metric", [*METRICS, "precomputed"])(name)


def _name_or_file(kind: str, names: Iterable[str]) -> values.Parser:
    def parse(value: Any) -> str:
        if str(value).lower().endswith(".toml"):
            return str(Path(value).expanduser())
        return str(one_of(kind, names)(value))

    return parse


def _on_or_off(value: Any) -> str:
    word = ("on" if value else "off") if isinstance(value, bool) else value
    return str(one_of("value of captions", ("on", "off"))(word))


def _voice(value: Any) -> str:
    return str(value) if isinstance(value, Path) else values.text(value)


_REFERENCES = values.listed(values.reference)


@dataclass(frozen=True)
class Options:
    """None stands for "work it out": from the data, the algorithm or the output format."""

    algorithm: Any
    """The family's class. All that is known of it here is its `name`, `options` and `uses`."""
    offered: Mapping[str, Spec] = field(repr=False)
    """The options that families add, `algorithm` among them."""
    chosen: Mapping[str, Any] = field(default_factory=dict)
    """The values that those were given."""

    columns: tuple[Reference, ...] | None = _option(
        None, DATA, "A,B", _REFERENCES, "coordinate columns: names, or positions from 1"
    )
    names: Reference | tuple[Any, ...] | None = _option(
        None, DATA, "COLUMN", values.column_or_values, "the column that names the points"
    )
    weight: Reference | tuple[Any, ...] | None = _option(
        None, DATA, "COLUMN", values.column_or_values, "the column of sample weights"
    )
    truth: Reference | tuple[str, ...] | None = _option(
        None, DATA, "COLUMN", values.column_or_texts, "the known classes, to score against"
    )
    sheet: Reference | None = _option(
        None, DATA, "SHEET", values.reference, "a workbook's sheet: name, or position from 1"
    )
    encoding: str | None = _option(None, DATA, "NAME", values.encoding, "a text file's encoding")
    decimal: str | None = _choice(
        None, DATA, "decimal mark", "point comma", "settles 45,000 and 45.000 in a file"
    )
    scale: str = _choice("none", DATA, "scale", "none standard minmax", "rescale each column")

    eps: float | None = _option(
        None, CLUSTERING, "RADIUS", values.radius, "such as 0.3 or sqrt(10) (default: suggested)"
    )
    min_samples: int = _option(
        5, CLUSTERING, "N", values.whole(1), "points within eps that make a core, itself included"
    )
    metric: str | Callable[..., float] = _option(
        "euclidean", CLUSTERING, "NAME", _metric, ", ".join(METRICS)
    )
    p: float | None = _option(None, CLUSTERING, "P", values.power, "the power of minkowski")
    axis_weights: tuple[float, ...] | None = _option(
        None, CLUSTERING, "W,W", values.listed(values.positive), "minkowski's weight for each axis"
    )
    order: str | tuple[Reference, ...] = _option(
        "rows", CLUSTERING, "ORDER", values.order, "rows, reverse, random, or points to visit first"
    )
    seed: int = _option(0, CLUSTERING, "N", values.whole(0), "seed of every random choice")

    step: str = _choice(
        "auto", PICTURE, "step", "auto event point wave cluster", "how much happens in one step"
    )
    steps: tuple[int, int | None] | None = _option(
        None, PICTURE, "A-B", values.span, "only these steps; a still shows the last of them"
    )
    dwell: tuple[str, ...] | None = _option(
        None, PICTURE, "EVENTS", values.listed(values.text), "stage only these events, or none"
    )
    pace: str = _choice(
        "lecture", PICTURE, "pace", "lecture flipbook", "flipbook is exactly one frame a step"
    )
    motion: str = _choice("full", PICTURE, "motion", "full none", "none gives cuts only")
    fps: float | None = _option(
        None,
        PICTURE,
        "N",
        values.between(0.1, 120),
        "frames a second (GIF 20, MP4 30, flipbook 10)",
    )
    duration: float | None = _option(
        None, PICTURE, "SECONDS", values.between(1, 36_000), "length of the film"
    )
    size: tuple[int, int] | None = _option(
        None, PICTURE, "WxH", values.size, "pixels (GIF and HTML 1280x720, others 1920x1080)"
    )
    title: str | None = _option(None, PICTURE, "TEXT", values.text, "the heading of the frame")
    theme: str = _option(
        "light", PICTURE, "light|dark|FILE", _name_or_file("theme", THEMES), "or your own .toml"
    )
    lang: str = _option(
        "en", PICTURE, "en|zh|FILE", _name_or_file("language", LANGUAGES), "or your own .toml"
    )
    captions: str = _option(
        "on", PICTURE, "on|off", _on_or_off, "off leaves them out of the picture"
    )
    voice: str | None = _option(
        None, PICTURE, "NAME", _voice, "narrate an MP4: en_US-ljspeech-medium, or FILE.onnx"
    )
    layout: str = _choice(
        "lecture", PICTURE, "layout", "lecture plot", "plot leaves out the side column"
    )
    quiz: bool = _option(False, PICTURE, "", values.switch, "the player asks before it shows")
    view: tuple[Reference, ...] | None = _option(
        None, PICTURE, "A,B", _REFERENCES, "two of the columns to draw, in place of a projection"
    )
    window: tuple[float, ...] | None = _option(
        None, PICTURE, "X0,X1,Y0,Y1", values.window, "the part to show, as the axes read"
    )
    focus: tuple[Reference, ...] | None = _option(
        None, PICTURE, "POINTS", _REFERENCES, "the points to use as examples: names, or rows"
    )
    cue: tuple[Cue, ...] | None = _option(None, PICTURE, "TABLES", cues, "a lecturer's cues")

    @property
    def specs(self) -> dict[str, Spec]:
        return {**SHARED, **self.offered, **self.algorithm.options}

    def __getitem__(self, name: str) -> Any:
        if name in SHARED or name == "algorithm":
            return getattr(self, name)
        if name not in self.specs:
            raise unknown("option", name, self.specs)
        return self.chosen.get(name, self.specs[name].default)

    def update(self, changes: Mapping[str, Any], strict: bool = True) -> "Options":
        """A copy with the changes parsed and applied. A change to None restores the default.

        If `strict`, a change must bear on the algorithm. A scene may hold options for several.
        """
        named = {canonical(key): value for key, value in changes.items()}
        updated, changed = self, {name for name, value in named.items() if value is not None}
        if "algorithm" in named:
            updated = replace(self, algorithm=self._parse("algorithm", named.pop("algorithm")))
        given = {name: updated._parse(name, value) for name, value in named.items()}
        stale = updated._outdated(changed, strict)
        kept = {name: value for name, value in self.chosen.items() if name not in stale}
        shared = {name: SHARED[name].default for name in stale & SHARED.keys()}
        shared |= {name: value for name, value in given.items() if name in SHARED}
        own = {name: value for name, value in given.items() if name not in SHARED}
        updated = replace(updated, **shared, chosen=kept | own)
        for name in [name for name, value in named.items() if value is not None]:
            updated._require_bearing(name, strict)
        return updated

    def _outdated(self, given: set[str], strict: bool) -> set[str]:
        rivals = [(a, b) for a, spec in self.algorithm.options.items() for b in spec.outdates]
        for own, shared in rivals:
            if strict and shared in SHARED and {own, shared} <= given:
                raise InputError(f"{self.algorithm.name} takes {own} or {shared}. Give only one.")
        pairs = [*rivals, *((b, a) for a, b in rivals)]
        return {old for new, old in pairs if new in given} - given

    def _parse(self, name: str, value: Any) -> Any:
        if name not in self.specs:
            raise unknown("option", name, self.specs)
        spec = self.specs[name]
        value = spec.default if value is None else value
        return None if value is None else parsed(name, spec.parse, value)

    def _require_bearing(self, name: str, strict: bool) -> None:
        if name in ("p", "axis_weights") and self.metric != "minkowski":
            raise InputError(f"{name} applies to minkowski only. Add --metric minkowski.")
        if strict and name in ("eps", "min_samples") and name not in self.algorithm.uses:
            raise InputError(f"{name} does not apply to {self.algorithm.name}. Leave it out.")
        if strict and name not in SHARED and name not in self.algorithm.options:
            raise InputError(
                f"{name} does not apply to {self.algorithm.name}. Leave it out, or give the "
                f"--algorithm that it is for ({self.specs[name].help.partition(':')[0]})."
            )

    def differs(self, other: "Options", group: str) -> bool:
        names = (name for name, spec in self.specs.items() if spec.group == group)
        return any(name not in other.specs or self[name] != other[name] for name in names)


SHARED: dict[str, Spec] = {f.name: f.metadata["spec"] for f in fields(Options) if f.metadata}


def canonical(key: str) -> str:
    return key.replace("-", "_").replace("min_pts", "min_samples")


def parsed(name: str, parse: values.Parser, value: Any) -> Any:
    try:
        return parse(value)
    except InputError:
        raise
    except ValueError as wanted:
        raise InputError(f"{name} must be {wanted}, not {reprlib.repr(value)}.") from None
