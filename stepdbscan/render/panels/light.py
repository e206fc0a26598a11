"""The highlight behind the lines of code that are running."""

from collections.abc import Collection, Iterator
from itertools import groupby

from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, Item
from stepdbscan.render.raster_target import Ink

Band = tuple[float, float]
"""A run of lit rows: its first, and the one after its last. They are fractions as it slides."""


def _bands(rows: Collection[int]) -> list[Band]:
    runs = (
        list(run) for _, run in groupby(enumerate(sorted(rows)), lambda pair: pair[1] - pair[0])
    )
    return [(run[0][1], run[-1][1] + 1) for run in runs]


def sliding(before: Collection[int], after: Collection[int], share: float) -> list[Band]:
    """The bands when the highlight is `share` of the way from some rows to others.

    Old and new bands are paired in order. One with no partner opens from its top, or closes to it.
    """
    old, new = _bands(before), _bands(after)
    old += [(top, top) for top, _ in new[len(old) :]]
    new += [(top, top) for top, _ in old[len(new) :]]
    return [
        (a + (c - a) * share, b + (d - b) * share) for (a, b), (c, d) in zip(old, new, strict=True)
    ]


def is_lit(row: int, bands: list[Band]) -> bool:
    return any(top <= row + 0.5 < bottom for top, bottom in bands)


def light(kit: DrawingKit, rect: Rect, pitch: int, bands: list[Band]) -> Iterator[Item]:
    """Draw the bands, for rows that are `pitch` pixels apart."""
    for top, bottom in bands:
        band = rect._replace(
            top=rect.top + round(top * pitch), bottom=rect.top + round(bottom * pitch)
        )
        if not (band := band.cut(rect)).empty:
            yield kit.box(band, Ink(kit.theme.lit))
            yield kit.box(band._replace(right=band.left + kit.px(6)), Ink(kit.theme.ink))
