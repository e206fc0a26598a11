"""HDBSCAN's points: their core distances, the spanning tree as it is cut, and their branches."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from stepdbscan.analysis.condensed import Branch
from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.engine.state import MEMBER, NOISE, SKIPPED
from stepdbscan.families.hdbscan import events as ev
from stepdbscan.families.hdbscan.balls import CoreBalls
from stepdbscan.families.hdbscan.family import Hdbscan, HdbscanState
from stepdbscan.families.hdbscan.lineage import ROOT, Lineage
from stepdbscan.render import marks
from stepdbscan.render.illustrator import Illustrator
from stepdbscan.render.items import Item, Marks
from stepdbscan.render.overlay import OverlayContext
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.snapshot import MOST_LINKED, Snapshot, codes_of, coloured_links
from stepdbscan.story.frames import Moment

VEIL = 0.6
"""How far all else fades while a branch is weighed."""
PILE_GLOW = 36
"""The radius of the glow round a pile of rows, in design pixels."""


class BranchScatter(Illustrator[Hdbscan, HdbscanState]):
    """Shows the spanning tree as links between the points, and colours them by their branch."""

    @cached_property
    def lineage(self) -> Lineage:
        return Lineage(self.algorithm)

    @cached_property
    def branch_styles(self) -> Ints:
        return self.lineage.styles(self.styles)

    @cached_property
    def _balls(self) -> CoreBalls:
        return CoreBalls(self.algorithm, self.words)

    @cached_property
    def _weights(self) -> Floats:
        """For each point, the weight of the edge by which it joined the tree."""
        weights = np.zeros(len(self.history.space))
        for event in self.history.events[: self.algorithm.cut_begins]:
            if isinstance(event, ev.EdgeAdded):
                weights[event.point] = event.weight
        return weights

    @cached_property
    def _linked(self) -> Ints:
        """The points whose edges are drawn. Among many, the lightest are lost under the marks."""
        return np.sort(np.argsort(-self._weights, kind="stable")[:MOST_LINKED])

    def snapshot(self, k: int, final: bool) -> Snapshot:
        """A point that has fallen from a branch is hollow, until a winning branch takes it back."""
        state, lineage = self.state(k), self.lineage
        winners = lineage.winners(state.weighed)[lineage.last]
        branches = np.where(winners == ROOT, lineage.living(state.born)[lineage.last], winners)
        # Once its branch has lost, a point that fell from it is in none.
        branches[(winners == ROOT) & (branches >= len(self.branch_styles) - state.weighed)] = ROOT
        kinds = np.select(
            [
                state.codes == SKIPPED,
                state.codes == NOISE,
                (state.codes == MEMBER) | (winners != ROOT),
                branches != ROOT,
            ],
            [marks.HIDDEN, marks.CROSS, marks.SMALL, marks.HOLLOW],
            marks.DOT,
        )
        styles, links = self.branch_styles[branches], state.links[self._linked]
        sources, targets = state.labels[links.T]
        whole = (self._weights[self._linked] < state.level) & (state.codes[self._linked] == MEMBER)
        shown = (sources == targets) & (targets >= 0) if state.weighed else whole
        links = np.where(shown[:, None], links, -1)
        return Snapshot.of(codes_of(kinds, styles), None, coloured_links(links, styles))

    def lit(self, moment: Moment) -> tuple[Branch, float] | None:
        """The branch that has just been weighed, if it wears a tag, and how brightly it is lit."""
        if not moment.tags or moment.hurried or not moment.k:
            return None
        if not isinstance(event := self.history.events[moment.k - 1], ev.BranchWeighed):
            return None
        strength = min([moment.tags[0].opacity, *(each.progress for each in moment.arrivals)])
        return self.algorithm.condensed.branches[event.branch], strength

    def overlay(self, context: OverlayContext) -> Iterator[Item]:
        yield from self._balls(context)
        if lit := self.lit(context.moment):
            yield from _spotlight(context, self.algorithm.members(lit[0]), lit[1])


def _spotlight(context: OverlayContext, rows: Ints, strength: float) -> Iterator[Item]:
    """These points glow, and all the others fade."""
    kit, rect, places = context.kit, context.viewport.rect, context.viewport.places[rows]
    yield kit.box(rect, Ink(kit.theme.paper, alpha=VEIL * strength))
    _, firsts, counts = np.unique(
        context.viewport.plane.xy[rows], axis=0, return_index=True, return_counts=True
    )
    # Rows that coincide are drawn as a numbered disc, which would hide a glow of the usual size.
    piles = places[firsts[counts > 1]]
    for lit, radius in (places, 1.5 * context.radius + 9 * kit.unit), (piles, PILE_GLOW * kit.unit):
        if len(lit):
            glow = marks.scaled(marks.CIRCLE, strength * radius), Ink(kit.theme.lit)
            yield Marks((glow,), lit, rect)
    glyphs, codes = marks.Glyphs(context.radius, kit.theme, kit.unit), context.snapshot.marks[rows]
    for code in np.unique(codes).tolist():
        yield Marks(glyphs.of(code), places[codes == code], rect)
