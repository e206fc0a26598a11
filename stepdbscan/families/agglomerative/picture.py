"""How hierarchical clustering looks: groups in colours, and the dendrogram."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.state import MEMBER
from stepdbscan.families.agglomerative.family import Agglomerative, JoiningState
from stepdbscan.families.agglomerative.leaves import LeafNames
from stepdbscan.render import marks
from stepdbscan.render.chart import Chart, ChartPanel, log_floor
from stepdbscan.render.geometry import Rect, segments
from stepdbscan.render.illustrator import Illustrator
from stepdbscan.render.items import DrawingKit, Item, Shape
from stepdbscan.render.panels.key import ClusterKey
from stepdbscan.render.panels.side import MainChart, SidePanel
from stepdbscan.render.panels.timeline import Timeline
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.snapshot import Snapshot, coloured_links
from stepdbscan.story.frames import Moment
from stepdbscan.story.shots import ease

MOST_JOINS = 1200
"""The most joins that the dendrogram draws."""
LOW_CUT = 0.2
"""A cut under this share of the chart's height may be shown on a logarithmic axis."""
KEY = 48
"""The height of the row that lists the clusters, in design pixels."""
BLOCK = 40
"""Joins are drawn and cached in blocks of this many, so a frame remakes only the newest block."""


class JoiningIllustrator(Illustrator[Agglomerative, JoiningState]):
    """Colours the groups as they join, and shows the dendrogram as large as the plot."""

    def side_panels(self) -> list[SidePanel]:
        return [MainChart(TreePanel, place="beside")]

    @cached_property
    def _heirs(self) -> tuple[Ints, Ints]:
        """For each leaf: its style, and the join at which it loses that.

        When two groups join, the larger keeps its style, so few points change colour.
        """
        tree, algorithm = self.algorithm.tree, self.algorithm
        leaders, ends = list(range(tree.size)), np.full(tree.size, tree.size)
        for join, pair in enumerate(tree.children):
            small, large = sorted(pair, key=lambda node: tree.sizes[node])
            leaders.append(leaders[large])
            ends[leaders[small]] = join
        passing = np.random.default_rng(0).integers(marks.STYLES, size=tree.size)
        return np.where(ends >= algorithm.joins, self.styles[algorithm.labels], passing), ends

    def snapshot(self, k: int, final: bool) -> Snapshot:
        state, (own, ends) = self.state(k), self._heirs
        groups, leaders = self.algorithm.tree.groups(state.joins), ends >= state.joins
        of_group = np.zeros(len(groups), dtype=np.int16)
        of_group[groups[leaders]] = own[leaders]
        styles = np.full(len(state.codes), marks.NEUTRAL, dtype=np.int16)
        styles[self.algorithm.order] = of_group[groups]
        styles[state.codes != MEMBER] = marks.NEUTRAL
        return Snapshot.of_roles(state.codes, styles, coloured_links(state.links, styles))

    def timeline(self) -> Timeline:
        """The joins get most of the bar. The labelling has half the events, but is over quickly."""
        return Timeline([self.algorithm.tree.size * part // 11 for part in range(1, 12)])


class TreePanel(ChartPanel):
    """The dendrogram. In a large tree the lowest joins are too close to see, so few are drawn."""

    def __init__(self, kit: DrawingKit, rect: Rect, run: JoiningIllustrator) -> None:
        self._kit, self._run, self._algorithm, tree = kit, run, run.algorithm, run.algorithm.tree
        top = 1.15 * tree.heights.max(initial=0) or 1
        # Long stems are what a dendrogram should show, unless they flatten the joins at the cut.
        floor = log_floor(tree.heights, top) if run.algorithm.height < LOW_CUT * top else 0
        axis = run.words.axis("joining_axis")
        top *= 1.5 if floor else 1

        row = rect._replace(bottom=rect.top + kit.px(KEY))
        rect = rect._replace(top=row.bottom)

        def chart_over(room: int) -> Chart:
            area = rect._replace(bottom=rect.bottom - room)
            return Chart.of_heights(kit, area, tree.size, top, floor, axis, run)

        rows = run.algorithm.order[tree.order]
        leaves = LeafNames(kit, run.history.points, rows, chart_over(0).rect)
        self.chart = chart_over(leaves.height)
        self._frame = [*self.chart.frame, *leaves.under(self.chart.rect)]
        # The row has room to spell out two clusters.
        wording = "cluster_tag" if run.history.result.clusters <= 2 else "cluster_size"
        self._key = ClusterKey(kit, row._replace(left=self.chart.rect.left), run, wording)
        xs = [start + 0.5 for start in tree.starts[: tree.size]]
        for left, right in tree.children:
            xs.append((xs[left] + xs[right]) / 2)
        self._nodes = self.chart.to_pixels(xs, np.r_[np.zeros(tree.size), tree.heights])
        joins = np.arange(tree.size - 1)
        self._drawn = np.union1d(
            joins[:: 2 * len(joins) // MOST_JOINS + 1], joins[-MOST_JOINS // 2 :]
        )
        self._block = lru_cache(2 * MOST_JOINS // BLOCK)(lambda *key: list(self._brackets(*key)))

    def __call__(self, moment: Moment) -> Iterator[Item]:
        algorithm, chart, reached = self._algorithm, self.chart, moment.reached
        fallen = min(reached - algorithm.tree.size + 1, 1)
        if reached > 0:
            yield from self._frame
        yield from self._key(moment)
        for first in range(0, len(self._drawn), BLOCK):
            joins = self._drawn[first : first + BLOCK]
            if reached > joins[0]:
                yield from self._block(first, min(reached, joins[-1] + 1), fallen > 0.5)
        if fallen > 0:
            label = algorithm.cut_label(self._run.words)
            yield from chart.falling_level(algorithm.height, label, ease(fallen))

    def _brackets(self, first: int, reached: float, cut: bool) -> Iterator[Item]:
        """The brackets of one block of joins. Each rises from its two parts, and then closes."""
        kit, algorithm, tree = self._kit, self._algorithm, self._algorithm.tree
        joins = self._drawn[first : first + BLOCK]
        joins = joins[joins < reached]
        shares = (reached - joins).clip(0, 1)[:, None]
        feet, peaks = (
            self._nodes[tree.linkage[joins, :2].astype(int)],
            self._nodes[tree.size + joins],
        )
        knees = feet.copy()
        knees[..., 1] += (peaks[:, None, 1] - feet[..., 1]) * (shares / 0.7).clip(0, 1)
        tips = knees + (peaks[:, None] - knees) * ((shares - 0.7) / 0.3).clip(0, 1)[..., None]
        lines = np.stack([np.stack([feet, knees], axis=2), np.stack([knees, tips], axis=2)], axis=1)
        clusters = algorithm.labels[tree.order[[tree.starts[tree.size + join] for join in joins]]]
        styles = self._run.styles[np.where(cut & (joins < algorithm.joins), clusters, -1)]
        width = kit.unit * (3.5 if tree.size <= 60 else 2)
        for style in np.unique(styles).tolist():
            ink = Ink(None, marks.hue(style, kit.theme), width)
            yield Shape(segments(lines[styles == style].reshape(-1, 2, 2)), ink, self.chart.rect)
