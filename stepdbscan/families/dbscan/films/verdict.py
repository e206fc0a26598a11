"""The sentence and the picture of a `check` report.

A witness is the handful of points that prove some labels wrong. Its sentence is also printed, so
this module imports the drawing code only when a picture is asked for.
"""

from typing import TYPE_CHECKING

import numpy as np

from stepdbscan.analysis.digits import distance_text, weight_text
from stepdbscan.analysis.report import SHOWN
from stepdbscan.data.labels import Labelling
from stepdbscan.families.dbscan.facts.solution import Solution
from stepdbscan.families.dbscan.reports.check import ROUNDING, Check
from stepdbscan.families.dbscan.reports.witness import Witness
from stepdbscan.film.setup import Setup
from stepdbscan.story.language import language_of
from stepdbscan.story.wording import Words

if TYPE_CHECKING:
    from stepdbscan.film.film import Film


def english_witness(witness: Witness, solution: Solution, theirs: Labelling) -> str:
    """The sentence for the printed report, which is in English whatever the film's language."""
    english, weighted = language_of("en"), solution.points.weights is not None
    words = Words(english.wording, english, {}, weighted=weighted)
    return witness_sentence(witness, solution, theirs, words)


def witness_sentence(witness: Witness, solution: Solution, theirs: Labelling, words: Words) -> str:
    """The proof in words, with the names that `theirs` has for its clusters."""
    space, (point, *others) = solution.space, witness.points
    other, listed = others[0] if others else point, witness.evidence
    distance = float(space.distances(np.array([point]), np.array([other]))[0])
    names = [words.point(space.points, each) for each in listed[:SHOWN]]
    key, count = f"witness_{witness.kind}", space.counts[point].item()
    if distance == np.inf:
        # A sparse matrix holds no distance for this pair, so the sentence cannot quote one.
        key += "_unstored"
    return words(
        key,
        point=words.point(space.points, point),
        other=words.point(space.points, other),
        label=theirs.name(theirs.labels[point]),
        other_label=theirs.name(theirs.labels[other]),
        n=count,
        weight=weight_text(count, solution.min_samples),
        min_samples=solution.min_samples,
        distance=distance_text(distance, space),
        points=", ".join(names) + ", …" * (len(listed) > SHOWN),
    )


def check_film(
    setup: Setup, report: Check, witness: Witness | None, solution: Solution, theirs: Labelling
) -> "Film":
    """A close-up of the witness, or with none, the result with the points that differ ringed."""
    from stepdbscan.families.dbscan.films.close_up import close_up
    from stepdbscan.film.report import result_film
    from stepdbscan.story.comparison import MOST_RINGED

    if witness:
        caption = witness_sentence(witness, solution, theirs, setup.words)
        return close_up(setup, solution, theirs, witness, caption)
    key = "check_rounding" if report.cause == ROUNDING else f"check_{report.verdict}"
    caption = setup.words(key, n=len(report.points))
    return result_film(setup, caption, None, tuple(report.points[:MOST_RINGED]))
