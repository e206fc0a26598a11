"""A bar that fills as the run goes on, in the colour of the cluster being worked on."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from stepdbscan.render.canvas import RunPanel
from stepdbscan.render.geometry import Rect
from stepdbscan.render.illustrator import Illustrator, PlotContent
from stepdbscan.render.items import DrawingKit, Item
from stepdbscan.render.marks import hue
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.theme import Colour, Theme
from stepdbscan.story.frames import Moment

CELLS, LONGEST_PIECE = 240, 30


def colour_at(run: PlotContent, theme: Theme, k: int) -> Colour:
    style = run.style_at(k)
    return theme.faint if style is None else hue(style, theme)


def timeline(kit: DrawingKit, rect: Rect, run: Illustrator) -> RunPanel:
    total = len(run.history.events)
    colours = [colour_at(run, kit.theme, cell * total // CELLS) for cell in range(CELLS)]
    # Short pieces keep the area that a frame repaints small.
    cuts = [c for c in range(CELLS) if c % LONGEST_PIECE == 0 or colours[c] != colours[c - 1]]
    edges = np.linspace(rect.left, rect.right, CELLS + 1).round().astype(int).tolist()
    pieces = [
        (rect._replace(left=edges[a], right=edges[b]), Ink(colours[a]))
        for a, b in pairwise([*cuts, CELLS])
    ]
    whole = [kit.box(*piece) for piece in pieces]
    landmarks = [0, *run.milestones(), total]
    shares = np.linspace(0, 1, len(landmarks))
    track = kit.box(rect, Ink(kit.theme.rule))

    def items(moment: Moment) -> Iterator[Item]:
        now = rect.left + round(rect.width * np.interp(moment.k, landmarks, shares))
        yield track
        for (piece, ink), item in zip(pieces, whole, strict=True):
            if now > piece.left:
                yield item if now >= piece.right else kit.box(piece._replace(right=now), ink)

    return items
