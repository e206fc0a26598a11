"""The plot: its axes, its cloud of points, and what is laid over them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from stepdbscan.arrays import Ints
from stepdbscan.data.points import Points
from stepdbscan.render.cloud import Cloud
from stepdbscan.render.geometry import Rect, segments
from stepdbscan.render.items import Item, Pen, Shape
from stepdbscan.render.marks import Glyphs, mark_radius
from stepdbscan.render.panels.axes import Axes
from stepdbscan.render.panels.centres import centres
from stepdbscan.render.panels.dots import NO_LINKS, Dots
from stepdbscan.render.panels.focus import Focus
from stepdbscan.render.panels.loupe import Loupe, has_room
from stepdbscan.render.panels.names import MOST_NAMED, names
from stepdbscan.render.stage import Panel
from stepdbscan.render.surface import Ink
from stepdbscan.render.view import View
from stepdbscan.render.viewport import Viewport
from stepdbscan.space.plane import Plane
from stepdbscan.wording import Words


@dataclass(frozen=True)
class Subject:
    """What a plot shows, apart from any run."""

    points: Points
    plane: Plane
    words: Words
    ticks: bool
    scaled: bool

    def axis_names(self) -> tuple[str, str]:
        plane, words = self.plane, self.words
        x, y, *_ = *plane.axes, "", ""
        if self.scaled:
            x, y = (name and words("scaled", axis=name) for name in (x, y))
        if plane.kind == "components":
            x, y = words("component", number=1), words("component", number=2)
        if plane.kind == "embedding":
            return words("embedding"), ""
        if plane.kind in ("components", "columns"):
            x += " · " + words("projection", n=self.points.coords.shape[1])
        return x, y


class Plot:
    def __init__(
        self, pen: Pen, area: Rect, subject: Subject, eps: float | None, margin: float | None = None
    ) -> None:
        """The limits leave room for balls of radius `margin`; by default, of `eps`."""
        self._pen, self._subject, plane = pen, subject, subject.plane
        count = len(subject.points.present)
        self.named = count <= MOST_NAMED
        self.radius = mark_radius(count, min(area.width, 1.6 * area.height) * area.height)
        pad = 2 * self.radius + pen.px(26 if self.named else 8)
        ticks = subject.ticks and plane.kind in ("flat", "line", "columns")
        axes = Axes(
            pen,
            area,
            lambda rect: Viewport(plane, rect, None, margin or eps, pad).limits,
            subject.axis_names(),
            (ticks, ticks and plane.kind != "line"),
            plane.period,
        )
        self.viewport = Viewport(plane, axes.rect, eps, margin or eps, pad)
        glyphs = Glyphs(self.radius, pen.theme, pen.unit)
        self.cloud = Cloud(self.viewport, glyphs, pen.theme)
        self.frame = [*axes.items(), *self._scale_bar()]

    def names(self, links: Ints) -> dict[int, Item]:
        """They keep clear of the `links` that will be drawn."""
        points = self._subject.points
        return names(self._pen, self.viewport, points, self.radius, links) if self.named else {}

    def panels(self, view: View) -> list[Panel]:
        pen, viewport, trace = self._pen, self.viewport, view.trace
        named = self.names(trace.state(-1).links if self.named else NO_LINKS)
        dots, fixed = Dots(self.cloud, view, self.radius), [*self.frame, *named.values()]
        if not trace.algorithm.density_based:
            return [dots, centres(pen, viewport, view), lambda frame: fixed]
        focus = Focus(pen, viewport, view, self.radius, named)
        loupes = [Loupe(pen, self.cloud, view)] if has_room(pen, viewport) and not named else []
        return [dots, focus, lambda frame: fixed, *loupes]

    def _scale_bar(self) -> Iterator[Item]:
        """The length of eps, in a corner that is free."""
        pen, rect, ball = self._pen, self.viewport.rect, self.viewport.rigid_ball
        if (
            ball is None
            or not pen.px(18) < ball[:, 0].max() < rect.width / 3
            or np.ptp(np.ptp(ball, axis=0)) > 1
        ):
            return
        length, inset = float(ball[:, 0].max()), pen.px(28)
        label = self._subject.words("eps_bar")
        width = length + pen.px(12) + pen.fonts.width(label, pen.font(34))
        for y in rect.bottom - inset, rect.top + inset:
            for x in rect.left + inset, rect.right - inset - width:
                outside = np.abs(self.viewport.places - (x + width / 2, y)) - (
                    width / 2,
                    pen.px(14),
                )
                if np.linalg.norm(np.maximum(outside, 0), axis=1).min() > max(
                    0.8 * length, 3.5 * self.radius
                ):
                    ticks = [
                        [(end, y - pen.px(7)), (end, y + pen.px(7))] for end in (x, x + length)
                    ]
                    bar = segments(np.array([[(x, y), (x + length, y)], *ticks]))
                    yield Shape(bar, Ink(None, pen.theme.muted, 3 * pen.unit))
                    yield pen.text(
                        x + length + pen.px(12),
                        y + pen.px(10),
                        label,
                        pen.font(34),
                        pen.theme.muted,
                    )
                    return
