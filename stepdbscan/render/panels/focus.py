"""What a moment points out: a ball with its spokes and counter, ringed points, arrows and tags."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from stepdbscan.data.arrays import Floats
from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect, joined, polygon, segments
from stepdbscan.render.items import Item, Label, Marks, Shape
from stepdbscan.render.overlay import OverlayContext
from stepdbscan.render.panels.badges import Plates
from stepdbscan.render.plot_content import PlotContent
from stepdbscan.render.raster_target import Ink
from stepdbscan.story.frames import Arrow, Ball
from stepdbscan.story.wording import Words

MOST_BADGES = 4
"""With more ringed points than this, none gets a name plate."""
LABELLED = 0.6
"""An arrow's label fades in from when it has come this share of its way."""
MOST_AVOIDED = 1500
"""Plates try not to hide the points in sight. More than this many are sampled."""


class Focus:
    """Draws what one moment points out. `Plot` makes one for each frame."""

    def __init__(
        self,
        context: OverlayContext,
        content: PlotContent,
        words: Words,
        named: Mapping[int, Item],
        furniture: Sequence[Item],
    ) -> None:
        """`named` are the points whose names are shown anyway. No plate hides `furniture`."""
        self._kit, self._viewport, self._moment = context.kit, context.viewport, context.moment
        self._radius, self._content, self._words, self._named = (
            context.radius,
            content,
            words,
            named,
        )
        self._furniture, self._colour = furniture, context.colour
        self._ring_radius = max(1.5 * context.radius, 8 * context.kit.unit)
        self._halo_radius = self._ring_radius + context.kit.px(1 if named else 5)
        self._names = [Rect.around(*label.rect, context.kit.px(5)) for label in named.values()]

    def items(self, piles: Iterable[Item] = ()) -> Iterator[Item]:
        """`piles` go over the spokes, which would cross their numbers, and under the rest."""
        kit, moment, viewport = self._kit, self._moment, self._viewport
        if moment.ball:
            yield from self._ball(moment.ball)
        for point in moment.marked:
            halo = marks.ring(self._halo_radius, kit.theme.ink, 4.5 * kit.unit)
            yield Marks(halo, viewport.places[[point]], viewport.rect)
        yield from (piles := list(piles))
        for arrow in moment.arrows:
            yield from self._arrow(arrow) if arrow.form == "arrow" else self._line(arrow)
        if moment.ball or moment.marked or moment.tags or any(a.label for a in moment.arrows):
            yield from self._plates([item.rect for item in piles if isinstance(item, Label)])

    def _plates(self, numbers: list[Rect]) -> Iterator[Item]:
        """The names, the counter and the tags, clear of the points that the moment is about."""
        kit, moment, ball, places = (
            self._kit,
            self._moment,
            self._moment.ball,
            self._viewport.places,
        )
        marked = moment.marked if len(moment.marked) <= MOST_BADGES and not moment.hurried else ()
        about = [*marked, *self._named, *(tag.point for tag in moment.tags)]
        about += [ball.point, *(() if moment.hurried else ball.spokes)] if ball else []
        spots = [Rect.around(x, y, x, y, kit.px(14)) for x, y in places[about].tolist()]
        ways = (places[[arrow.source, arrow.target]] for arrow in moment.arrows)
        spots += [Rect.holding(way, kit.px(4)) for way in ways]
        seen = self._viewport.seen(0)
        rims = self._viewport.balls(ball.point, ball.size) if ball else []
        plates = Plates(
            kit,
            self._viewport.rect,
            [*self._names, *numbers, *spots, *(item.rect for item in self._furniture)],
            np.vstack([places[seen[:: len(seen) // MOST_AVOIDED + 1]], *rims]),
        )
        for arrow in (each for each in moment.arrows if each.label and each.length > LABELLED):
            ends = places[[arrow.source, arrow.target]]
            # Arrows may share their tail, so each is labelled at its head.
            ends = ends[1:] if arrow.form == "arrow" else ends
            reach = np.ptp(ends, axis=0).min() / 2 + self._ring_radius
            opacity = (arrow.length - LABELLED) / (1 - LABELLED)
            yield from plates.text(arrow.label, ends.mean(axis=0), reach, opacity)
        if ball and ball.growth and ball.travel == 1:
            at, reach, opacity = (
                places[ball.point],
                self._height(ball),
                min(max(2 * ball.growth - 0.8, 0), 1),
            )
            # In a chain, only the points that are ringed or counted are spoken of.
            passing = len(moment.arrows) > 1 and not ball.count and ball.point not in marked
            if ball.named and self._needs_name(ball.point) and not passing:
                # Among other points in play, a name at the rim would seem to be one of theirs.
                is_close = moment.pointed_out and not ball.spokes
                gap = self._halo_radius + kit.px(4) if is_close else reach
                yield from self._name_plate(plates, ball.point, gap, opacity)
            if ball.count and self._content.balls:
                shown = opacity * min(3 * ball.reached, 1) if ball.spokes else opacity
                whole = self._content.balls.counts[ball.point]
                yield from plates.counter(ball.count, whole, at, reach, shown, self._words)
        for point in marked:
            if self._needs_name(point) and not (ball and point == ball.point):
                yield from self._name_plate(plates, point, self._halo_radius + kit.px(4))
        for tag in (each for each in moment.tags if each.text):
            yield from plates.text(
                tag.text, places[tag.point], self._height(Ball(tag.point)), tag.opacity
            )

    def _needs_name(self, point: int) -> bool:
        """Whether the point's name is missing from the plot, or is there but cut short."""
        label = self._named.get(point)
        return not isinstance(label, Label) or "…" in label.text

    def _name_plate(
        self, plates: Plates, point: int, clearance: float, opacity: float = 1
    ) -> Iterator[Item]:
        moment, places = self._moment, self._viewport.places
        in_play = places[[*moment.pointed_out, *([moment.ball.point] if moment.ball else ())]]
        rivals = in_play[(in_play != places[point]).any(axis=1)]
        name = self._words.point(self._content.space.points, point)
        ring = self._halo_radius if point in moment.marked else self._ring_radius
        return plates.text(name, places[point], clearance, opacity, rivals, ring)

    def _height(self, ball: Ball) -> float:
        """How far the neighbourhood reaches above the point, within reason."""
        viewport = self._viewport
        outlines = viewport.balls(ball.point, ball.size) or [
            viewport.places[[ball.point, *ball.spokes]]
        ]
        height = viewport.places[ball.point, 1] - outlines[0][:, 1].min()
        return float(max(min(height, 0.3 * viewport.rect.height), self._ring_radius))

    def _ball(self, ball: Ball) -> Iterator[Item]:
        viewport, kit, ink = self._viewport, self._kit, self._kit.theme.ink
        at = viewport.places[ball.point]
        behind = (
            (viewport.places[ball.origin] - at) * (1 - ball.travel)
            if ball.origin is not None
            else 0 * at
        )
        yield from self._spokes(ball)
        rim = Ink(None, ink, 3.2 * kit.unit)
        for outline in self._outlines(ball, behind * (1, viewport.plane.kind != "line")):
            if self._names:
                yield from self._lines(
                    np.stack([outline, np.roll(outline, -1, axis=0)], axis=1), rim
                )
            else:
                yield Shape(polygon(outline), rim, viewport.rect)
        yield Marks(
            marks.ring(self._ring_radius, ink, 3 * kit.unit), (at + behind)[None], viewport.rect
        )

    def _outlines(self, ball: Ball, behind: Floats) -> list[Floats]:
        viewport = self._viewport
        outlines = viewport.balls(ball.point, ball.growth * ball.size) if ball.growth else []
        if (
            ball.origin is not None
            and viewport.rigid_ball is None
            and not viewport.turn
            and outlines
        ):
            # A wedge swings about the origin.
            old = viewport.balls(ball.origin, ball.growth * ball.size)[0]
            return [old + (outlines[0] - old) * ball.travel]
        return [outline + behind for outline in outlines]

    def _spokes(self, ball: Ball) -> Iterator[Item]:
        """Lines from a ball's centre to its neighbours. A bead runs along the one being counted."""
        kit, viewport, counted = self._kit, self._viewport, ball.count is not None
        ends = np.array([(ball.point, other) for other in ball.spokes], dtype=np.intp).reshape(
            -1, 2
        )
        lines, shares = viewport.lines(ends), np.clip(ball.reached - np.arange(len(ends)), 0, 1)
        if not len(lines):
            return
        lines[:, 1] += (shares[:, None] * ball.growth - 1) * (lines[:, 1] - lines[:, 0])
        width = min((3 if counted else 2.4) * kit.unit, 0.2 * self._radius + 0.4 * kit.unit)
        ink, whole = Ink(None, kit.theme.ink, width, 0.8), shares == 1
        for part in filter(len, (lines[whole], lines[(shares > 0) & ~whole])):
            yield from self._lines(_trimmed(part, self._ring_radius, 1.1 * self._radius), ink)
        if len(beads := lines[(shares > 0) & ~whole, 1]):
            bead = ((marks.scaled(marks.CIRCLE, 8 * kit.unit), Ink(kit.theme.ink)),)
            yield Marks(bead, beads, viewport.rect)

    def _lines(self, lines: Floats, ink: Ink) -> Iterator[Item]:
        """Draw lines, with a gap wherever they would run through a name."""
        if self._names and len(lines) and Rect.holding(lines.reshape(-1, 2)).meets(self._names):
            pieces = min(int(np.abs(lines[:, 1] - lines[:, 0]).max() / 4) + 1, 200)
            cuts = np.linspace(lines[:, 0], lines[:, 1], pieces + 1, axis=1)
            lines = np.stack([cuts[:, :-1], cuts[:, 1:]], axis=2).reshape(-1, 2, 2)
            middles, boxes = lines.mean(axis=1)[:, None], np.array(self._names)
            lines = lines[
                ~((middles > boxes[:, :2]) & (middles < boxes[:, 2:])).all(axis=2).any(axis=1)
            ]
        if len(lines):
            yield Shape((joined if self._names else segments)(lines), ink, self._viewport.rect)

    def _line(self, arrow: Arrow) -> Iterator[Item]:
        """A link or a measure, which stops short of the marks at its ends."""
        kit, viewport, ink = self._kit, self._viewport, self._colour(arrow.cluster)
        whole, gap = viewport.lines(np.array([[arrow.source, arrow.target]])), self._radius
        trimmed = _trimmed(whole, 1.2 * gap, 1.2 * gap)
        ((tail, tip),) = trimmed if len(trimmed) else whole
        tip = tail + (tip - tail) * arrow.length
        if (length := np.hypot(*(tip - tail))) < 1:
            return
        dashes = min(int(length / kit.px(20)), 200) + 1 if arrow.form == "measure" else 1
        path = segments(np.linspace(tail, tip, 2 * dashes).reshape(-1, 2, 2))
        width = (7 if arrow.form == "link" else 4) * kit.unit
        yield Shape(path, Ink(None, ink, width), viewport.rect)

    def _arrow(self, arrow: Arrow) -> Iterator[Item]:
        kit, viewport = self._kit, self._viewport
        colour = self._colour(arrow.cluster)
        whole = viewport.lines(np.array([[arrow.source, arrow.target]]))
        trimmed = _trimmed(whole, 1.2 * self._radius, self._ring_radius + kit.px(3))
        # Among small, crowded marks one unbroken line reads better than short pieces.
        ((tail, tip),) = (
            trimmed
            if len(trimmed) and np.hypot(*np.diff(trimmed[0], axis=0)[0]) > kit.px(14)
            else whole
        )
        if (length := np.hypot(*(tip - tail)) * arrow.length) < 1:
            return
        along = (tip - tail) / np.hypot(*(tip - tail))
        head, tip = min(26 * kit.unit, max(0.6 * length, 12 * kit.unit)), tail + along * length
        neck, across = tip - along * head, 0.45 * head * along[::-1] * (1, -1)
        yield Shape(
            segments(np.array([[tail, neck]])),
            Ink(None, colour, min(7 * kit.unit, head / 3)),
            viewport.rect,
        )
        yield Shape(polygon([tip, neck + across, neck - across]), Ink(colour), viewport.rect)


def _trimmed(lines: Floats, start: float, stop: float) -> Floats:
    """Lines that stop short of the marks at both ends, so that those stay readable."""
    along = lines[:, 1] - lines[:, 0]
    lengths = np.hypot(along[:, 0], along[:, 1])
    long = lengths > start + stop
    directions = along[long] / lengths[long, None]
    trimmed: Floats = lines[long] + directions[:, None] * np.array([[start], [-stop]])
    return trimmed
