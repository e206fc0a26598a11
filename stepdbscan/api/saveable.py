"""`save`, `figure`, `frames` and `player`, written once for runs, reports and lessons.

Each of the four applies its keywords to a copy of the object, asks the copy for a `Film`, and
hands that to a writer. Films are imported late, so matplotlib loads only when something is drawn.
"""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from stepdbscan.api.keywords import SaveOptions, lists_options
from stepdbscan.api.languages import check_language
from stepdbscan.export import outputs
from stepdbscan.film.setup import Setup
from stepdbscan.render.house_style import theme_of
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import Options

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from stepdbscan.data.arrays import Pixels
    from stepdbscan.film.film import Film
    from stepdbscan.notebook.display import Player


class Saveable(ABC):
    """Anything that users can save as a film, slides or a picture: a run, a report or a lesson."""

    @abstractmethod
    def _with(self, options: Mapping[str, Any]) -> Self:
        """A copy with some options changed."""

    @abstractmethod
    def _made(self, moving: bool) -> "Film":
        """Its film. `moving` is false for a still, which may show something else."""

    @abstractmethod
    def _inputs(self) -> Sequence[Path]:
        """The files that it was read from, which no output may replace."""

    @property
    @abstractmethod
    def _options(self) -> Options: ...

    def _ready(self, options: Mapping[str, Any]) -> Self:
        varied = self._with(options)
        check_language(varied._options.lang)
        return varied

    @lists_options(SaveOptions)
    def save(self, *paths: str | Path, **options: Unpack[SaveOptions]) -> None:
        """Write each file in the format that its suffix names.

        The suffixes are .gif, .mp4, .html, .pdf, .pptx, .png, .svg, .vtt and .srt. Every file is
        checked before the first is written. The keywords apply to this call only.
        """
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

    @lists_options(SaveOptions)
    def figure(self, **options: Unpack[SaveOptions]) -> "Figure":
        """The picture as a matplotlib Figure. Its `axes[0]` is in data coordinates, unless the
        points have moved to their true distances from one of them.
        """
        return self._ready(options)._made(False).figure()

    @lists_options(SaveOptions)
    def frames(self, **options: Unpack[SaveOptions]) -> Iterator["Pixels"]:
        """The frames that an MP4 would hold, as RGB arrays that you may keep or change."""
        from stepdbscan.export.frames import frames

        return frames(self._ready(options)._made(True))

    @lists_options(SaveOptions)
    def player(self, **options: Unpack[SaveOptions]) -> "Player":
        """A player for a notebook, which goes on working with no kernel."""
        from stepdbscan.notebook.display import Player

        return Player(self._ready(options)._made(True))


class Drawable(Saveable):
    """A `Saveable` that is made from one `Setup`, which is all of them but a lesson."""

    _setup: Setup
    _keeps_cues = False
    """Whether it plays the cues of the run that it came from. They would not fit a report."""

    @abstractmethod
    def _film(self, setup: Setup, moving: bool) -> "Film":
        """Its film, drawn with the picture options of `setup`."""

    def _varied(self, options: Mapping[str, Any]) -> Setup:
        """Only picture options may change, because a report's findings are already worked out."""
        return self._setup.restyled(options)

    def _announce(self) -> None:
        """Give the notices about the labels that it shows, unless they have been given."""
        self._setup.announce()

    def _with(self, options: Mapping[str, Any]) -> Self:
        twin = copy.copy(self)
        twin._setup = self._varied(options if self._keeps_cues else {"cue": None, **options})
        return twin

    def _made(self, moving: bool) -> "Film":
        return self._film(self._setup, moving)

    @property
    def _options(self) -> Options:
        return self._setup.options

    def _inputs(self) -> Sequence[Path]:
        return self._setup.source.paths


class ShownAsPicture(Drawable):
    """A `Drawable` that a notebook displays as its last picture, where a report displays text."""

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        from stepdbscan.notebook.display import picture_bundle

        return picture_bundle(self._with({})._made(moving=False), repr(self))
