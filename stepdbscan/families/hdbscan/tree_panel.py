"""The condensed tree, which grows down as the cut falls, and is then weighed from its tips up."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from stepdbscan.analysis.condensed import Branch, Condensed
from stepdbscan.data.arrays import Floats
from stepdbscan.families.hdbscan import events as ev
from stepdbscan.families.hdbscan.lineage import ROOT
from stepdbscan.families.hdbscan.narration import scores
from stepdbscan.families.hdbscan.scatter import VEIL, BranchScatter
from stepdbscan.families.hdbscan.tree_chart import FILLED, TreeChart, View, depth_of, profile, slots
from stepdbscan.families.hdbscan.tree_labels import TreeLabels
from stepdbscan.render import marks
from stepdbscan.render.chart import ChartPanel
from stepdbscan.render.geometry import Rect, polygon, polyline
from stepdbscan.render.items import DrawingKit, Item, Shape
from stepdbscan.render.panels.pseudocode import pseudocode
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.theme import Colour, mix
from stepdbscan.story.frames import Moment
from stepdbscan.story.phased import three_digits

MOST_BRANCHES = 150
"""So many clusters and so many other branches are drawn."""
OPEN = 0.42
"""The strength of a branch's colour until it has been weighed."""
FEW = 4
"""Up to so many clusters have room for their names in full."""
SHADES = 10
"""The steps in which a branch changes colour."""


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
    """Each branch is as wide as the points that it still holds, and its area is its stability."""

    chart: TreeChart

    def __init__(self, kit: DrawingKit, rect: Rect, run: BranchScatter) -> None:
        self._kit, self._run, self._condensed = kit, run, run.algorithm.condensed
        names = run.words("hdbscan_width"), run.words.axis("hdbscan_axis")
        self.chart = TreeChart(kit, rect, self._condensed, names)
        self._code = pseudocode(kit, rect, run)
        self._drawn = _worth_drawing(self._condensed)
        self._middles = slots(
            self._condensed, run.algorithm.points.coords[run.algorithm.order, 0]
        ).mean(axis=1)
        self._profile = lru_cache(None)(lambda it: profile(self._condensed, it, self.chart.depth))
        self._branch = lru_cache(2 * len(self._drawn))(lambda *key: list(self._draw(*key)))
        self._strengths = lru_cache(16)(self._strengths_at)

    def __call__(self, moment: Moment) -> Iterator[Item]:
        if moment.k <= self._run.algorithm.cut_begins and not moment.final:
            # A player keeps the chart's room while it is empty, and the running code stands there.
            yield from self._code(moment) if moment.lines and not moment.flowing else ()
            return
        cut, strengths = self._cut(moment), self._blended(moment)
        view = self.chart.view(cut)
        yield from self.chart.frame_for(view)
        for branch in self._drawn:
            # A split is drawn as the cut reaches it, though its new branches have no area yet.
            if cut >= depth_of(branch.birth) < self.chart.depth:
                reach = min(cut, depth_of(branch.end))
                yield from self._branch(branch, reach, view, strengths[branch.number])
        if lit := self._run.lit(moment):
            yield from self._weighing(*lit, strengths)
        if 0 < cut < self.chart.depth:
            yield from self._cut_line(moment, cut, view)
        if moment.final:
            opacity = min((each.progress for each in moment.arrivals), default=1)
            yield from TreeLabels(self._kit, self.chart.rect, opacity).names(self._names)

    # The falling cut.

    @cached_property
    def _cuts(self) -> tuple[list[int], Floats]:
        """The position and the level of each cut."""
        events = enumerate(self._run.history.events)
        cuts = {at: event.level for at, event in events if isinstance(event, ev.EdgesCut)}
        return list(cuts), np.array(list(cuts.values()))

    def dragged_to(self, level: float) -> int:
        """There is no one cut to set, so dragging goes to when the falling cut stood there."""
        places, levels = self._cuts
        passed = int(np.count_nonzero(levels >= level))
        return places[passed - 1] if passed else self._run.algorithm.cut_begins - 1

    def _depth_after(self, k: int) -> float:
        places, levels = self._cuts
        done = int(np.searchsorted(places, k))
        if k >= self._cutting_ends:
            return self.chart.depth
        return min(depth_of(levels[done - 1]), self.chart.depth) if done else 0

    @cached_property
    def _cutting_ends(self) -> int:
        """How many events have happened when the last point has fallen."""
        places = self._cuts[0]
        last = self._run.history.events[places[-1]] if places else None
        return places[-1] + 1 + last.lost if isinstance(last, ev.EdgesCut) else 0

    def _cut(self, moment: Moment) -> float:
        """The depth of the cut, which glides as each change arrives."""
        depths = [self._depth_after(k) for k in _stages(moment)]
        return depths[-1] - float(np.diff(depths) @ [1 - it.progress for it in moment.arrivals])

    def _cut_line(self, moment: Moment, cut: float, view: View) -> Iterator[Item]:
        """The cut, with its ε. On it lie the growing ends of the branches, in their colours."""
        kit, rect = self._kit, self.chart.rect
        y = rect.top + round(float(view.share(cut)) * rect.height)
        yield kit.box(Rect(rect.left, y, rect.right, y + kit.px(4)), Ink(kit.theme.accent))
        born = self._run.state(moment.counted).born
        for branch in self._drawn:
            is_split = branch.children and branch.children[0].number < born
            if ROOT < branch.number < born and not is_split and cut <= depth_of(branch.end):
                corners = self.outline(branch, cut, view)
                (left, _), (right, _) = corners[len(corners) // 2 - 1 :][:2].tolist()
                end = Rect.around(left, y - kit.px(4), right, y + kit.px(9))
                yield kit.box(end, Ink(self._colour(branch)))
        text = self._run.words("hdbscan_level", eps=three_digits(1 / cut))
        yield from TreeLabels(kit, rect).level(text, y)

    # The branches.

    def _strengths_at(self, k: int) -> Floats:
        """How strongly each branch is coloured: fully if it is winning, not at all if it lost."""
        weighed, numbers = self._run.state(k).weighed, np.arange(len(self._middles))
        is_winning = self._run.lineage.winners(weighed) == numbers
        strengths = np.where(numbers < len(numbers) - weighed, OPEN, is_winning)
        strengths[ROOT] = 0
        return strengths

    def _blended(self, moment: Moment) -> list[float]:
        stages = np.array([self._strengths(k) for k in _stages(moment)])
        to_come = np.round([SHADES * (1 - it.progress) for it in moment.arrivals]) / SHADES
        return list(stages[-1] - to_come @ np.diff(stages, axis=0))

    def _colour(self, branch: Branch) -> Colour:
        return marks.hue(int(self._run.branch_styles[branch.number]), self._kit.theme)

    def outline(self, branch: Branch, reach: float, view: View) -> Floats:
        """The corners of a branch, down to the depth `reach`."""
        depths, widths = self._profile(branch)
        if not len(widths):
            depths, widths = depths[[0, 0]], np.array([self._condensed.tree.sizes[branch.node]])
        shown = min(max(int(np.searchsorted(depths, reach)), 1), len(widths))
        ys = np.repeat(np.minimum(depths[: shown + 1], reach), 2)[1:-1]
        halves, middle = FILLED / 2 * np.repeat(widths[:shown], 2), self._middles[branch.number]
        xs = np.r_[middle - halves, middle + halves[::-1]]
        return self.chart.placed(xs, np.r_[ys, ys[::-1]], view)

    def _draw(self, branch: Branch, reach: float, view: View, strength: float) -> Iterator[Item]:
        kit, theme, rect = self._kit, self._kit.theme, self.chart.rect
        colour = self._colour(branch)
        tint = min(strength / OPEN, 1)
        face = mix(mix(theme.rule, theme.paper, tint), colour, strength)
        # Among many branches, the outlines of the trunk would run together into a dark band.
        grey = theme.rule if len(self._drawn) > MOST_BRANCHES else theme.faint
        corners = self.outline(branch, reach, view)
        if branch.parent:
            xs = self._middles[[branch.parent.number, branch.number]]
            stem = self.chart.placed(xs, np.full(2, depth_of(branch.birth)), view)
            yield Shape(polyline(stem), Ink(None, grey, 2 * kit.unit), rect)
        yield Shape(polygon(corners), Ink(face, mix(grey, colour, tint), 2 * kit.unit), rect)
        if depth_of(branch.end) > self.chart.depth <= reach:
            yield self._runs_on(corners, theme.ink)

    def _runs_on(self, corners: Floats, colour: Colour) -> Item:
        """An arrowhead at the foot of a branch that goes deeper than the chart."""
        scale = min(self._kit.unit, Rect.holding(corners).width / 28)
        tips = np.array([[-11, -24], [11, -24], [0, -5]]) * scale
        foot = corners[:, 0].mean(), self.chart.rect.bottom
        return Shape(polygon(tips + foot), Ink(colour), self.chart.rect)

    # Scores and names.

    def _whole(self, branch: Branch) -> Floats:
        return self.outline(branch, self.chart.depth, self.chart.whole)

    def _weighing(self, branch: Branch, strength: float, colours: list[float]) -> Iterator[Item]:
        """It and its rivals are outlined and wear their scores, while the other branches fade."""
        kit, words, (own, rival) = self._kit, self._run.words, scores(branch)
        chart, drawn = self.chart, set(self._drawn)
        yield kit.box(chart.rect, Ink(kit.theme.paper, alpha=VEIL * strength))
        shown = [*(each for each in branch.rivals() if each in drawn), branch]
        *rivals, corners = outlines = [self._whole(each) for each in shown]
        for each, outline in zip(shown, outlines, strict=True):
            yield from self._branch(each, depth_of(each.end), chart.whole, colours[each.number])
            # A thick line would blot out a narrow branch.
            width = min((5 if each is branch else 2.5) * kit.unit, Rect.holding(outline).width / 8)
            ink = Ink(None, kit.theme.ink, width, strength)
            yield Shape(polygon(outline), ink, Rect.around(*chart.rect, kit.px(3)))
        under = Rect.holding(np.vstack(rivals or [corners]))
        yield from TreeLabels(kit, self.chart.rect, strength).scores(
            (words("hdbscan_score", stability=own), Rect.holding(corners)),
            (words("hdbscan_together", rival=rival), under) if branch.children else None,
        )

    @cached_property
    def _names(self) -> list[tuple[list[str], Rect]]:
        """The name and size of each cluster that is drawn, the largest first, with its box."""
        run, chosen, found = self._run, set(self._condensed.chosen()), []
        for branch in (branch for branch in self._drawn if branch in chosen):
            rows = run.algorithm.members(branch)
            cluster = int(run.history.result.labels[rows[0]])
            keys = ("cluster_name", "hdbscan_points") if len(chosen) <= FEW else ("cluster_size",)
            texts = [run.words(key, cluster=cluster, n=len(rows)) for key in keys]
            found.append((texts, Rect.holding(self._whole(branch))))
        return found


def _stages(moment: Moment) -> list[int]:
    """The event counts between which a moment's changes are arriving."""
    return [*(each.since for each in moment.arrivals), moment.k]
