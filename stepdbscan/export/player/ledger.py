"""What each frame changes about the points, so that a browser needs no rules of its own."""

from typing import Any

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.state import ROLES, SKIPPED, Result
from stepdbscan.export.player.tiles import differences
from stepdbscan.film.film import Film
from stepdbscan.render.canvas import Canvas
from stepdbscan.story.frames import Frame


def standings(state: Result) -> Ints:
    """Each point's label and role as one number, which is 0 before it is visited."""
    return (state.labels.astype(np.int64) + 1) * len(ROLES) + state.codes


class Ledger:
    def __init__(self, film: Film, canvas: Canvas) -> None:
        self._film, self._canvas = film, canvas
        self._known: dict[tuple[int, int], Ints] = {}

    def entry(self, frame: Frame) -> dict[str, Any]:
        """All that a player is told of a frame. For each plot: which points changed, and how."""
        changes, in_place = [], not any(moment.camera for moment in frame.moments)
        for number, plot in enumerate(self._canvas.picture(frame.chapter).plots):
            now = standings(plot.looks.state(frame.moments[number].k))
            in_place &= bool((now != SKIPPED).any())
            changed = np.flatnonzero(now != self._known.get((frame.chapter, number), 0))
            self._known[frame.chapter, number] = now
            changes.append([differences(changed), now[changed].tolist()])
        return {
            "caption": frame.caption,
            "seconds": round(self._film.reading_time(frame.caption), 1),
            "chapter": frame.chapter,
            "final": all(moment.final for moment in frame.moments),
            "pointable": in_place,
            "changes": changes,
        }
