"""All the frames of a saved player: its steps, the motion into each, and its asides."""

from collections.abc import Sequence
from typing import Any

from stepdbscan.export.player.descriptions import FrameDescriber
from stepdbscan.export.player.tiles import ACROSS, SIDE, TileRecorder
from stepdbscan.film.film import Film
from stepdbscan.render.canvas import Canvas
from stepdbscan.story.asides import Aside
from stepdbscan.story.frames import Frame
from stepdbscan.story.transition import between


class Recording:
    """Draws and describes the frames of one attempt at a page, and numbers them in that order."""

    def __init__(self, film: Film, canvas: Canvas, asides: Sequence[Aside], moves: int) -> None:
        """`moves` frames lead into each step."""
        self.tiles, self._describer = TileRecorder(canvas), FrameDescriber(film, canvas)
        self._moves = moves
        self._before: Frame | None = None
        self._waiting = sorted(enumerate(asides), key=lambda each: each[1].step, reverse=True)
        self._descriptions: list[dict[str, Any] | None] = []
        self._steps: list[int] = []
        self._asides: dict[int, int] = {}

    def add_step(self, position: int, frame: Frame) -> None:
        """Record the asides that lead up to a step, then the motion into it, then the step."""
        while self._waiting and self._waiting[-1][1].step <= position:
            number, aside = self._waiting.pop()
            if aside.frame:
                self._asides[number] = self._add(aside.frame())
        if self._before:
            for move in range(self._moves):
                self.tiles.record(between(self._before, frame, (move + 1) / (self._moves + 1)))
                self._descriptions.append(None)
        self._steps.append(self._add(frame))
        self._before = frame

    def _add(self, frame: Frame) -> int:
        self.tiles.record(frame)
        self._descriptions.append(self._describer.describe(frame))
        return len(self._descriptions) - 1

    def to_dict(self) -> dict[str, Any]:
        tiles = {"side": SIDE, "across": ACROSS, "changes": self.tiles.changes}
        frames = {"descriptions": self._descriptions, "steps": self._steps, "asides": self._asides}
        return {**tiles, **frames, "moves": self._moves}
