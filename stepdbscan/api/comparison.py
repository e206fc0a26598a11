"""What `run.compare` returns."""

import re
import reprlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from stepdbscan.api.saveable import Drawable, ShownAsPicture
from stepdbscan.film.setup import Setup
from stepdbscan.settings import limits
from stepdbscan.settings.advice import Advice
from stepdbscan.settings.errors import InputError, located
from stepdbscan.settings.options import PICTURE, READING, SHARED, Options, canonical

if TYPE_CHECKING:
    from stepdbscan.film.film import Film


class Comparison(ShownAsPicture):
    """A run and one to three variations on it, side by side. It prints as a line for each."""

    _keeps_cues = True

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
        self._variations, self._others = variations, []
        for number, each in enumerate(variations, 1):
            with located(_label(number, each)):
                self._others.append(self._other(each, strict and bool(given)))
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
            if name in (*READING, "truth") or (spec and spec.group == PICTURE):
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

    def _announce(self) -> None:
        """Set each run to work. An error or a notice says which variation it is about."""
        self._setup.announce()
        for number, (each, other) in enumerate(zip(self._variations, self._others, strict=True), 1):
            label = _label(number, each)
            with located(label), other.notices.about(label):
                try:
                    other.announce()
                except InputError as error:
                    raise _with_inherited(error, each, other.options) from None

    def _film(self, setup: Setup, moving: bool) -> "Film":
        from stepdbscan.film.score import with_ending

        return with_ending(self._styled(setup), self._side_by_side)

    def _side_by_side(self, setup: Setup) -> "Film":
        from stepdbscan.film.runs import side_by_side

        return side_by_side(self._styled(setup), lesson=self._lesson)

    def _styled(self, setup: Setup) -> list[Setup]:
        """All the runs, with the picture options of the first."""
        style = {
            name: setup.options[name] for name, spec in SHARED.items() if spec.group == PICTURE
        }
        others = [
            other.restyled(style if title is None else style | {"title": title})
            for other, title in zip(self._others, self._titles, strict=True)
        ]
        return [setup, *others]

    def __repr__(self) -> str:
        lines = [each.summary() for each in (self._setup, *self._others)]
        return "\n".join(lines + self._ranking())

    def _ranking(self) -> list[str]:
        """If the classes are known, a line with each run's index and one on which did best."""
        if (classes := self._setup.points.classes) is None:
            return []
        from stepdbscan.analysis.score import written
        from stepdbscan.film.run_names import run_names
        from stepdbscan.film.runs import DrawnRun
        from stepdbscan.story.score import verdict

        setups = self._styled(self._setup.restyled({"lang": "en"}))
        scores = [each.score(classes) for each in setups]
        names = [f"run {number}" for number in range(1, len(setups) + 1)]
        if len(classes.codes) <= limits.DRAWN_POINTS:
            names = run_names(list(map(DrawnRun, setups)))
        each = "; ".join(map("{} for {}".format, written(scores), names))
        return [f"The adjusted Rand index is {each}.", verdict(setups[0].words, scores, names)]


def _label(number: int, variation: object) -> str:
    """How a message names a variation, as in "Variation 2 (eps=0.5)"."""
    if not isinstance(variation, Mapping) or not variation:
        return f"Variation {number}"
    settings = (
        f"{key}={getattr(value, '__name__', value)!s:.30}" for key, value in variation.items()
    )
    return f"Variation {number} ({', '.join(settings)})"


def _with_inherited(error: InputError, variation: object, options: Options) -> InputError:
    """The error, with a remedy added if it names an option that came from the first run.

    Advice such as "Leave out --metric" is no help there, since the first run needs that option.
    """
    if not isinstance(variation, Mapping):
        return error
    said, own = error.advice, {"algorithm", *(canonical(str(key)) for key in variation)}
    for name, spec in options.specs.items():
        inherited = name not in own and options[name] != spec.default
        if inherited and re.search(rf"\b{name}\b", said):
            remedy = f"It inherits {name} from the first run, and you can set {name} in it"
            example = "" if spec.default is None else f", as {name}={spec.default!r}"
            forms = said, said.with_flags, said.with_keys
            examples = example, example.replace("'", ""), example
            worded = (f"{form} {remedy}{end}." for form, end in zip(forms, examples, strict=True))
            return InputError(Advice.worded(*worded))
    return error
