"""Results that can be saved as pictures. matplotlib loads only when one is."""

import copy
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from stepdbscan.api.languages import check_language
from stepdbscan.export import outputs
from stepdbscan.families.dbscan.facts.tune import Tuning
from stepdbscan.film.report import DrawnReport
from stepdbscan.film.setup import Setup
from stepdbscan.render.house_style import theme_of
from stepdbscan.settings import registry
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import PICTURE, READING, SHARED, Options, canonical, one_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from stepdbscan.data.arrays import Pixels
    from stepdbscan.film.film import Film
    from stepdbscan.notebook.display import Player


class Saveable(ABC):
    @abstractmethod
    def _with(self, options: dict[str, Any]) -> Self:
        """The same, with some options changed."""

    @abstractmethod
    def _made(self, moving: bool) -> "Film": ...

    @abstractmethod
    def _inputs(self) -> Sequence[Path]: ...

    @property
    @abstractmethod
    def _options(self) -> Options: ...

    def _ready(self, options: dict[str, Any]) -> Self:
        varied = self._with(options)
        check_language(varied._options.lang)
        return varied

    def save(self, *paths: str | Path, **options: Any) -> None:
        """Write each file in the format that its suffix names. Keywords are picture options."""
        if not paths:
            raise InputError('Give a file name, as in save("film.mp4").')
        varied = self._ready(options)
        film, logo = cache(varied._made), theme_of(varied._options.theme).logo
        targets = outputs.checked(paths, [*varied._inputs(), *filter(None, [logo])])
        outputs.check_options(varied._options, targets)
        outputs.check_voice(varied._options, targets)
        for target in targets:
            outputs.check_film(film(not outputs.is_still(target)), target)
        for target in targets:
            outputs.write(film(not outputs.is_still(target)), target)

    def figure(self, **options: Any) -> "Figure":
        """The picture as a matplotlib Figure. Its axes are in data coordinates."""
        return self._ready(options)._made(False).figure()

    def frames(self, **options: Any) -> Iterator["Pixels"]:
        """The film that an MP4 would hold, one RGB array a frame. Each is the caller's own."""
        from stepdbscan.export.frames import frames

        return frames(self._ready(options)._made(True))

    def player(self, **options: Any) -> "Player":
        """A player for a notebook, which goes on working with no kernel."""
        from stepdbscan.notebook.display import Player

        return Player(self._ready(options)._made(True))


class Drawable(Saveable):
    """Something made from one setup."""

    _setup: Setup

    @abstractmethod
    def _film(self, setup: Setup, moving: bool) -> "Film": ...

    def _varied(self, options: dict[str, Any]) -> Setup:
        return self._setup.restyled(options)

    def _with(self, options: dict[str, Any]) -> Self:
        twin = copy.copy(self)
        twin._setup = self._varied(options)
        return twin

    def _made(self, moving: bool) -> "Film":
        return self._film(self._setup, moving)

    @property
    def _options(self) -> Options:
        return self._setup.options

    def _inputs(self) -> Sequence[Path]:
        return self._setup.source.paths


class Answer(Drawable):
    """A report that can also be drawn. It has the report's attributes, and `to_dict()`."""

    def __init__(self, setup: Setup, report: DrawnReport) -> None:
        self._setup, self._report = setup, report

    def _film(self, setup: Setup, moving: bool) -> "Film":
        return self._report.film(setup, moving)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._report, name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *dir(self._report)]

    def __repr__(self) -> str:
        return repr(self._report)

    def _repr_html_(self) -> str:
        return self._report._repr_html_()


class DrawnTuning(Tuning, DrawnReport):
    """A still is the k-distance plot; a film sweeps eps over it."""

    def film(self, setup: Setup, moving: bool) -> "Film":
        from stepdbscan.families.dbscan.films.sweep import sweep_film

        return sweep_film(setup, self)


def tuning_of(setup: Setup) -> Answer:
    return Answer(setup, DrawnTuning(setup.space, setup.options.min_samples))


class Shown(Drawable):
    """In a notebook it appears as its last picture."""

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        from stepdbscan.notebook.display import picture_bundle

        return picture_bundle(self._film(self._setup, moving=False), repr(self))


def topic_of(given: object) -> str:
    return str(one_of("topic", registry.EXPLAINERS)(str(given).replace("_", "-")))


class Explanation(Shown):
    """The film of one of DBSCAN's ideas, whichever algorithm the run has."""

    def __init__(self, setup: Setup, topic: str) -> None:
        self._topic, self._setup = topic_of(topic), setup.varied({"algorithm": None})

    def _varied(self, options: dict[str, Any]) -> Setup:
        return self._setup.varied(options | {"algorithm": None})

    def _film(self, setup: Setup, moving: bool) -> "Film":
        film: Film = registry.resolve(registry.EXPLAINERS, self._topic)(setup).film()
        return film

    def __repr__(self) -> str:
        return "\n".join(frame.caption for frame in self._film(self._setup, moving=False).steps)


class Comparison(Shown):
    """A run and one to three variations on it, side by side."""

    def __init__(self, setup: Setup, given: Sequence[object], lesson: str | None = None) -> None:
        """Each of `given` is a dict of options or another run. With none, it takes the scene's."""
        self._setup, variations = setup, given or setup.source.vs
        self._lesson = lesson or (None if given or setup.departs else setup.source.teaches)
        if not 1 <= len(variations) <= 3:
            raise InputError(
                "Give one to three variations, such as --vs eps=0.5, or vs in the scene."
            )
        self._others = [self._other(each, strict=bool(given)) for each in variations]
        self._titles = [
            each.get("title") if isinstance(each, Mapping) else None for each in variations
        ]

    def _other(self, variation: object, strict: bool) -> Setup:
        if isinstance(variation, Drawable):
            return self._on_the_same_rows(variation._setup)
        if not isinstance(variation, Mapping):
            raise InputError(
                f"compare takes runs or dicts of options, not {reprlib.repr(variation)}. "
                'Write it as compare({"eps": 0.5}, other_run).'
            )
        for name in {canonical(str(key)) for key in variation} - {"title"}:
            spec = self._setup.options.specs.get(name)
            if name in READING or (spec and spec.group == PICTURE):
                raise InputError(f"{name} is the same for all the runs. Give it outside --vs.")
        return self._setup.varied({str(key): value for key, value in variation.items()}, strict)

    def _on_the_same_rows(self, other: Setup) -> Setup:
        """Runs are compared row by row, which would be meaningless for other rows."""
        ours, theirs = self._setup.points.given, other.points.given
        if other.source is self._setup.source or np.array_equal(ours, theirs, equal_nan=True):
            return other
        raise InputError(
            "compare needs runs on the same rows, in the same order. Make the second with rerun()."
        )

    def _film(self, setup: Setup, moving: bool) -> "Film":
        from stepdbscan.film.runs import side_by_side

        looks = {
            name: setup.options[name] for name, spec in SHARED.items() if spec.group == PICTURE
        }
        others = [
            other.restyled(looks if title is None else looks | {"title": title})
            for other, title in zip(self._others, self._titles, strict=True)
        ]
        return side_by_side([setup, *others], lesson=self._lesson)

    def __repr__(self) -> str:
        return "\n".join(each.summary() for each in (self._setup, *self._others))
