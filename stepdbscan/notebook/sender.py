"""The kernel's messages to a stepper's views. `stepdbscan.export.player` has the protocol."""

import base64
from collections.abc import Callable
from typing import Any

import numpy as np

from stepdbscan.export.player.descriptions import FrameDescriber
from stepdbscan.export.player.manifest import manifest
from stepdbscan.film.film import HD, Film
from stepdbscan.notebook.zoom import places_in_sight
from stepdbscan.render.canvas import Canvas
from stepdbscan.render.geometry import Rect
from stepdbscan.story.frames import Camera, Frame


class FrameSender:
    """Draws the frames of one run and sends them. A `StepperSession` makes one for each run."""

    def __init__(self, film: Film, send: Callable[..., None], before: "FrameSender | None") -> None:
        """`before` is the previous run's sender, whose canvas lends what it has cached."""
        self.film, self._send, self.asides = film, send, film.asides()
        self.canvas: Canvas = film.canvas(HD, before.canvas if before else None)
        self.edition: int = before.edition + 1 if before else 1
        self._serial, self._describer = 0, FrameDescriber(film, self.canvas)
        self._pointed_through: Camera | None = None

    def send_manifest(self, settings: dict[str, Any]) -> None:
        info = manifest(self.film, self.canvas, np.arange(len(self.film.steps)), self.asides)
        self._send(
            {"kind": "manifest", "edition": self.edition, "info": info, "settings": settings}
        )

    def send_frame(
        self, frame: Frame, where: dict[str, Any], whole: bool, zoom: Camera | None
    ) -> None:
        """Send the parts of the picture that changed since the last frame, or the `whole` of it.

        `zoom` is the user's camera, if the frame is seen through it.
        """
        rects = self.canvas.draw(frame)
        if whole:
            rects = [Rect(0, 0, *self.canvas.size)]
            self._describer = FrameDescriber(self.film, self.canvas)
        self._serial += 1
        message = {"kind": "frame", "edition": self.edition, "serial": self._serial, "whole": whole}
        message |= {
            **where,
            "description": self._describer.describe(frame),
            "corners": [r[:2] for r in rects],
            "zoomed": zoom is not None,
        }
        self._add_places(message, zoom, whole)
        self._send(message, [self.canvas.patch(rect, effort=1) for rect in rects])

    def _add_places(self, message: dict[str, Any], zoom: Camera | None, whole: bool) -> None:
        """Say where the camera has put the points, each time that it comes to rest somewhere."""
        at_rest = zoom if zoom and not zoom.gliding else None
        if at_rest:
            message["description"]["pointable"] = True
        if whole or at_rest != self._pointed_through:
            plots, self._pointed_through = self.canvas.picture(0).plots, at_rest
            message["in_sight"] = at_rest and places_in_sight(plots[0], at_rest)

    def picture(self) -> str:
        """The last frame sent, as a PNG in base64."""
        return base64.b64encode(self.canvas.patch(Rect(0, 0, *self.canvas.size), effort=3)).decode()
