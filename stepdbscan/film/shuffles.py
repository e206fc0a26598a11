"""Runs in shuffled orders, and the picture of the points that moved."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from stepdbscan.analysis.shuffles import Shuffles
from stepdbscan.data.arrays import Ints
from stepdbscan.film.setup import Setup
from stepdbscan.settings import values
from stepdbscan.settings.options import parsed

if TYPE_CHECKING:
    from stepdbscan.film.film import Film

MOST_SHUFFLES = 10_000


def shuffles_film(setup: Setup, report: Shuffles) -> "Film":
    """The result, with the points that moved ringed unless they are too many to tell apart."""
    from stepdbscan.film.report import result_film
    from stepdbscan.story.comparison import MOST_RINGED

    marked = tuple(report.unstable) if len(report.unstable) <= MOST_RINGED else ()
    key = "shuffles_once" if report.shuffles == 1 else "shuffles_map"
    caption = setup.words(key, shuffles=report.shuffles, n=len(report.unstable))
    return result_film(setup, caption, None, marked)


def shuffled_labels(setup: Setup, count: object) -> Iterator[Ints]:
    """The labels under `count` random orders. A bad count is refused before any clustering."""
    return _shuffled(setup, parsed("shuffles", values.whole(1, MOST_SHUFFLES), count))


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
