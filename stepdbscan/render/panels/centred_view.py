"""A plot while its points stand at their true distances from one of them, or move to or fro.

Only distances from that point are true here. So ticks, links, territories and the scale bar are
left out, only that point has a ball, and a line under the plot says what is shown.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.render.centred import Placing, centred_on
from stepdbscan.render.cloud import Cloud, CloudPainter
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import CENTRE, DrawingKit, Item, Marks
from stepdbscan.render.marks import Glyphs
from stepdbscan.render.moving_cloud import MovingCloud
from stepdbscan.render.overlay import OverlayContext
from stepdbscan.render.panels.axes import outline
from stepdbscan.render.panels.focus import Focus
from stepdbscan.render.panels.loupe import Glass
from stepdbscan.render.panels.names import Names
from stepdbscan.render.panels.piles import Piles
from stepdbscan.render.plot_content import PlotContent
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.snapshot import Snapshot
from stepdbscan.render.theme import mix
from stepdbscan.render.viewport import Viewport
from stepdbscan.story.frames import Camera, Centre, Moment
from stepdbscan.story.wording import Words

VEIL = 0.68
"""How far the points outside the ball fade, so that none on its rim is counted by mistake."""
DARKER = 0.75
"""How far an unvisited point in the ball turns from its grey towards the ink."""
LARGEST_MARK = 17
"""The radius of the marks in a ball that holds few, in design pixels."""
ROUNDING = 1e-14
"""Slack for one radius worked out in two ways. It is far under that of the tie rule."""
NEARLY = 0.05
"""Distances are called true only while the points are within this share of a move from rest."""
MOST_POINTED = 400
"""A player is told where so many points are, the nearest first."""


@dataclass(frozen=True)
class PlotParts:
    """What a centred view takes from its plot."""

    kit: DrawingKit
    area: Rect
    viewport: Viewport
    content: PlotContent
    words: Words
    names: Names | None
    plain_view: Callable[[Camera | None], tuple[Floats, float]]
    """The points' places and their marks' radius, under a camera that is not centred."""


class Stop:
    """What a plot shows under one camera at rest, which may be centred on a point or not."""

    def __init__(self, plot: PlotParts, camera: Camera | None) -> None:
        self._plot, self.centre = plot, camera.centre if camera else None
        self.sizes: Floats = np.empty(0)
        """Each row's distance from the centre, as a multiple of eps."""
        if self.centre and plot.content.balls:
            self.placing, self.sizes = centred_on(self.centre, plot.content.balls, plot.viewport)
            self.radius = self._mark_radius(self.centre)
        else:
            places, self.radius = plot.plain_view(camera)
            self.placing = Placing(places)

    def _mark_radius(self, centre: Centre) -> float:
        """As large as the points in and about the ball have room for."""
        rim, unit = self.placing.unit * centre.size, self._plot.kit.unit
        held, about = len(self.held(centre.size)), len(self.held(2 * centre.size))
        crowd = np.clip(about / 8, held, 3 * held + 10)
        nearest = self.sizes[self.sizes > 0].min(initial=centre.size) / centre.size
        share = min(0.33 / crowd**0.5, max(nearest / 2.6, 0.04), 0.075)
        return float(np.clip(share * rim, 2 * unit, LARGEST_MARK * unit))

    def held(self, size: float) -> Ints:
        """The rows in the centre's ball of this size."""
        return np.flatnonzero(self.sizes <= size * (1 + ROUNDING))

    @cached_property
    def names(self) -> Names | None:
        plot = self._plot
        if not (plot.names and self.centre):
            return plot.names
        viewport = self.placing.viewport(plot.viewport)
        (rim,) = viewport.balls(self.centre.point, self.centre.size)
        return Names(plot.kit, viewport, plot.content.space, self.radius, None, rim)


class CentredViews:
    """Makes a plot's centred views, and keeps what the next frame may need again."""

    def __init__(self, plot: PlotParts) -> None:
        self._plot = plot
        self._stop = lru_cache(3)(lambda camera: Stop(plot, camera))
        self.under = lru_cache(1)(self._under)

    def _under(self, camera: Camera) -> "CentredView":
        start, end, share = camera.shift or (camera, camera, 1)
        return CentredView(self._plot, self._stop(start), self._stop(end), share)


