"""Runs in shuffled orders, and the picture of the points that moved."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from stepdbscan.analysis.shuffles import Shuffles
from stepdbscan.data.arrays import Ints
from stepdbscan.film.report import DrawnReport, result_film
from stepdbscan.film.setup import Setup
from stepdbscan.settings import values
from stepdbscan.settings.options import parsed
from stepdbscan.story.comparison import MOST_RINGED

if TYPE_CHECKING:
    from stepdbscan.film.film import Film

MOST_SHUFFLES = 10_000


class DrawnShuffles(Shuffles, DrawnReport):
    def __init__(self, setup: Setup, count: object) -> None:
        tries = parsed("shuffles", values.whole(1, MOST_SHUFFLES), count)
        super().__init__(setup.points, setup.history.result.labels, _shuffled(setup, tries))

    def film(self, setup: Setup, moving: bool) -> "Film":
        marked = tuple(self.unstable) if len(self.unstable) <= MOST_RINGED else ()
        key = "shuffles_once" if self.shuffles == 1 else "shuffles_map"
        caption = setup.words(key, shuffles=self.shuffles, n=len(self.unstable))
        return result_film(setup, caption, None, marked)


def _shuffled(setup: Setup, count: int) -> Iterator[Ints]:
    """Only the order changes: the seed of every other choice stays, and so does a suggested eps."""
    options, algorithm = setup.options, setup.algorithm
    if algorithm.eps:
        options = options.update({"eps": algorithm.eps})
    random = np.random.default_rng(options.seed)
    for _ in range(count):
        order = tuple(random.permutation(setup.points.present).tolist())
        shared = setup.points, setup.space.index
        yield Setup(setup.source, replace(options, order=order), shared).history.result.labels
