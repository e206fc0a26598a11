"""What Undo goes back to: the run as it was before each action."""

from collections import deque
from dataclasses import dataclass, replace

from stepdbscan.data.arrays import Floats
from stepdbscan.data.source import Source
from stepdbscan.film.setup import Setup
from stepdbscan.notebook.sketch import Sketch
from stepdbscan.settings.options import PICTURE, SHARED, Options

MOST_UNDONE = 200
Window = tuple[Floats, Floats]


@dataclass(frozen=True)
class Version:
    """It holds no setup, since that would keep all the events of a run that is long gone."""

    source: Source
    options: Options
    sketch: Sketch | None
    """None before any tool was picked."""
    window: Window | None

    def setup(self, look: Options) -> Setup:
        """Undo leaves alone how a run is shown, such as the size of its steps."""
        kept = {name: look[name] for name, spec in SHARED.items() if spec.group == PICTURE}
        return Setup(self.source, replace(self.options, **kept))


class Past:
    def __init__(self) -> None:
        self._versions = deque[Version](maxlen=MOST_UNDONE)
        self._drag: object = None

    def add(self, before: Version, drag: object = None) -> None:
        """All the changes that name the same `drag` are one action."""
        if drag is None or drag != self._drag:
            self._versions.append(before)
        self._drag = drag

    def pop(self) -> Version | None:
        self._drag = None
        return self._versions.pop() if self._versions else None
