"""What a cue does to a frame: its words, its rings and its camera, and the motion into those."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from stepdbscan.data.points import Points
from stepdbscan.settings.cues import START, Cue
from stepdbscan.story.camera import CameraPlanner
from stepdbscan.story.frames import Frame, Moment
from stepdbscan.story.motion import CAMERA, USUAL
from stepdbscan.story.shot_builder import ShotBuilder
from stepdbscan.story.shots import Clock, Shot, ease
from stepdbscan.story.transition import between


@dataclass(frozen=True)
class Stage:
    """The points that cues may name, and a planner for each plot but the close-ups."""

    points: Points
    planners: Sequence[CameraPlanner]

    def planner(self, plot: int) -> CameraPlanner:
        return self.planners[plot % len(self.planners)]


@dataclass(frozen=True)
class Placed:
    """A cue whose points and event have been found."""

    cue: Cue
    point: int | None
    event: int | None
    marks: tuple[int, ...]
    in_view: tuple[int, ...] | None
    """The points that the camera must fit. With none it shows all, and with None it may stay."""

    @property
    def opens(self) -> bool:
        """Whether it is a beat before all the others."""
        return self.cue.at == START and bool(self.cue.say)


def under_cues(frame: Frame, cues: Sequence[Placed], stage: Stage | None) -> Frame:
    """The frame with the captions, notes, rings and camera of these cues."""
    moments = frame.moments
    if stage and cues:
        placed = _as_one(cues)
        if len(moments) > len(stage.planners):
            # Close-ups are framed on their overview, so no camera may move.
            rings = (*moments[0].marked, *placed.marks)
            moments = (replace(moments[0], marked=tuple(dict.fromkeys(rings))), *moments[1:])
        else:
            moments = tuple(map(partial(_directed, placed), moments, stage.planners))
    said = " ".join(filter(None, (placed.cue.say for placed in cues)))
    note = "\n".join(filter(None, [frame.note, *(placed.cue.note for placed in cues)]))
    return replace(frame, moments=moments, caption=said or frame.caption, note=note)


def _as_one(cues: Sequence[Placed]) -> Placed:
    """Cues that share a step ring all their points, and fit all that any asks for in view."""
    first, *others = cues
    marks = [
        *first.marks,
        *(p for each in others for p in (each.point, *each.marks) if p is not None),
    ]
    views = [each.in_view for each in cues if each.in_view is not None]
    if not others or not views or not all(views):
        return replace(first, marks=tuple(marks), in_view=min(views, key=len, default=None))
    own = [] if first.point is None else [first.point]
    return replace(first, marks=tuple(marks), in_view=(*own, *marks, *chain(*views)))


def moves_between(start: Frame, end: Frame, stage: Stage | None, clock: Clock) -> list[Shot]:
    """The camera and the ball move, and then any new rings come one by one."""
    if not (stage and clock.moving):
        return []
    rings = end.moments[0].marked if start.moments[0].marked != end.moments[0].marked else ()
    unringed = end.changed(marked=()) if rings else end
    builder = ShotBuilder(clock, stage.planner(0), unringed)
    old, new = (frame.changed(marked=(), tags=()).moments for frame in (start, end))
    if old != new:
        glides = any(a.camera != b.camera for a, b in zip(old, new, strict=True))
        builder.add(Shot([unringed], CAMERA if glides else USUAL, _towards(start, unringed, stage)))
    builder.ring(rings)
    return builder.shots


def _directed(placed: Placed, moment: Moment, planner: CameraPlanner) -> Moment:
    """The moment with a cue's rings, under a camera that shows them."""
    own = () if placed.point is None else (placed.point,)
    has_ball = bool(own) and moment.ball is not None and moment.ball.point == placed.point
    marked = tuple(dict.fromkeys([*(() if has_ball else own), *placed.marks]))
    moment = replace(moment, marked=marked or moment.marked, hurried=False)
    in_view = placed.in_view
    if in_view is None or set(in_view) <= {*own, *placed.marks}:
        if moment.camera and moment.camera.centre and in_view != ():
            if (centred := planner.centred(moment)).camera and planner.holds(centred, marked):
                return centred
        elif in_view is None and (not placed.marks or planner.holds(moment, marked)):
            return moment
    points = list((*own, *placed.marks) if in_view is None else in_view)
    # With nothing to say, a cue leaves a caption that may speak of the ball.
    ball = moment.ball
    is_spoken_of = ball is not None and not placed.cue.say and not planner.centres
    points += [ball.point] if ball and is_spoken_of and points else []
    camera = planner.around(points) if points else planner.everything()
    is_checkable = ball and ball.point in points and planner.is_legible(ball.point, camera)
    if camera == moment.camera or is_spoken_of or is_checkable:
        return replace(moment, camera=camera, tags=())
    rings = tuple(dict.fromkeys([*own, *placed.marks]))
    return replace(moment, camera=camera, ball=None, arrows=(), tags=(), marked=rings)


def _towards(start: Frame, end: Frame, stage: Stage) -> Callable[[float], Frame]:
    def frame(share: float) -> Frame:
        moments = list(between(start, end, share).moments)
        for plot, (old, new) in enumerate(zip(start.moments, end.moments, strict=True)):
            if old.camera != new.camera:
                camera = stage.planner(plot).between(old.camera, new.camera, ease(share))
                moments[plot] = replace(moments[plot], camera=camera)
        return replace(end, moments=tuple(moments))

    return frame
