"""`check`, with its witness in words and close up."""

from typing import TYPE_CHECKING

import numpy as np

from stepdbscan.analysis.digits import distance_text, weight_text
from stepdbscan.analysis.report import SHOWN
from stepdbscan.families.dbscan.reports.check import ROUNDING, Check
from stepdbscan.families.dbscan.reports.witness import Witness
from stepdbscan.film.report import DrawnReport, result_film
from stepdbscan.film.setup import Setup
from stepdbscan.story.comparison import MOST_RINGED
from stepdbscan.story.language import language_of
from stepdbscan.story.wording import Words

if TYPE_CHECKING:
    from stepdbscan.film.film import Film


class DrawnCheck(Check, DrawnReport):
    @property
    def witness(self) -> str | None:
        english = language_of("en")
        weighted = self._solution.points.weights is not None
        words = Words(english.wording, english, {}, weighted=weighted)
        return self._witness and self._sentence(self._witness, words)

    def _sentence(self, witness: Witness, words: Words) -> str:
        space, (point, *others) = self._solution.space, witness.points
        other, listed = [*others, point][0], witness.evidence
        distance = float(space.distances(np.array([point]), np.array([other]))[0])
        names = [words.point(space.points, each) for each in listed[:SHOWN]]
        key, count = f"witness_{witness.kind}", space.counts[point].item()
        if distance == np.inf:
            key += "_unstored"
        return words(
            key,
            point=words.point(space.points, point),
            other=words.point(space.points, other),
            label=self._given(point),
            other_label=self._given(other),
            n=count,
            weight=weight_text(count, self._solution.min_samples),
            min_samples=self._solution.min_samples,
            distance=distance_text(distance, space),
            points=", ".join(names) + ", …" * (len(listed) > SHOWN),
        )

    def _given(self, point: int) -> str:
        return self._labelling.name(self._labelling.labels[point])

    def film(self, setup: Setup, moving: bool) -> "Film":
        if self._witness:
            from stepdbscan.families.dbscan.films.close_up import close_up

            said = self._sentence(self._witness, setup.words)
            return close_up(setup, self._solution, self._labelling, self._witness, said)
        key = "check_rounding" if self.cause == ROUNDING else f"check_{self.verdict}"
        caption = setup.words(key, n=len(self.points))
        return result_film(setup, caption, None, tuple(self.points[:MOST_RINGED]))
