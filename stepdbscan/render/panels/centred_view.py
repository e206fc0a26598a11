"""A plot while its points stand at their true distances from one of them, or move to or fro.

Only distances from that point are true here. So ticks, links, territories and the scale bar are
left out, only that point has a ball, and a line under the plot says what is shown.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.render.centred import Placing, centred_on
from stepdbscan.render.cloud import Cloud, CloudPainter
from stepdbscan.render.items import CENTRE, Item, Marks
from stepdbscan.render.marks import Glyphs
from stepdbscan.render.moving_cloud import MovingCloud
from stepdbscan.render.overlay import OverlayContext
from stepdbscan.render.panels.axes import outline
from stepdbscan.render.panels.focus import Focus
from stepdbscan.render.panels.loupe import Glass
from stepdbscan.render.panels.names import Names
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.snapshot import Snapshot
from stepdbscan.render.theme import mix
from stepdbscan.space.neighbours import TIE
from stepdbscan.story.frames import Camera, Centre, Moment

if TYPE_CHECKING:
    from stepdbscan.render.panels.plot import Plot

VEIL = 0.68
"""How far the points outside the ball fade, so that none on its rim is counted by mistake."""
DARKER = 0.75
"""How far an unvisited point in the ball turns from its grey towards the ink."""
LARGEST_MARK = 17
"""The radius of the marks in a ball that holds few, in design pixels."""
MOST_POINTED = 400
"""A player is told where so many points are, the nearest first."""


class Stop:
    """What a plot shows under one camera at rest, which may be centred on a point or not."""

    def __init__(self, plot: "Plot", camera: Camera | None) -> None:
        self._plot, self.centre = plot, camera.centre if camera else None
        self.sizes: Floats = np.empty(0)
        """Each row's distance from the centre, as a multiple of eps."""
        if self.centre and plot.content.balls:
            self.placing, self.sizes = centred_on(self.centre, plot.content.balls, plot.viewport)
            self.radius = self._mark_radius(self.centre)
        else:
            view = plot.view(camera)
            self.placing, self.radius = Placing(view.viewport.places), view.radius

    def _mark_radius(self, centre: Centre) -> float:
        """As large as the points in and about the ball have room for."""
        rim, unit = self.placing.unit * centre.size, self._plot.kit.unit
        crowd = max(
            int((self.sizes <= centre.size).sum()), (self.sizes < 2 * centre.size).sum() / 8
        )
        return float(np.clip(min(0.33 / crowd**0.5, 0.075) * rim, 2 * unit, LARGEST_MARK * unit))

    def held(self, size: float) -> Ints:
        """The rows in the centre's ball of this size."""
        exact = self.centre and abs(size - self.centre.size) <= TIE * size
        return np.flatnonzero(self.sizes <= (self.centre.size if self.centre and exact else size))

    @cached_property
    def names(self) -> Names | None:
        plot = self._plot
        if not (plot.names and self.centre):
            return plot.names
        viewport = self.placing.viewport(plot.viewport)
        return Names(plot.kit, viewport, plot.content.space, self.radius, None)


class CentredViews:
    """Makes a plot's centred views, and keeps what the next frame may need again."""

    def __init__(self, plot: "Plot") -> None:
        self._plot = plot
        self._stop = lru_cache(3)(lambda camera: Stop(plot, camera))
        self.under = lru_cache(1)(self._under)

    def _under(self, camera: Camera) -> "CentredView":
        start, end, share = camera.shift or (camera, camera, 1)
        return CentredView(self._plot, self._stop(start), self._stop(end), share)


class CentredView:
    """The parts of a plot that depend only on the camera, `share` of the way between two stops."""

    def __init__(self, plot: "Plot", start: Stop, end: Stop, share: float) -> None:
        kit, placing = plot.kit, start.placing.towards(end.placing, share)
        self._plot, self._centred, self._moving = plot, placing.centred, start is not end
        self._stops = {stop.centre.point: stop for stop in (start, end) if stop.centre}
        self._nearer = end if share >= 0.5 else start
        self.viewport = placing.viewport(plot.viewport)
        self.radius = start.radius + (end.radius - start.radius) * share
        self._glyphs = Glyphs(self.radius, kit.theme, kit.unit)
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
    def _axes(self) -> list[Item]:
        """The plot's frame and, if there is room under it, what it shows."""
        plot, kit, rect = self._plot, self._plot.kit, self.viewport.rect
        items, centre = outline(kit, rect), self._nearer.centre
        if centre and plot.area.bottom - rect.bottom >= kit.px(36):
            words, middle = plot.subject.words, (rect.left + rect.right) / 2
            text = words("centred_axis", point=words.point(plot.subject.points, centre.point))
            y, muted = plot.area.bottom - kit.px(4), kit.theme.muted
            items.append(kit.text(middle, y, text, kit.font(), muted, rect.width, CENTRE))
        return items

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
        return [
            self._cloud(snapshot),
            *plot.content.overlay(context),
            *self._singled_out(moment, snapshot),
            *Focus(context, plot.content, plot.subject.words, labels, ()).items(),
            *self._axes,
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

    def _singled_out(self, moment: Moment, snapshot: Snapshot) -> Iterator[Item]:
        """A veil over all the points, and over that those that are held or ringed."""
        kit, ball, rect = self._plot.kit, moment.ball, self.viewport.rect
        if not ball or not ball.growth:
            return
        shown = self._centred * ball.growth
        yield kit.box(rect, Ink(kit.theme.paper, alpha=VEIL * shown))
        glyphs = self._darkened(round(8 * shown) / 8)
        held = self._stops[ball.point].held(ball.size)
        rows = np.union1d(held, np.array(moment.marked, dtype=np.intp))
        codes = snapshot.marks[rows]
        for code in np.unique(codes[codes > 0]).tolist():
            yield Marks(glyphs.of(code), self.viewport.places[rows[codes == code]], rect)
