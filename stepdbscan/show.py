"""What every writer takes: a stage to draw on, and the frames of each kind of output."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from stepdbscan import limits
from stepdbscan.errors import InputError
from stepdbscan.options import Options
from stepdbscan.render.geometry import Size
from stepdbscan.render.items import Pen
from stepdbscan.render.stage import Stage
from stepdbscan.render.theme import THEMES
from stepdbscan.story.shots import Frame, Reel, Shot, hold

if TYPE_CHECKING:
    from matplotlib.figure import Figure

HD, FULL_HD = (1280, 720), (1920, 1080)
FLIPBOOK_FPS = 10


class Screenplay(Protocol):
    def still(self) -> Frame: ...
    def slides(self) -> Sequence[Frame]: ...
    def every_step(self) -> Sequence[Frame]: ...
    def flipbook(self, fps: float) -> list[Shot]: ...
    def shots(self, fps: float) -> list[Shot]: ...


@dataclass(frozen=True)
class OneFrame:
    """The screenplay of a picture that does not move."""

    frame: Frame

    def still(self) -> Frame:
        return self.frame

    def slides(self) -> Sequence[Frame]:
        return [self.frame]

    every_step = slides

    def shots(self, fps: float) -> list[Shot]:
        return [hold(self.frame)]

    flipbook = shots


@dataclass(frozen=True)
class Show:
    title: str
    options: Options
    screenplay: Screenplay
    build: Callable[[Pen], Stage]

    def stage(self, default_size: Size) -> Stage:
        return self.build(Pen(self.options.size or default_size, THEMES[self.options.theme]))

    def figure(self) -> "Figure":
        return self.stage(FULL_HD).figure(self.screenplay.still())

    def reel(self, usual_fps: float, most_fps: float) -> Reel:
        options, flipbook = self.options, self.options.pace == "flipbook"
        fps = options.fps or (FLIPBOOK_FPS if flipbook else usual_fps)
        if flipbook and options.duration:
            if options.fps:
                raise InputError(
                    "A flipbook has one frame a step, so give --fps or --duration, not both."
                )
            fps = len(self.screenplay.flipbook(fps)[0].frames) / options.duration
        if fps > most_fps:
            raise InputError(
                f"This format plays at most {most_fps:g} frames a second, not {fps:.4g}. "
                "Lower --fps, raise --duration, or use a coarser --step."
            )
        shots = self.screenplay.flipbook(fps) if flipbook else self.screenplay.shots(fps)
        return Reel(shots, fps, options.duration)

    def pages(self) -> Sequence[Frame]:
        slides = self.screenplay.slides()
        limits.require(
            len(slides), limits.PAGES, "pages", "Use a coarser --step, or a range in --steps."
        )
        return slides
