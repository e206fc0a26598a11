"""A bar that fills as the run goes on, in the colour of the cluster being worked on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, Item, RunPanel
from stepdbscan.render.marks import hue
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.theme import Colour, Theme
from stepdbscan.story.frames import Moment

CELLS, LONGEST_PIECE = 240, 30
"""The bar's colour is sampled in CELLS places, and at most LONGEST_PIECE make one item."""


@dataclass(frozen=True)
class Timeline:
    """How a family paces and colours the bar. `Illustrator.timeline` returns it."""

    milestones: Sequence[int] = ()
    """Counts of events to space evenly along the bar, where a few events take most of the time."""
    cluster_at: Callable[[int], int | None] = lambda k: None
    """Gives the cluster that is being worked on after `k` events, or None for grey."""


def bar_colour(style: int | None, theme: Theme) -> Colour:
    return theme.faint if style is None else hue(style, theme)


def timeline(
    kit: DrawingKit,
    rect: Rect,
    total: int,
    milestones: Sequence[int],
    style_at: Callable[[int], int | None],
) -> RunPanel:
    """The bar for a run of `total` events."""
    colours = [bar_colour(style_at(cell * total // CELLS), kit.theme) for cell in range(CELLS)]
    # Short pieces keep the area that a frame repaints small.
    cuts = [c for c in range(CELLS) if c % LONGEST_PIECE == 0 or colours[c] != colours[c - 1]]
    edges = np.linspace(rect.left, rect.right, CELLS + 1).round().astype(int).tolist()
    pieces = [
        (rect._replace(left=edges[a], right=edges[b]), Ink(colours[a]))
        for a, b in pairwise([*cuts, CELLS])
    ]
    whole = [kit.box(*piece) for piece in pieces]
    landmarks = [0, *milestones, total]
    shares = np.linspace(0, 1, len(landmarks))
    track = kit.box(rect, Ink(kit.theme.rule))

    def items(moment: Moment) -> Iterator[Item]:
        now = rect.left + round(rect.width * np.interp(moment.k, landmarks, shares))
        yield track
        for (piece, ink), item in zip(pieces, whole, strict=True):
            if now > piece.left:
                yield item if now >= piece.right else kit.box(piece._replace(right=now), ink)

    return items
