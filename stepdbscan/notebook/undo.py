"""What Undo goes back to: the run as it was before each action."""

from collections import deque
from dataclasses import dataclass, replace

from stepdbscan.data.arrays import Floats
from stepdbscan.data.source import Source
from stepdbscan.film.setup import Setup
from stepdbscan.notebook.sketch import Sketch
from stepdbscan.settings.options import PICTURE, SHARED, Options

UNDO_DEPTH = 200
Window = tuple[Floats, Floats]
"""The lower and upper corners of the plot, fixed while editing so that the view holds still."""


@dataclass(frozen=True)
class Version:
    """What it takes to make a run again.

    It holds no `Setup`, since that would keep all the run's events in memory.
    """

    source: Source
    options: Options
    sketch: Sketch | None
    """None before any tool was picked."""
    window: Window | None

    def setup(self, look: Options) -> Setup:
        """This version's run, with the picture options of `look`, which Undo leaves alone."""
        kept = {name: look[name] for name, spec in SHARED.items() if spec.group == PICTURE}
        return Setup(self.source, replace(self.options, **kept))


class UndoStack:
    """The versions before a `StepperSession`'s latest actions."""

    def __init__(self) -> None:
        self._versions = deque[Version](maxlen=UNDO_DEPTH)
        self._drag: object = None

    def push(self, before: Version, drag: object = None) -> None:
        """A drag sends many changes under one id, `drag`. They are undone together."""
        if drag is None or drag != self._drag:
            self._versions.append(before)
        self._drag = drag

    def pop(self) -> Version | None:
        self._drag = None
        return self._versions.pop() if self._versions else None
