"""The HDBSCAN family: it builds the spanning tree and the condensed tree that `stages` replays."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stepdbscan.analysis.condensed import Branch, Condensed
from stepdbscan.analysis.dendrogram import Dendrogram
from stepdbscan.analysis.report import counted
from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.engine.events import CoreMeasured, Event
from stepdbscan.engine.state import MEMBER, UNLABELLED, Result, State
from stepdbscan.families.hdbscan import events as ev
from stepdbscan.families.hdbscan.options import OPTIONS
from stepdbscan.families.hdbscan.stages import PSEUDOCODE, hdbscan
from stepdbscan.film.family import Family
from stepdbscan.settings import limits
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import Options
from stepdbscan.space.density import core_distances, require_every_distance, typical
from stepdbscan.space.mutual import require_spannable, spanning_edges
from stepdbscan.space.neighbours import Space
from stepdbscan.story.wording import Words


@dataclass(eq=False)
class HdbscanState(State):
    """The labels after some events, the height of the cut, and the branches seen so far."""

    level: float = math.inf
    """Edges of this weight or more are cut."""
    born: int = 1
    weighed: int = 0
    """How many branches have had their stability compared, counted from the youngest."""

    def apply(self, event: Event) -> None:
        match event:
            case CoreMeasured():
                self.current, self.codes[event.point] = event.point, UNLABELLED
            case ev.EdgeAdded():
                self.codes[[event.source, event.point]] = MEMBER
                self.link(event.point, event.source, event.point)
            case ev.EdgesCut():
                self.level = event.level
            case ev.PointFell():
                # It is not noise: its branch takes it back, if that is kept.
                self.codes[event.point] = UNLABELLED
            case ev.BranchBorn():
                self.born += 1
            case ev.BranchWeighed():
                self.weighed += 1
            case _:
                super().apply(event)


class Hdbscan(Family):
    """The algorithm `hdbscan`. Its clusters are the most stable branches of the condensed tree."""

    name, title, pseudocode = "hdbscan", "HDBSCAN", PSEUDOCODE
    options = OPTIONS
    narrator = "stepdbscan.families.hdbscan.narration:HdbscanNarrator"
    illustrator = "stepdbscan.families.hdbscan.picture:HdbscanIllustrator"
    uses, radius_varies = ("min_samples", "order"), True

    def __init__(self, space: Space, settings: Options) -> None:
        super().__init__(space, settings)
        rows = self.points.present
        limits.require(len(rows), limits.SPANNED_POINTS, "points for hdbscan", "Cluster a sample.")
        require_every_distance(space)
        require_spannable(space, self.order)
        if settings.min_samples > len(rows):
            raise InputError(
                f"The data has only {counted(len(rows), 'point')}. Lower --min-samples."
            )
        self.core_distances: Floats = np.full(len(space), np.inf)
        self.core_distances[rows] = core_distances(space, settings.min_samples, rows)
        self.balls = space.at(typical(self.core_distances))

    @cached_property
    def _spanned(self) -> tuple[Dendrogram, Ints]:
        edges = spanning_edges(self.space, self.order, self.core_distances[self.order])
        return Dendrogram.of_edges(len(self.order), edges)

    @cached_property
    def condensed(self) -> Condensed:
        return Condensed(self._spanned[0], self.settings["min_cluster_size"])

    @property
    def cut_begins(self) -> int:
        """How many events come before the first cut: one for each point, and one for each edge."""
        return 2 * len(self.order) - 1

    def members(self, branch: Branch) -> Ints:
        """The rows that a branch holds when it is born."""
        return self.order[self.condensed.tree.leaves(branch.node)]

    def edges_cut(self, branch: Branch, level: float) -> Ints:
        """The two rows at the ends of each edge of that weight in a branch."""
        tree, ends = self._spanned
        edges: Ints = self.order[ends[tree.heights == level]]
        return edges.compress(np.isin(edges[:, 0], self.members(branch)), axis=0)

    def events(self) -> Iterator[Event]:
        return hdbscan(
            self.order, self.core_distances[self.order], self._spanned[1], self.condensed
        )

    def start(self) -> HdbscanState:
        return HdbscanState.initial(self.points)

    def shortcut(self) -> Result:
        return Result.of_labels(self.points, self.order, self.condensed.labels())

    def advice(self, result: Result) -> Iterator[str]:
        if not result.clusters:
            least = self.settings["min_cluster_size"]
            lower = "Lower --min-cluster-size or --min-samples, or use" if least > 2 else "Use"
            yield (
                f"All is noise: the points never split into two groups of {least} or more, and "
                f"HDBSCAN never takes the whole as a single cluster. {lower} --algorithm classic, "
                "which can find one cluster."
            )

    def parameters(self, words: Words) -> dict[str, str]:
        return {
            "min_cluster_size": words("min_cluster_size", n=self.settings["min_cluster_size"]),
            "min_samples": words("min_samples", min_samples=self.settings.min_samples),
        }
