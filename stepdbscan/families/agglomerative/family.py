"""The family of hierarchical clustering: it builds the tree of merges, and then cuts it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.cluster import hierarchy

from stepdbscan.analysis.dendrogram import Dendrogram, by_first_row
from stepdbscan.analysis.digits import shortest
from stepdbscan.analysis.report import counted
from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.engine import events as ev
from stepdbscan.engine.state import MEMBER, Result, State
from stepdbscan.families.agglomerative import joining
from stepdbscan.families.agglomerative.events import GroupsJoined, TreeCut
from stepdbscan.families.agglomerative.options import OPTIONS
from stepdbscan.film.family import Family
from stepdbscan.settings import limits
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import Options
from stepdbscan.space.density import require_every_distance
from stepdbscan.space.neighbours import Space
from stepdbscan.story.wording import Words


@dataclass(eq=False)
class JoiningState(State):
    """The labels after some events, and the merges made so far."""

    joins: int = 0
    """How many merges are in force. The cut undoes those above it."""

    def apply(self, event: ev.Event) -> None:
        if isinstance(event, GroupsJoined):
            self.codes[event.point] = self.codes[event.other] = MEMBER
            self.link(self.joins, event.point, event.other)
            self.joins += 1
        elif isinstance(event, TreeCut):
            self.joins = event.joins
            self.links[self.joins :] = -1
        else:
            super().apply(event)


class Agglomerative(Family):
    """The algorithm `agglomerative`. Its tree is cut into k clusters, or at the height eps."""

    name, title, pseudocode = "agglomerative", "Hierarchical clustering", joining.PSEUDOCODE
    options = OPTIONS
    narrator = "stepdbscan.families.agglomerative.narration:JoiningNarrator"
    illustrator = "stepdbscan.families.agglomerative.picture:JoiningIllustrator"
    uses = ("eps", "order")

    def __init__(self, space: Space, settings: Options) -> None:
        super().__init__(space, settings)
        size, self.method = len(self.order), settings["linkage"]
        limits.require(size, limits.LINKED_POINTS, "points for agglomerative", "Try hdbscan.")
        if self.method == "ward" and settings.metric != "euclidean":
            raise InputError("Ward's linkage uses means, so it is Euclidean. Leave out --metric.")
        require_every_distance(space)
        self.eps = None if settings["k"] else settings.eps
        self.k = None if self.eps else settings["k"] or min(2, size)
        if self.k and self.k > size:
            raise InputError(
                f"The data has only {counted(size, 'point')}, too few for {self.k} clusters. "
                "Lower --k."
            )

    @cached_property
    def linkage(self) -> Floats:
        """scipy's matrix, for the points in the order in which they are visited."""
        rows, start = self.order, 0
        gaps = np.empty(len(rows) * (len(rows) - 1) // 2)
        for place, row in enumerate(rows.tolist(), 1):
            gaps[start : (start := start + len(rows) - place)] = self.space.ruler(rows[place:])(row)
        return hierarchy.linkage(gaps, self.method) if len(gaps) else np.empty((0, 4))

    @cached_property
    def tree(self) -> Dendrogram:
        return Dendrogram(self.linkage)

    @cached_property
    def joins(self) -> int:
        """How many merges lie under the cut."""
        return self.tree.size - self.k if self.k else self.tree.merges_within(self.height)

    @property
    def height(self) -> float:
        """The height of the cut. For k clusters it lies midway between two merges."""
        if self.eps:
            return self.eps
        heights = np.r_[0, self.tree.heights, 1.1 * self.tree.heights.max(initial=0) or 1]
        return float(heights[self.joins : self.joins + 2].mean())

    @cached_property
    def shown_height(self) -> str | None:
        """The height as an eps that gives these clusters, or None if no eps does."""

        def fits(height: float) -> bool:
            return self.tree.merges_within(height) == self.joins

        return shortest(self.height, fits, 6 if self.eps else 3) if fits(self.height) else None

    def cut_label(self, words: Words) -> str:
        shown = self.shown_height
        return words("cut_level", eps=shown) if shown else words("k", k=self.k)

    @cached_property
    def labels(self) -> Ints:
        return by_first_row(self.tree.groups(self.joins))

    def events(self) -> Iterator[ev.Event]:
        yield from joining.agglomerate(joining.Groups(self.space, self.order, self.tree))
        yield TreeCut(self.height, self.joins, "cut")
        for cluster in range(self.labels.max() + 1):
            yield from ev.cluster_of(self.order[self.labels == cluster].tolist(), cluster, "cut")

    def start(self) -> JoiningState:
        return JoiningState.initial(self.points)

    def shortcut(self) -> Result:
        return Result.of_labels(self.points, self.order, self.labels)

    def advice(self, result: Result) -> Iterator[str]:
        if (
            self.method == "single"
            and result.clusters > 1
            and result.sizes.max() > 0.99 * self.tree.size
        ):
            yield "The cut only split off outliers. Cut lower, or try --linkage ward."

    def parameters(self, words: Words) -> dict[str, str]:
        cut = {"eps": self.cut_label(words)} if self.eps else {"k": words("k", k=self.k)}
        return {"linkage": words(f"linkage_{self.method}"), **cut}
