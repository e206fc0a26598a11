"""The centres of k-means, their trails, and the boundaries of their cells."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations

import numpy as np

from stepdbscan.data.arrays import Floats
from stepdbscan.engine.state import MEMBER
from stepdbscan.families.kmeans import events as ev
from stepdbscan.families.kmeans.family import KMeans, MeansState
from stepdbscan.render import marks
from stepdbscan.render.geometry import polyline, segments
from stepdbscan.render.illustrator import Illustrator
from stepdbscan.render.items import CENTRE, DrawingKit, Item, Marks, Shape
from stepdbscan.render.overlay import OverlayContext
from stepdbscan.render.panels.side import LegendEntry
from stepdbscan.render.panels.timeline import Timeline
from stepdbscan.render.raster_target import Glyph, Ink
from stepdbscan.story.frames import Moment
from stepdbscan.story.shots import ease

MOST_TETHERS = 25
"""The most points in one batch that get a line to their new centre."""


def centre_glyph(style: int, kit: DrawingKit, size: float = 1) -> Glyph:
    """A thick ring in a cluster's colour, with room inside for its name."""
    radius, colour = 26 * kit.unit * size, marks.hue(style, kit.theme)
    return (
        (marks.scaled(marks.CIRCLE, radius), Ink(colour, kit.theme.ink, 0.1 * radius)),
        (marks.scaled(marks.CIRCLE, 0.72 * radius), Ink(kit.theme.paper)),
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


class MeansIllustrator(Illustrator[KMeans, MeansState]):
    """Draws k-means: the centres and their trails over the points, and the walls between them."""

    @cached_property
    def _moves(self) -> dict[int, tuple[list[int], Floats]]:
        """For each centre, the event counts at which it was placed or moved, and where to."""
        found: dict[int, list[tuple[int, tuple[float, ...]]]] = {}
        for k, event in enumerate(self.history.events, 1):
            if isinstance(event, ev.CentrePlaced | ev.CentreMoved):
                found.setdefault(event.cluster, []).append((k, event.position))
        return {
            cluster: ([k for k, _ in moves], np.array([at for _, at in moves]))
            for cluster, moves in found.items()
        }

    def legend(self, moment: Moment) -> Sequence[Sequence[LegendEntry]]:
        members = int(np.count_nonzero(self.state(moment.counted).codes == MEMBER))
        placed = sum(ks[0] <= moment.counted for ks, _ in self._moves.values())
        return [
            [
                LegendEntry("member", members, marks.SMALL),
                LegendEntry("centre", placed, _legend_glyph),
            ]
        ]

    def timeline(self) -> Timeline:
        """Each round gets an equal share of the bar, though the first has most of the events."""
        events = enumerate(self.history.events)
        return Timeline([k for k, event in events if isinstance(event, ev.RoundStarted)])

    def _path(self, cluster: int, moment: Moment) -> tuple[Floats, float]:
        """A centre's trail so far, and how far it has appeared."""
        ks, places = self._moves[cluster]
        ends = [*(each.since for each in moment.arrivals), moment.k]
        shares = [1.0, *(ease(each.progress) for each in moment.arrivals)]
        done = [shares[bisect_left(ends, k)] for k in ks if k <= moment.k]
        steps = np.diff(places[: len(done)], axis=0) * np.array(done[1:])[:, None]
        return np.vstack([places[:1], places[0] + np.cumsum(steps, axis=0)]), done[0] if done else 0

    def overlay(self, context: OverlayContext) -> Iterator[Item]:
        kit, rect, theme = context.kit, context.viewport.to_scale, context.kit.theme
        trails = {cluster: self._path(cluster, context.moment) for cluster in self._moves}
        paths = {c: context.pixels(path) for c, (path, shown) in trails.items() if shown}
        ends = np.array([path[-1] for path in paths.values()])
        # In a projection the true boundaries are not lines of the picture.
        if context.viewport.plane.kind in ("flat", "line") and len(paths) == len(trails) > 1:
            faint = min(shown for _, shown in trails.values())
            for wall in cell_walls(ends, 2 * (rect.width + rect.height)):
                yield Shape(polyline(wall), Ink(None, theme.muted, 2.5 * kit.unit, faint), rect)
        yield from self._tethers(context, ends)
        for trail, shown in trails.values():
            if shown:
                yield from context.path(trail, width=3.5)
                yield from context.dots(trail, radius=5.5)
        for cluster, path in paths.items():
            size, (x, y), font = trails[cluster][1], path[-1], kit.font(bold=True)
            name = self.words.cluster(cluster)
            wide = min(max(kit.fonts.width(name, font) / kit.px(30), 1), 2.2)
            yield Marks(centre_glyph(int(self.styles[cluster]), kit, size * wide), path[-1:], rect)
            label = kit.text(
                x,
                y + 0.37 * font.size,
                name,
                font,
                kit.faded(theme.ink, size),
                kit.px(74),
                CENTRE,
            )
            if label.rect.cut(rect) == label.rect:
                yield label

    def _tethers(self, context: OverlayContext, centres: Floats) -> Iterator[Item]:
        """A line joins each point that is changing colour to its new centre, and fades."""
        labels, kit = self.state(context.moment.k).labels, context.kit
        for points, progress in context.arriving:
            points = points[:: len(points) // MOST_TETHERS + 1]
            for cluster in np.unique(labels[points]).tolist():
                tips = context.viewport.places[points[labels[points] == cluster]]
                tips = centres[cluster] + (tips - centres[cluster]) * min(2.5 * progress, 1)
                lines = np.stack([np.broadcast_to(centres[cluster], tips.shape), tips], axis=1)
                opacity = round(min(2 * (1 - progress), 0.8) * 8) / 8
                ink = Ink(None, context.colour(cluster), 2.5 * kit.unit, opacity)
                yield Shape(segments(lines), ink, context.viewport.rect)


def _legend_glyph(kit: DrawingKit) -> Glyph:
    return centre_glyph(marks.NEUTRAL, kit, 0.5)
