"""The centres of k-means, their trails, and the boundaries of their cells."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

import numpy as np

from stepdbscan.arrays import Floats
from stepdbscan.render import marks
from stepdbscan.render.geometry import polyline, segments
from stepdbscan.render.items import Item, Marks, Pen, Shape
from stepdbscan.render.stage import Panel
from stepdbscan.render.surface import Glyph, Ink
from stepdbscan.render.view import View
from stepdbscan.render.viewport import Viewport
from stepdbscan.story.shots import Frame

Trails = tuple[tuple[tuple[float, ...], ...], ...]


def centre_glyph(style: int, pen: Pen, size: float = 1) -> Glyph:
    theme, radius = pen.theme, 24 * pen.unit * size
    return (
        (marks.scaled(marks.CIRCLE, radius), Ink(theme.paper, theme.ink, 0.16 * radius)),
        (marks.scaled(marks.shape(style), 0.56 * radius), Ink(marks.hue(style, theme))),
    )


def cell_walls(centres: Floats, reach: float) -> Floats:
    """For each pair of centres, the part of their bisector that no third centre is nearer to."""
    walls = []
    for a, b in combinations(centres, 2):
        if (gap := np.linalg.norm(b - a)) == 0:
            continue
        middle, along = (a + b) / 2, np.array([a[1] - b[1], b[0] - a[0]]) / gap
        slopes = (centres - a) @ along
        slack = (((centres - middle) ** 2).sum(axis=1) - gap**2 / 4) / 2
        flat = np.abs(slopes) < 1e-9
        bounds = slack / np.where(flat, 1, slopes)
        low, high = (
            bounds[~flat & (slopes < 0)].max(initial=-reach),
            bounds[~flat & (slopes > 0)].min(initial=reach),
        )
        if low < high and (slack[flat] > -1e-6).all():
            walls.append([middle + low * along, middle + high * along])
    return np.array(walls)


def centres(pen: Pen, viewport: Viewport, view: View) -> Panel:
    theme, rect = pen.theme, viewport.rect

    def paths(trails: Trails, growth: float) -> Iterator[Floats]:
        for trail in trails:
            path = viewport.to_pixels(view.plane.project(np.array(trail)))
            if len(path) > 1:
                path[-1] = path[-2] + growth * (path[-1] - path[-2])
            yield path

    @lru_cache(4)
    def drawn(trails: Trails, growth: float) -> list[Item]:
        items: list[Item] = []
        moves = list(paths(trails, growth))
        # In a projection the true boundaries are not lines of the picture.
        if view.plane.kind in ("flat", "line") and len(moves) > 1:
            walls = cell_walls(
                np.array([path[-1] for path in moves]), 2 * (rect.width + rect.height)
            )
            items += (
                [Shape(segments(walls), Ink(None, theme.muted, 2.5 * pen.unit), rect)]
                if len(walls)
                else []
            )
        for path in moves:
            items.append(Shape(polyline(path), Ink(None, theme.ink, 3.5 * pen.unit), rect))
            items.append(
                Marks(((marks.scaled(marks.CIRCLE, 5.5 * pen.unit), Ink(theme.ink)),), path, rect)
            )
        for style, path in zip(view.styles.tolist(), moves, strict=False):
            items.append(Marks(centre_glyph(style, pen), path[-1:], rect))
        return items

    def items(frame: Frame) -> list[Item]:
        return drawn(tuple(view.state(frame).trails.values()), view.moment(frame).growth)

    return items
