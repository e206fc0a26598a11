"""What the forms of DBSCAN share: their result, their reports, and how they are shown."""

from abc import ABC
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

from stepdbscan.analysis.digits import full_text
from stepdbscan.analysis.report import counted
from stepdbscan.engine.state import Result
from stepdbscan.families.dbscan import events as ev
from stepdbscan.families.dbscan.algorithms.query import Frontier, Query
from stepdbscan.families.dbscan.facts.solution import Solution
from stepdbscan.families.dbscan.facts.ties import safer_eps
from stepdbscan.families.dbscan.facts.tune import Tuning
from stepdbscan.families.dbscan.options import OPTIONS
from stepdbscan.families.dbscan.state import DbscanState
from stepdbscan.film.family import Family
from stepdbscan.settings.errors import InputError, notice
from stepdbscan.settings.options import Options
from stepdbscan.space.neighbours import TIE, Neighbourhoods, Space
from stepdbscan.space.sparse import SparseIndex
from stepdbscan.space.spreads import unlike_columns
from stepdbscan.story.wording import Words


class Dbscan(Family, ABC):
    """The base class of the three built-in forms and of a user's own generator.

    A subclass gives `pseudocode` and `events`. This class settles eps and the border rule, and
    holds the `Solution` from which labels and reports come without running any events.
    """

    options = OPTIONS
    narrator = "stepdbscan.families.dbscan.films.narration:DbscanNarrator"
    illustrator = "stepdbscan.families.dbscan.films.picture:DbscanIllustrator"
    uses: ClassVar[tuple[str, ...]] = ("eps", "min_samples", "weight", "order")
    space: Neighbourhoods

    phases: ClassVar[tuple[str, ...]] = ()
    """The lines at which a new part of the algorithm begins."""
    lines_by_rule: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """Lines that only apply under some border rules, with those rules."""
    built_in: ClassVar[bool] = False
    """Whether it is one of our forms, whose events are known to end in the `Solution`."""
    usual_border = "first"
    queues = True
    decides_on_visit = False
    """Whether a point without a role is one that was never visited."""

    def __init__(self, space: Space, settings: Options) -> None:
        self.border: str = settings["border"] or self.usual_border
        super().__init__(
            space, replace(settings, chosen={**settings.chosen, "border": self.border})
        )
        self.eps = settings.eps or _suggested_eps(space, settings.min_samples)
        if isinstance(space.index, SparseIndex) and self.eps > space.index.horizon:
            raise InputError(
                f"This run holds only the distances up to {space.index.horizon:g}. "
                "For a larger eps, fit the estimator again."
            )
        self.space = self.balls = space.at(self.eps)
        self.solution = Solution(self.space, settings, self.order, self.border)
        rules = self.lines_by_rule
        self.pseudocode = {
            line: text
            for line, text in self.pseudocode.items()
            if line not in rules or self.border in rules[line]
        }

    def arguments(self) -> tuple[list[int], Query, float, Frontier, bool]:
        """For a generator: points, neighbours, min_samples, queue and takes_borders."""
        queue = Frontier(self.settings["frontier"], self.settings.seed)
        # Weights that add up to min_samples on paper may fall just short in floating point.
        least = self.settings.min_samples * (1 - TIE)
        neighbours = Query(self.solution.structure)
        return self.order.tolist(), neighbours, least, queue, self.border == "first"

    def start(self) -> DbscanState:
        return DbscanState.initial(self.points)

    def shortcut(self) -> Result | None:
        return Result(self.solution.codes, self.solution.labels)

    def parameters(self, words: Words) -> dict[str, str]:
        eps = self.space.eps
        return {
            "eps": words("eps_suggested" if self.settings.eps is None else "eps", eps=eps),
            "min_samples": words("min_samples", min_samples=self.settings.min_samples),
        }

    def summary(self, result: Result) -> str:
        size, clusters = (
            counted(len(self.points.present), "point"),
            counted(result.clusters, "cluster"),
        )
        setting = f"eps = {full_text(self.space.eps)}, min_samples = {self.settings.min_samples}"
        found = f"{clusters}, {result.noise:,} noise. {self._hint(result) or ''}"
        return f"DBSCAN on {size}, {setting}: {found}".strip()

    def advice(self, result: Result) -> Iterator[str]:
        if hint := self._hint(result):
            yield hint

    def caveat(self, words: Words) -> str | None:
        # Under another border rule, scikit-learn differs in border points at any eps.
        key = "tie_decides" if self.border == "first" else "tie_decides_cores"
        return self._safer_eps and words(key, eps=self._safer_eps)

    @cached_property
    def _safer_eps(self) -> str | None:
        return safer_eps(self.solution)

    def _hint(self, result: Result) -> str | None:
        """Which way to move eps, if the run is all noise or one blob."""
        if not result.clusters:
            return (
                f"Every point is noise: raise eps above {self.space.eps:g}, or lower min_samples."
            )
        if result.clusters == 1 and result.sizes.max() >= 0.98 * len(self.points.present):
            return f"Everything is one cluster: to split it, lower eps below {self.space.eps:g}."
        return None

    def claims(self) -> Iterator[tuple[int, int]]:
        """Each border point with the core that takes it."""
        structure, labels = self.solution.structure, self.solution.labels
        if self.border != "first" or not self.queues:
            points, cores = self.solution.attachments
        elif self.settings["frontier"] == "queue" and self.space.hold_graph():
            points, cores = structure.first_to_reach(self.order, labels)
        else:
            return self.claims_of_a_run()
        return zip(points.tolist(), cores.tolist(), strict=True)

    def claims_of_a_run(self) -> Iterator[tuple[int, int]]:
        taking = (ev.BorderAssigned, ev.NoiseReclaimed)
        return ((event.point, event.core) for event in self.events() if isinstance(event, taking))


def _suggested_eps(space: Space, min_samples: int) -> float:
    tuning = Tuning(space, min_samples)
    notice(
        f"No eps was given: using the suggested eps = {tuning.eps:g}. `stepdbscan tune` shows why."
    )
    if tuning.warning:
        notice(tuning.warning)
    if unlike := unlike_columns(space):
        notice(unlike)
    return tuning.eps
