"""The axes on which a branch's area is its stability, and each branch's place and outline.

Stability adds up, over the points of a branch, how far 1/ε rises while each is in it. So the chart
runs down evenly in 1/ε, which this module calls depth, and a branch is as wide as its points.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from stepdbscan.analysis.condensed import Branch, Condensed
from stepdbscan.data.arrays import Floats
from stepdbscan.render.chart import Chart
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, Item
from stepdbscan.render.panels.axes import Axes, Limits, tick_labels

MOST_STEPS = 120
"""A branch is drawn with at most so many changes of width."""
FILLED = 0.94
"""The share of the chart's width that all the points take, which leaves gaps between branches."""
DEEPEST = 12
"""The chart is at most so many times as deep as the median cluster. A few rows that nearly coincide
would otherwise flatten all the rest."""
ROUND = 1, 1.5, 2, 3, 5
TRUNK = 0.11
"""The room over the first split, as a share of that under it. The trunk is no cluster and has no
score, so it may be cut short."""
FIRST_SPLIT = 0.3
"""The first split is seen at least this share of the way down. If it lies higher in the finished
chart, that starts close up, and draws back as the cut falls."""


def depth_of(level: float) -> float:
    return 1 / level if level else math.inf


def full_depth(condensed: Condensed) -> float:
    """The depth of the finished chart. A pile of equal rows has no end, and runs out of it."""

    def last(branch: Branch) -> float:
        levels = [branch.birth, *(level for level, _ in branch.losses)]
        return 1 / min(level for level in levels if level)

    usual = np.median([last(branch) for branch in condensed.chosen() or condensed.branches[:1]])
    has_pile = any(branch.losses and not branch.end for branch in condensed.branches)
    deepest = min(max(map(last, condensed.branches)), DEEPEST * float(usual))
    under = deepest - last(condensed.branches[0])
    return (1.4 * deepest if has_pile else deepest + 0.1 * (under or deepest)) or 1


def slots(condensed: Condensed, xs: Floats) -> Floats:
    """Each branch's left and right limit, in points. Children share out their parent's room.

    They stand in the order of their points' `xs`, so that the eye finds them as in the plot.
    """
    sizes, found = condensed.tree.sizes, np.zeros((len(condensed.branches), 2))
    found[0, 1] = condensed.tree.size
    for branch in (branch for branch in condensed.branches if branch.children):
        children = sorted(branch.children, key=lambda it: xs[condensed.tree.leaves(it.node)].mean())
        (left, right), ends = found[branch.number], [0, *(sizes[it.node] for it in children)]
        edges = left + (right - left) * np.cumsum(ends) / sum(ends)
        found[[it.number for it in children]] = np.column_stack([edges[:-1], edges[1:]])
    return found


def profile(condensed: Condensed, branch: Branch, bottom: float) -> tuple[Floats, Floats]:
    """The depths, down to `bottom`, at which a branch narrows, and its width between each two.

    Where several steps are drawn as one, that has their mean width, so the area stays true.
    """
    sizes = condensed.tree.sizes
    levels = [branch.birth, *(level for level, _ in branch.losses)]
    depths = np.minimum([*map(depth_of, levels)], bottom)
    lost = np.cumsum([0, *(sum(sizes[node] for node in nodes) for _, nodes in branch.losses[:-1])])
    areas = np.cumsum(np.r_[0, (sizes[branch.node] - lost) * np.diff(depths)])
    marks = np.linspace(depths[0], depths[-1], MOST_STEPS + 1)
    marks = np.unique(marks if len(depths) > MOST_STEPS else depths)
    return marks, np.diff(np.interp(marks, depths, areas)) / np.diff(marks)


class _DepthAxes(Axes):
    """Axes whose limits in y are depths, and whose ticks are round values of ε."""

    def __init__(
        self, kit: DrawingKit, area: Rect, names: Sequence[str], first: Limits, last: Limits
    ) -> None:
        self._first = first
        super().__init__(kit, area, lambda _: last, names, (False, True), room=area)

    def _closer_labels(self, limits: Limits) -> list[str]:
        """The labels of the first view, which need room too."""
        return list(self._y_labels(self._first).values())

    def _y_labels(self, limits: Limits) -> dict[float, str]:
        (bottom, top), labels = limits[2:], dict[float, str]()
        gap = (bottom - top) * self._kit.px(58) / self.rect.height
        # Over a narrow range the spacing is nearly even, and finer steps are needed.
        levels = [*tick_labels(1 / bottom, 1 / top, 10)] if top > bottom / 3 else []
        first = math.floor(-math.log10(bottom))
        levels = levels or [step * 10.0**n for n in range(first, first + 3) for step in ROUND]
        for level in levels:
            if max(top, 0) + gap / 2 <= 1 / level <= min(labels, default=bottom + gap) - gap:
                labels[1 / level] = f"{level:g}"
        return labels


class View(NamedTuple):
    """The depths at the top of the chart and at its bottom."""

    top: float
    bottom: float

    def share(self, depths: ArrayLike) -> Floats:
        """How far down the chart each depth is."""
        return np.asarray(np.subtract(depths, self.top) / (self.bottom - self.top))


class TreeChart(Chart):
    """A chart whose view follows the cut, and ends on the branches under the first split."""

    def __init__(
        self, kit: DrawingKit, area: Rect, condensed: Condensed, names: Sequence[str]
    ) -> None:
        self._kit, self.right, self.floor = kit, condensed.tree.size, 0
        self.top = self.depth = full_depth(condensed)
        root = condensed.branches[0]
        self._first = depth_of(root.end) if root.children else self.depth
        top = self._first - TRUNK * (self.depth - self._first) if root.children else 0
        self.whole = View(top, self.depth)
        """The view of the finished tree."""
        self._axes = _DepthAxes(kit, area, names, *map(self._limits, (self.view(0), self.whole)))
        self.rect, self.frame = self._axes.rect, self._axes.items()

    def _limits(self, view: View) -> Limits:
        return 0, self.right, view.bottom, view.top

    def view(self, cut: float) -> View:
        """What the chart shows while the cut is at this depth."""
        if cut >= self.depth:
            return self.whole
        close = min(self._first / FIRST_SPLIT, self.depth)
        way = math.log(cut / self._first, self.depth / self._first) if cut > self._first else 0
        bottom = close * (self.depth / close) ** way
        return View(way * self.whole.top * bottom / self.depth, bottom)

    def frame_for(self, view: View) -> list[Item]:
        return self.frame if view == self.whole else self._axes.items(self._limits(view))

    def placed(self, xs: ArrayLike, depths: ArrayLike, view: View) -> Floats:
        """The pixels of these places, which are counted in points across and in depth down."""
        return self.to_pixels(xs, self.top * (1 - view.share(depths)))

    def value_at(self, y: float) -> float:
        """The ε at which the falling cut stands in a row of pixels."""
        cuts = np.geomspace(self._first / 100, self.depth, 400)
        shares = np.maximum.accumulate([self.view(cut).share(cut) for cut in cuts.tolist()])
        return 1 / float(np.interp((y - self.rect.top) / self.rect.height, shares, cuts))