class CentredView:
    """The parts of a plot that depend only on the camera, `share` of the way between two stops."""

    def __init__(self, plot: PlotParts, start: Stop, end: Stop, share: float) -> None:
        kit, placing = plot.kit, start.placing.towards(end.placing, share)
        self._plot, self._centred, self._moving = plot, placing.centred, start is not end
        self._stops = {stop.centre.point: stop for stop in (start, end) if stop.centre}
        self._nearer = end if share >= 0.5 else start
        self._is_midway = NEARLY < share < 1 - NEARLY
        self.viewport = placing.viewport(plot.viewport)
        self.radius = start.radius + (end.radius - start.radius) * share
        seen = self.viewport.seen(0)
        noise = plot.content.noise_among(seen)
        self._glyphs = Glyphs(self.radius, kit.theme, kit.unit, len(seen), noise)
        self._darkened = lru_cache(2)(self._darker_glyphs)
        self._cloud = lru_cache(1)(self._make_cloud)

    @cached_property
    def _painter(self) -> CloudPainter:
        return CloudPainter(self.viewport, self._glyphs, self._plot.kit.theme)

    @cached_property
    def _labels(self) -> dict[int, Item]:
        names = self._nearer.names
        return names.labels(self.viewport, self.radius) if names else {}

    @cached_property
    def _piles(self) -> Piles | None:
        """Copies of the point in the middle cannot be turned apart, so they are numbered."""
        if self._moving or not (centre := self._nearer.centre):
            return None
        held = self._nearer.held(centre.size)
        return Piles(self._plot.kit, self.viewport, self.radius, self._labels, held)

    @cached_property
    def _legend(self) -> list[Item]:
        """What the plot shows. It stands where the axis was named or, with no room, inside."""
        plot, kit, rect = self._plot, self._plot.kit, self.viewport.rect
        if self._is_midway or not (centre := self._nearer.centre):
            return []
        words, middle = plot.words, (rect.left + rect.right) / 2
        text = words("centred_axis", point=words.point(plot.content.space.points, centre.point))
        is_under = plot.area.bottom - rect.bottom >= kit.px(36)
        y = plot.area.bottom - kit.px(4) if is_under else rect.bottom - kit.px(14)
        room = rect.width - kit.px(12)
        label = kit.text(middle, y, text, kit.font(), kit.theme.muted, room, CENTRE)
        ground = kit.box(Rect.around(*label.rect, kit.px(4)), Ink(kit.theme.paper))
        return [label] if is_under else [ground, label]

    def glass(self) -> Glass:
        """Where a player finds the points. It is as if one glass lay over the whole plot."""
        rect, seen = self.viewport.rect, self.viewport.seen(0)
        if self._nearer.centre:
            seen = seen[np.argsort(self._nearer.sizes[seen], kind="stable")]
        middle, seen = np.reshape(rect, (2, 2)).mean(axis=0), seen[:MOST_POINTED]
        reach = float(np.hypot(rect.width, rect.height) / 2)
        return Glass(middle, reach, 1, seen, self.viewport.places[seen])

    def items(
        self, moment: Moment, snapshot: Snapshot, arriving: list[tuple[Ints, float]]
    ) -> list[Item]:
        plot = self._plot
        if moment.ball and moment.ball.point not in self._stops:
            moment = replace(moment, ball=replace(moment.ball, growth=0))
        context = OverlayContext(
            plot.kit, self.viewport, self.radius, snapshot, moment, arriving, plot.content.style_of
        )
        labels = {r: it for r, it in self._labels.items() if snapshot.marks[r]}
        shown = self._centred * moment.ball.growth if moment.ball else 0
        veil = plot.kit.box(self.viewport.rect, Ink(plot.kit.theme.paper, alpha=VEIL * shown))
        piles = self._piles.items(context) if self._piles else ()
        return [
            self._cloud(snapshot),
            *([veil] if shown else ()),
            *plot.content.overlay(context),
            *self._singled_out(moment, snapshot, shown),
            *self._legend,
            *Focus(context, plot.content, plot.words, labels, self._legend).items(piles),
            *outline(plot.kit, self.viewport.rect),
            *labels.values(),
        ]

    def _make_cloud(self, snapshot: Snapshot) -> Item:
        """The links draw in as the points leave their places."""
        links = snapshot.links.copy()
        links[:, 3] = links[:, 3] * max(1 - 3 * self._centred, 0)
        snapshot = replace(snapshot, links=links)
        if self._moving:
            return MovingCloud(self.viewport, self._glyphs, self._plot.kit.theme, snapshot)
        return Cloud(self._painter, snapshot)

    def _darker_glyphs(self, share: float) -> Glyphs:
        """Unvisited points are pale, and those that are to be counted must be seen from afar."""
        kit, theme = self._plot.kit, self._plot.kit.theme
        darker = replace(theme, faint=mix(theme.faint, theme.ink, DARKER * share))
        return Glyphs(self.radius, darker, kit.unit)

    def _singled_out(self, moment: Moment, snapshot: Snapshot, shown: float) -> Iterator[Item]:
        """The points that are held or ringed, to go over the veil that fades all the others."""
        ball, rect = moment.ball, self.viewport.rect
        if not ball or not shown:
            return
        glyphs = self._darkened(round(8 * shown) / 8)
        held = self._stops[ball.point].held(ball.size)
        rows = np.union1d(held, np.array(moment.marked, dtype=np.intp))
        codes = snapshot.marks[rows]
        for code in np.unique(codes[codes > 0]).tolist():
            yield Marks(glyphs.of(code), self.viewport.places[rows[codes == code]], rect)
