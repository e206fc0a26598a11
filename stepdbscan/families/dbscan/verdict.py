"""`check`, with its witness in words and close up."""

from typing import TYPE_CHECKING

import numpy as np

from stepdbscan.analysis.check import Check
from stepdbscan.analysis.report import SHOWN
from stepdbscan.analysis.witness import Witness
from stepdbscan.film.report import DrawnReport, result_film
from stepdbscan.film.setup import Setup
from stepdbscan.space.neighbours import TIE
from stepdbscan.story.comparison import MOST_RINGED
from stepdbscan.story.language import language_of
from stepdbscan.story.wording import Words

if TYPE_CHECKING:
    from stepdbscan.film.film import Film


class DrawnCheck(Check, DrawnReport):
    @property
    def witness(self) -> str | None:
        english = language_of("en")
        return self._witness and self._sentence(self._witness, Words(english.wording, english, {}))

    def _sentence(self, witness: Witness, words: Words) -> str:
        space, (point, *others) = self._solution.space, witness.points
        other, listed = [*others, point][0], witness.evidence
        distance = float(space.distances(np.array([point]), np.array([other]))[0])
        names = [words.point(space.points, each) for each in listed[:SHOWN]]
        return words(
            f"witness_{witness.kind}",
            point=words.point(space.points, point),
            other=words.point(space.points, other),
            label=self._given(point),
            other_label=self._given(other),
            n=space.counts[point].item(),
            min_samples=self._solution.min_samples,
            distance=_telling(distance, space.eps),
            points=", ".join(names) + ", …" * (len(listed) > SHOWN),
        )

    def _given(self, point: int) -> str:
        return self._labelling.name(self._labelling.labels[point])

    def film(self, setup: Setup, moving: bool) -> "Film":
        if self._witness:
            from stepdbscan.families.dbscan.close_up import close_up

            said = self._sentence(self._witness, setup.words)
            return close_up(setup, self._solution, self._labelling, self._witness, said)
        caption = setup.words(f"check_{self.verdict}", n=len(self.points))
        return result_film(setup, caption, None, tuple(self.points[:MOST_RINGED]))


def _telling(distance: float, eps: float) -> str:
    """In as few digits as leave it on its own side of eps."""
    shown = (f"{distance:.{digits}g}" for digits in range(3, 18))
    reach = eps * (1 + TIE)
    return next(text for text in shown if (float(text) <= reach) == (distance <= reach))
