"""A bar that fills as the run goes on, in the colour of the cluster being worked on."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from stepdbscan import events as ev
from stepdbscan.arrays import Ints
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import Item, Pen
from stepdbscan.render.marks import hue
from stepdbscan.render.stage import Panel
from stepdbscan.render.surface import Ink
from stepdbscan.render.theme import Colour, Theme
from stepdbscan.render.view import View
from stepdbscan.story.shots import Frame
from stepdbscan.tracing import Trace

CELLS, LONGEST_PIECE = 240, 30


def colour_at(trace: Trace, styles: Ints, theme: Theme, k: int) -> Colour:
    """The colour of the cluster that the event at `k`, or one just after it, is about."""
    for event in trace.events[k : k + 3] if trace.algorithm.density_based else ():
        if (cluster := getattr(event, "cluster", -1)) >= 0:
            return hue(int(styles[cluster]), theme)
        if isinstance(event, ev.NoiseAssigned | ev.CoresLinked | ev.CoreMarked):
            break
    return theme.faint


def _landmarks(trace: Trace) -> list[int]:
    """Events to space evenly on the bar: most of those of k-means are in its first round."""
    rounds = () if trace.algorithm.density_based else trace.events
    return [
        0,
        *(k for k, e in enumerate(rounds) if isinstance(e, ev.RoundStarted)),
        len(trace.events),
    ]


def timeline(pen: Pen, rect: Rect, view: View) -> Panel:
    total = len(view.trace.events)
    colours = [
        colour_at(view.trace, view.styles, pen.theme, cell * total // CELLS)
        for cell in range(CELLS)
    ]
    # Short pieces keep the area that a frame repaints small.
    cuts = [c for c in range(CELLS) if c % LONGEST_PIECE == 0 or colours[c] != colours[c - 1]]
    edges = np.linspace(rect.left, rect.right, CELLS + 1).round().astype(int).tolist()
    pieces = [
        (rect._replace(left=edges[a], right=edges[b]), Ink(colours[a]))
        for a, b in pairwise([*cuts, CELLS])
    ]
    whole = [pen.box(*piece) for piece in pieces]
    landmarks = _landmarks(view.trace)
    shares = np.linspace(0, 1, len(landmarks))
    track = pen.box(rect, Ink(pen.theme.rule))

    def items(frame: Frame) -> Iterator[Item]:
        now = rect.left + round(rect.width * np.interp(view.moment(frame).k, landmarks, shares))
        yield track
        for (piece, ink), item in zip(pieces, whole, strict=True):
            if now > piece.left:
                yield item if now >= piece.right else pen.box(piece._replace(right=now), ink)

    return items
