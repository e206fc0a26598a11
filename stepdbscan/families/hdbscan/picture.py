"""How HDBSCAN looks: the spanning tree as it is cut, and the condensed tree beside it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from stepdbscan.analysis.condensed import Branch, Condensed
from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.engine.state import MEMBER
from stepdbscan.families.hdbscan import events as ev
from stepdbscan.families.hdbscan.family import Hdbscan, HdbscanState
from stepdbscan.render import marks
from stepdbscan.render.chart import Chart, ChartPanel, log_floor
from stepdbscan.render.geometry import Rect, polygon
from stepdbscan.render.illustrator import Illustrator
from stepdbscan.render.items import DrawingKit, Item, Shape
from stepdbscan.render.panels.pseudocode import PSEUDOCODE
from stepdbscan.render.panels.side import SidePanel
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.snapshot import Snapshot, codes_of, coloured_links
from stepdbscan.story.frames import Moment
from stepdbscan.story.phased import three_digits

MOST_BRANCHES, MOST_CORNERS = 150, 120
"""So many clusters and so many other branches are drawn, with so many changes of width each."""


class HdbscanIllustrator(Illustrator[Hdbscan, HdbscanState]):
    """Shows the spanning tree as links between the points, and colours them by their branch."""

    def side_panels(self) -> list[SidePanel]:
        return [
            replace(PSEUDOCODE, height=300),
            SidePanel(CondensedPanel, height=495, role="chart"),
        ]

    @cached_property
    def branch_styles(self) -> Ints:
        """Each branch's style. One that will be chosen has its cluster's style from the start."""
        condensed = self.algorithm.condensed
        styles = (len(self.styles) + np.arange(len(condensed.branches)) - 2) % marks.STYLES
        styles[[branch.number for branch in condensed.chosen()]] = self.styles[:-1]
        styles[0] = marks.NEUTRAL
        return styles

    @cached_property
    def _weights(self) -> Floats:
        """For each point, the weight of the edge by which it joined the tree."""
        weights = np.zeros(len(self.history.space))
        for event in self.history.events:
            if isinstance(event, ev.EdgeAdded):
                weights[event.point] = event.weight
        return weights

    def snapshot(self, k: int, final: bool) -> Snapshot:
        state, condensed = self.state(k), self.algorithm.condensed
        styles, tree = self.styles.take(state.labels), condensed.tree
        if not state.weighed:
            for branch in condensed.branches[1 : state.born]:
                styles[self.algorithm.order[tree.leaves(branch.node)]] = self.branch_styles[
                    branch.number
                ]
            styles[state.codes != MEMBER] = marks.NEUTRAL
        (sources, targets), labels = state.links.T, state.labels
        same = (labels[sources] == labels[targets]) & (labels[targets] >= 0)
        whole = (
            (self._weights < state.level) & (state.codes[targets] == MEMBER) & (not state.weighed)
        )
        links = np.where((same | whole)[:, None], state.links, -1)
        kinds = marks.KIND_OF_ROLE.take(state.codes)
        if not final:
            # A point that has fallen out of a branch is not noise until the branches are chosen.
            kinds[kinds == marks.CROSS] = marks.PALE_CROSS
        return Snapshot.of(codes_of(kinds, styles), None, coloured_links(links, styles))


def _worth_drawing(condensed: Condensed) -> list[Branch]:
    """The largest chosen branches with all that they hang from, and the largest of the others.

    By size alone, the trunk from which many clusters part would leave no place for them.
    """
    sizes, chosen = condensed.tree.sizes, set(condensed.chosen())
    largest = sorted(condensed.branches, key=lambda branch: -sizes[branch.node])
    drawn = set(largest[:MOST_BRANCHES])
    for leaf in [branch for branch in largest if branch in chosen][:MOST_BRANCHES]:
        branch: Branch | None = leaf
        while branch and branch not in drawn:
            drawn.add(branch)
            branch = branch.parent
    return [branch for branch in largest if branch in drawn and branch.losses]


class CondensedPanel(ChartPanel):
    """The condensed tree, in which each branch is as wide as the points that it still holds."""

    def __init__(self, kit: DrawingKit, rect: Rect, run: HdbscanIllustrator) -> None:
        self._kit, self._run, condensed = kit, run, run.algorithm.condensed
        self._tree, self._branches = condensed.tree, condensed.branches
        root = self._branches[0]
        # The chart ends just over the first split or, if there is none, over the first cut.
        top = 1.3 * (root.losses[-1 if root.children else 0][0] if root.losses else 0) or 1
        floor, name = log_floor(self._tree.heights, top), run.words.axis("hdbscan_axis")
        self.chart = Chart.of_heights(kit, rect, self._tree.size, top, floor, name, run)
        self._drawn = _worth_drawing(condensed)
        self._outline = lru_cache(None)(self._profile)
        self._shape = lru_cache(2 * len(self._drawn))(self._make_shape)

    def __call__(self, moment: Moment) -> Iterator[Item]:
        level, state = self._level(moment), self._run.state(moment.counted)
        unweighed, beaten = len(self._branches) - state.weighed, set()
        for branch in self._branches[unweighed:]:
            if branch.kept or branch in beaten:
                beaten.update(branch.children)
        if level < np.inf or moment.final:
            yield from self.chart.frame
        for branch in self._drawn:
            if level < branch.birth:
                weighed = branch.number >= unweighed
                lost = (weighed and (branch in beaten or not branch.kept)) or not branch.parent
                look = "lost" if lost else "kept" if weighed else "open"
                yield self._shape(branch, max(level, branch.losses[-1][0]), look)
        if level < np.inf and not state.weighed and not moment.final:
            line, label = self.chart.level(
                level, self._run.words("cut_level", eps=three_digits(level))
            )
            yield from (line, *label)

    def dragged_to(self, level: float) -> int:
        """There is no one cut to set, so dragging goes to when the falling cut stood there."""
        found = 2 * self._tree.size - 2
        for at, event in enumerate(self._run.history.events):
            if isinstance(event, ev.EdgesCut):
                if event.level < level:
                    break
                found = at
        return found

    def _level(self, moment: Moment) -> float:
        """The height of the cut, which glides from one event's level to the next."""
        level = self._run.state(moment.k).level
        if moment.arrivals and level < np.inf:
            return float(np.interp(moment.reached, *self._descent))
        return level

    @cached_property
    def _descent(self) -> tuple[list[int], list[float]]:
        """The event counts and levels between which the falling cut is interpolated."""
        events = enumerate(self._run.history.events)
        cuts = {at: event.level for at, event in events if isinstance(event, ev.EdgesCut)}
        levels = list(cuts.values())
        return [*cuts, max(cuts) + 1], [max(self.chart.top, levels[0]), *levels]

    def _profile(self, branch: Branch) -> tuple[Floats, Floats]:
        """A branch's outline, as levels from the top down and its width at each."""
        sizes = self._tree.sizes
        levels = np.array([min(branch.birth, 9 * self.chart.top), *(at for at, _ in branch.losses)])
        lost = np.cumsum([0, *(sum(sizes[node] for node in nodes) for _, nodes in branch.losses)])
        some = np.unique(np.linspace(0, len(levels) - 1, MOST_CORNERS).astype(int))
        return np.repeat(levels[some], 2)[1:-1], np.repeat(sizes[branch.node] - lost[some], 2)[:-2]

    def _make_shape(self, branch: Branch, level: float, look: str) -> Item:
        kit, (levels, widths) = self._kit, self._outline(branch)
        shown = min(int((levels > level).sum()) + 1, len(levels))
        levels, widths = np.maximum(levels[:shown], level), 0.47 * widths[:shown]
        middle = self._tree.starts[branch.node] + self._tree.sizes[branch.node] / 2
        xs, ys = np.r_[middle - widths, middle + widths[::-1]], np.r_[levels, levels[::-1]]
        colour = marks.hue(int(self._run.branch_styles[branch.number]), kit.theme)
        # Among many branches, the outlines of the trunk would run together into a dark band.
        edge = kit.theme.rule if len(self._drawn) > MOST_BRANCHES else kit.theme.faint
        inks = {
            "open": Ink(kit.theme.pale(colour), colour, 2 * kit.unit),
            "kept": Ink(colour, colour, 2 * kit.unit),
            "lost": Ink(kit.theme.rule, edge, 2 * kit.unit),
        }
        return Shape(polygon(self.chart.to_pixels(xs, ys)), inks[look], self.chart.rect)
