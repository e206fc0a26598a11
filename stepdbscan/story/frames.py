"""What the story hands to the renderer. A frame is a value: it alone decides the pixels."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, TypeVar

T = TypeVar("T")


class Arrival(NamedTuple):
    """The changes after event `since` are only `progress` of the way in, from 0 to 1."""

    since: int
    progress: float


class Centre(NamedTuple):
    """The view in which every point stands at its true distance from `point`."""

    point: int
    size: float = 1.0
    """The radius of the ball that is looked at, as a multiple of eps."""
    span: float = 1.0
    """The distance that a circle of the usual size stands for, as a multiple of eps."""


class Shift(NamedTuple):
    """The points are `share` of the way from their places under one camera to another's."""

    start: "Camera | None"
    end: "Camera | None"
    share: float


class Camera(NamedTuple):
    """The middle of the view, in the plane's coordinates, and how much nearer it is than usual."""

    x: float
    y: float
    zoom: float
    gliding: bool = False
    """It will be elsewhere in the next frame, so nothing drawn for it is worth keeping."""
    span: tuple[float, float] | None = None
    """The width and height of the plane that must be in view. A story can only guess the shape of
    a plot, so the plot works out the true zoom from this."""
    fitted: float = 1.0
    """How far `span` decides the zoom. It falls to 0 on the way to the whole picture."""
    centre: Centre | None = None
    """Where the plane has no true ball: the point that the others are laid out round."""
    shift: Shift | None = None
    """Set on the way into, out of or between views that have a `centre`."""

    @property
    def is_centred(self) -> bool:
        """Whether it moves the points, and so shows something other than a part of the plane."""
        return bool(self.centre or self.shift)


def shifted(start: Camera | None, end: Camera | None, share: float) -> Camera | None:
    """The camera that is `share` of the way between two, if either is centred on a point."""
    centred = next((each for each in (end, start) if each and each.centre), None)
    return centred and centred._replace(gliding=True, centre=None, shift=Shift(start, end, share))


class Count(NamedTuple):
    """What the counter at a ball shows."""

    so_far: float
    needed: int
    met: float
    """How far the counter has lit up, for having enough."""
    complete: bool = True
    """Whether every neighbour has been counted. Only then is the count compared with `needed`."""


@dataclass(frozen=True, slots=True)
class Ball:
    """The neighbourhood that is being looked at."""

    point: int
    spokes: tuple[int, ...] = ()
    growth: float = 1.0
    """Its radius, as a share of the full one."""
    reached: float = math.inf
    """How many of the spokes are drawn; the next is drawn in part."""
    count: Count | None = None
    origin: int | None = None
    travel: float = 1.0
    """How far it has come from `origin`."""
    size: float = 1.0
    """Its full radius, as a multiple of eps."""
    named: bool = True
    """Whether its point gets a name plate. A caption that says "this ball" needs none."""


class Arrow(NamedTuple):
    """An arrow from one point to another, such as from a core to a point that it reaches."""

    source: int
    target: int
    length: float = 1.0
    """The share of the way that it has come."""
    cluster: int | None = None
    """Whose colour it has; by default, ink."""
    form: Literal["arrow", "link", "measure"] = "arrow"
    """A link has no head, since it holds both ways. A measure is dashed: it is only a distance."""
    label: str = ""
    """Words on a plate by its head or, if it has none, its middle. They fade in as it grows."""


class Tag(NamedTuple):
    """Words on a plate beside a point. With no words, it only points the point out to a chart."""

    point: int
    text: str
    opacity: float = 1.0


class LightMove(NamedTuple):
    """The pseudocode's highlight is `progress` of the way from the lines `before`."""

    before: frozenset[str]
    progress: float


@dataclass(frozen=True, slots=True)
class Moment:
    """One run on its way to the state after `k` events, and what to point out in it."""

    k: int
    ball: Ball | None = None
    arrivals: tuple[Arrival, ...] = ()
    """Oldest first. Each reaches to the next one's `since`, and the last to `k`."""
    camera: Camera | None = None
    lines: frozenset[str] = frozenset()
    highlight_move: LightMove | None = None
    """Set while the pseudocode's highlight is still on its way to `lines`."""
    marked: tuple[int, ...] = ()
    arrows: tuple[Arrow, ...] = ()
    tags: tuple[Tag, ...] = ()
    flowing: bool = False
    """Routine work goes by as one front, too fast for its steps to be told apart."""
    final: bool = False
    hurried: bool = False
    """It passes too quickly for a magnifying glass."""

    @property
    def reached(self) -> float:
        """`k` as a fraction: events whose change is still fading in count only in part."""
        ends = [*(each.since for each in self.arrivals[1:]), self.k]
        pairs = zip(self.arrivals, ends, strict=False)
        return self.k - sum((end - each.since) * (1 - each.progress) for each, end in pairs)

    @property
    def pointed_out(self) -> list[int]:
        """The points that are ringed, or at either end of an arrow."""
        return [*self.marked, *(end for each in self.arrows for end in (each.source, each.target))]

    @property
    def counted(self) -> int:
        """The state whose numbers are shown. A change counts once it is half done."""
        if self.flowing:
            return self.k
        return next((each.since for each in self.arrivals if each.progress < 0.5), self.k)


class Curtain(NamedTuple):
    """What lies over a chapter as it comes or goes."""

    opacity: float
    travel: float | None = None
    """How far the points have come from where the last chapter had them. None if they leave too."""


@dataclass(frozen=True, slots=True)
class Frame:
    """One picture: a moment for each run, and a caption. Stories make it, and a canvas draws it."""

    moments: tuple[Moment, ...]
    """One for each run in the picture."""
    caption: str
    chapter: int = 0
    curtain: Curtain | None = None
    spread: float | None = None
    """How far a run's plot has taken the room of its code at the end, or has that of its empty main
    chart at the start, from 0 to 1. With None the plot stays in its usual place, as players need,
    since users point at it and edit it."""
    note: str = ""
    """For the speaker alone. It is never drawn."""

    def __post_init__(self) -> None:
        if not isinstance(self.caption, str):
            raise TypeError(
                f"A caption is {self.caption!r}. Each method of a narrator must return text, and "
                "sentence() must do so for every class of event."
            )

    def changed(self, **changes: Any) -> "Frame":
        """A copy with these fields replaced in every moment."""
        return replace(self, moments=tuple(replace(each, **changes) for each in self.moments))


class Lazy(Sequence[T]):
    """Items made when they are asked for, so that a long film takes no more memory."""

    def __init__(self, count: int, make: Callable[[int], T]) -> None:
        self._range, self._make = range(count), make

    def __len__(self) -> int:
        return len(self._range)

    def __getitem__(self, index: Any) -> Any:
        return self._make(self._range[index])
