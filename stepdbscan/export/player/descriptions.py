"""What a player is told about each frame, so that it needs no algorithm's rules of its own."""

from typing import Any

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.state import ROLES, SKIPPED, Result
from stepdbscan.export.player.tiles import differences
from stepdbscan.film.film import Film
from stepdbscan.render.canvas import Canvas
from stepdbscan.render.panels.loupe import Glass
from stepdbscan.render.plot_content import PlotContent, RunContent
from stepdbscan.story.frames import Frame, Moment


def statuses(state: Result) -> Ints:
    """Each point's label and role as one number, which is 0 before it is visited."""
    return (state.labels.astype(np.int64) + 1) * len(ROLES) + state.codes


def _is_provisional(content: PlotContent, moment: Moment) -> bool:
    """Whether the picture marks its noise as "noise so far", which a cluster may yet claim."""
    return isinstance(content, RunContent) and content.has_provisional_noise(moment)


def _glass(glass: Glass) -> dict[str, Any]:
    """Where the magnifying glass lies, and where it draws each point."""
    x, y = glass.places.astype(int).T.tolist()
    lens = {"centre": glass.centre.tolist(), "radius": glass.radius}
    return lens | {"points": glass.points.tolist(), "x": x, "y": y}


class FrameDescriber:
    """Describes frames in turn, for a saved page's `Recording` and the stepper's `FrameSender`.

    It remembers the points' statuses, so that each description lists only those that changed.
    """

    def __init__(self, film: Film, canvas: Canvas) -> None:
        self._film, self._canvas = film, canvas
        self._known: dict[tuple[int, int], Ints] = {}

    def describe(self, frame: Frame) -> dict[str, Any]:
        """A frame's caption and, for each plot, the points that changed since the last call."""
        plots, in_place = [], all(not m.camera or m.camera.centre for m in frame.moments)
        picture = self._canvas.picture(frame.chapter)
        for number, plot in enumerate(picture.plots_in(frame)):
            moment, content = frame.moments[number], plot.content
            now = statuses(content.state(moment.k))
            in_place &= bool((now != SKIPPED).any())
            changed = np.flatnonzero(now != self._known.get((frame.chapter, number), 0))
            self._known[frame.chapter, number] = now
            glass = plot.glass(moment)
            plots.append(
                {
                    "changes": [differences(changed), now[changed].tolist()],
                    "provisional": _is_provisional(content, moment),
                    "glass": glass and _glass(glass),
                }
            )
        return {
            "caption": frame.caption,
            "note": frame.note,
            "seconds": round(self._film.reading_time(frame.caption), 1),
            "chapter": frame.chapter,
            "final": all(moment.final for moment in frame.moments),
            "closing": picture.plots_in(frame) is not picture.plots,
            "pointable": in_place,
            "plots": plots,
        }
