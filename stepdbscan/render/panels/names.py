"""Each point's name, clear of the marks and of the other names."""

import numpy as np
from matplotlib.path import Path

from stepdbscan.data.arrays import Floats
from stepdbscan.render.items import CENTRE, DrawingKit, Item
from stepdbscan.render.viewport import Viewport
from stepdbscan.space.neighbours import Neighbourhoods, Space

MOST_NAMED = 40
"""With more points than this, a point is named only while it is pointed out."""
WIDEST = 220
"""The most width that a name may take, in design pixels."""
_ANGLES = np.radians([60, 120, 90, 300, 240, 270, 0, 180, 30, 150, 330, 210, 75, 105, 285, 255])
_GAPS = (1.06, 1.4, 1.9)
"""A name is tried at each of these distances from its point, at each angle, the best first."""


def _overlap(boxes: Floats, others: Floats) -> Floats:
    """For each box, the area that it shares with all the others."""
    sides = np.minimum(boxes[:, None, 2:], others[:, 2:]) - np.maximum(
        boxes[:, None, :2], others[:, :2]
    )
    shared: Floats = np.maximum(sides, 0).prod(axis=2).sum(axis=1)
    return shared


def _candidates(place: Floats, half: Floats, clearance: float) -> Floats:
    rays = np.column_stack([np.cos(_ANGLES), -np.sin(_ANGLES)])
    to_edge = rays / np.abs(rays).max(axis=1, keepdims=True)
    middles = np.vstack([place + rays * clearance * gap + to_edge * half for gap in _GAPS])
    return np.hstack([middles - half, middles + half])


class Names:
    """Where each name sits from its point. Plots of the same points share one, and so agree."""

    def __init__(
        self,
        kit: DrawingKit,
        viewport: Viewport,
        space: Space,
        radius: float,
        balls: Neighbourhoods | None,
        rim: Floats | None = None,
    ) -> None:
        """A name that finds no free room is left out; the point gets a badge when it is current.

        If a ball with the outline `rim` is always there, a name keeps to its point's side of it.
        """
        self._kit, self._points, self._radius = kit, space.points, radius
        rows, font = space.points.present.tolist(), kit.font()
        widths = np.minimum(
            [kit.fonts.width(space.points.name(row), font) for row in rows], kit.px(WIDEST)
        )
        halves = np.column_stack([widths / 2 + 3 * kit.unit, np.full(len(rows), 0.47 * font.size)])
        pairs = [(a, b) for a in rows if balls for b in balls.neighbours(a).tolist() if a < b]
        lines = viewport.lines(np.array(pairs[:200], dtype=np.intp).reshape(-1, 2))
        dots = _squares(np.linspace(lines[:, 0], lines[:, 1], 16).reshape(-1, 2), 4 * kit.unit)
        plot = np.array([viewport.rect])
        boxes = _arrange(viewport.places[rows], halves, radius, dots, plot, kit.unit, rim)
        offsets = (boxes[:, :2] + boxes[:, 2:]) / 2 - viewport.places[rows]
        self._offsets = {
            row: at for row, at, box in zip(rows, offsets, boxes, strict=True) if box.any()
        }

    def labels(self, viewport: Viewport, radius: float) -> dict[int, Item]:
        """The name of each point that is in sight, by row, for marks of this radius."""
        kit, font, found = self._kit, self._kit.font(), {}
        for row, offset in self._offsets.items():
            x, y = viewport.places[row] + offset * (
                1 + 1.6 * (radius - self._radius) / np.hypot(*offset)
            )
            label = kit.text(
                x,
                y + 0.35 * font.size,
                self._points.name(row),
                font,
                kit.theme.ink,
                kit.px(WIDEST),
                CENTRE,
            )
            if label.rect.cut(viewport.rect) == label.rect:
                found[row] = label
        return dict(found)


def _squares(middles: Floats, half: float) -> Floats:
    return np.hstack([middles - half, middles + half])


def _arrange(
    places: Floats,
    halves: Floats,
    radius: float,
    links: Floats,
    plot: Floats,
    unit: float,
    rim: Floats | None,
) -> Floats:
    """A box for each name, or zeros. Later rounds let early names make way for later ones."""
    marks, chosen = _squares(places, 1.25 * radius), np.zeros((len(places), 4))
    # A point that is pointed out wears a ring, which its name must not touch.
    clearance = 1.6 * radius + 4 * unit
    for i in list(range(len(places))) * 3:
        boxes, chosen[i] = _candidates(places[i], halves[i], clearance), 0
        covered = _overlap(boxes, np.vstack([marks, chosen])) - _overlap(boxes, plot)
        clash = 1 + covered / (4 * halves[i].prod())
        blemishes = 0.02 * (_overlap(boxes, links) > 0) + _ambiguity(boxes, places, i)
        astray = 0 if rim is None else 0.1 * _corners_across(boxes, places[i], rim)
        best = np.argmin(2 * clash + blemishes + astray + 5e-4 * np.arange(len(boxes)))
        chosen[i] = boxes[best] if clash[best] < 0.12 and blemishes[best] < 0.5 else 0
    return chosen


def _corners_across(boxes: Floats, place: Floats, rim: Floats) -> Floats:
    """How many corners of each box lie on the other side of an outline than `place` does."""
    outline, corners = Path(rim), boxes[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 2)
    across = outline.contains_points(corners) != outline.contains_point(tuple(place))
    return np.asarray(across.reshape(-1, 4).sum(axis=1))


def _ambiguity(boxes: Floats, places: Floats, own: int) -> Floats:
    """A cost for standing about as near to another point as to one's own."""
    outside = np.maximum(np.maximum(boxes[:, None, :2] - places, places - boxes[:, None, 2:]), 0)
    gaps = np.linalg.norm(outside, axis=2)
    close, closer = ((gaps < factor * gaps[:, [own]]).sum(axis=1) for factor in (1.5, 1))
    cost: Floats = 0.03 * (close - 1) + 0.5 * (closer > 0)
    return cost
