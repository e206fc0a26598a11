"""Each point's name, clear of the marks and of the other names."""

import numpy as np

from stepdbscan.arrays import Floats, Ints
from stepdbscan.data.points import Points
from stepdbscan.render.items import CENTRE, Item, Pen
from stepdbscan.render.viewport import Viewport

MOST_NAMED = 40
_ANGLES = np.radians([60, 120, 90, 300, 240, 270, 0, 180, 30, 150, 330, 210, 75, 105, 285, 255])
_GAPS = (1.0, 1.5, 2.3)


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


def names(pen: Pen, viewport: Viewport, points: Points, radius: float, links: Ints) -> list[Item]:
    """A name that finds no free room is left out; the point is still named when it is current."""
    rows, font, room = points.present.tolist(), pen.font(), pen.px(220)
    places, plot = viewport.places[rows], np.array([viewport.rect], dtype=np.float64)
    marks = np.hstack([places - 1.25 * radius, places + 1.25 * radius])
    halves = [
        np.array(
            [
                min(pen.fonts.width(points.name(row), font), room) / 2 + pen.unit * 3,
                0.47 * font.size,
            ]
        )
        for row in rows
    ]
    lines = viewport.lines(links[links[:, 0] >= 0, :2])
    dots = np.linspace(lines[:, 0], lines[:, 1], 16).reshape(-1, 2)
    chosen = np.zeros((len(rows), 4))
    # Later rounds let early names make way for those that came after.
    for _ in range(3):
        for i, (place, half) in enumerate(zip(places, halves, strict=True)):
            boxes, chosen[i] = _candidates(place, half, 1.6 * radius), 0
            area = 4 * half.prod()
            clash = _overlap(boxes, np.vstack([marks, chosen])) + area - _overlap(boxes, plot)
            crossed = 0.02 * (
                _overlap(boxes, np.hstack([dots - 4 * pen.unit, dots + 4 * pen.unit])) > 0
            )
            best = np.argmin(
                crossed + clash / area + _ambiguity(boxes, places, i) + np.arange(len(boxes)) * 5e-4
            )
            chosen[i] = boxes[best] if clash[best] < 0.12 * area else 0
    return [
        pen.text(
            (x0 + x1) / 2,
            (y0 + y1) / 2 + 0.35 * font.size,
            points.name(row),
            font,
            pen.theme.ink,
            room,
            CENTRE,
        )
        for row, (x0, y0, x1, y1) in zip(rows, chosen.tolist(), strict=True)
        if x1
    ]


def _ambiguity(boxes: Floats, places: Floats, own: int) -> Floats:
    """A small cost for standing nearer to another point than to one's own."""
    outside = np.maximum(np.maximum(boxes[:, None, :2] - places, places - boxes[:, None, 2:]), 0)
    gaps = np.linalg.norm(outside, axis=2)
    cost: Floats = 0.03 * ((gaps < 1.4 * gaps[:, [own]]).sum(axis=1) - 1)
    return cost
