"""What `run.compare` returns."""

import reprlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from stepdbscan.api.saveable import Drawable, ShownAsPicture
from stepdbscan.film.setup import Setup
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import PICTURE, READING, SHARED, canonical

if TYPE_CHECKING:
    from stepdbscan.film.film import Film


class Comparison(ShownAsPicture):
    """A run and one to three variations on it, side by side. It prints as a line for each."""

    def __init__(
        self, setup: Setup, given: Sequence[object], lesson: str | None = None, strict: bool = True
    ) -> None:
        """Each of `given` is a dict of options or another run. With none, it takes the scene's.

        `lesson` is the closing caption. If `strict`, a given option must apply to its algorithm.
        """
        self._setup, variations = setup, given or setup.source.vs
        self._lesson = lesson or (None if given or setup.departs else setup.source.teaches)
        if not 1 <= len(variations) <= 3:
            raise InputError(
                "Give one to three variations, such as --vs eps=0.5, or vs in the scene."
            )
        self._others = [self._other(each, strict and bool(given)) for each in variations]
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

        style = {
            name: setup.options[name] for name, spec in SHARED.items() if spec.group == PICTURE
        }
        others = [
            other.restyled(style if title is None else style | {"title": title})
            for other, title in zip(self._others, self._titles, strict=True)
        ]
        return side_by_side([setup, *others], lesson=self._lesson)

    def __repr__(self) -> str:
        return "\n".join(each.summary() for each in (self._setup, *self._others))
