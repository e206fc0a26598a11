"""From one frame to the next: the ball travels, its spokes go out, and the marks follow."""

from dataclasses import replace

from stepdbscan.story.frames import Arrival, Ball, Frame, LightMove, Moment
from stepdbscan.story.shots import briskly, ease

TRAVEL, SPOKES = 0.35, 0.6
"""The shares of the time by which each is done."""


def between(before: Frame, after: Frame, share: float) -> Frame:
    if share >= 1 or before.chapter != after.chapter:
        return after
    pairs = zip(before.moments, after.moments, strict=True)
    return replace(after, moments=tuple(_moment(old, new, share) for old, new in pairs))


def _moment(old: Moment, new: Moment, share: float) -> Moment:
    moves = new.ball is not None and new.ball != old.ball
    change = _part(share, (TRAVEL + SPOKES) / 2 if moves else 0, 1)
    slide = LightMove(old.lines, briskly(change)) if old.lines != new.lines else None
    ball = _ball(old.ball, new.ball, share)
    if not change:
        return replace(old, ball=ball, marked=(), hurried=old.hurried or new.hurried)
    changed = (old.k, old.final) != (new.k, new.final)
    arrivals = (Arrival(old.k, change),) if changed else ()
    arrows = tuple(
        each if each in old.arrows else each._replace(length=each.length * briskly(change))
        for each in new.arrows
    )
    return replace(new, ball=ball, arrivals=arrivals, slide=slide, arrows=arrows)


def _ball(old: Ball | None, new: Ball | None, share: float) -> Ball | None:
    if old == new:
        return new
    if new is None:
        return old and Ball(old.point, growth=old.growth * (1 - ease(share)), size=old.size)
    way, size = ease(_part(share, 0, TRAVEL)), old.growth if old else 0
    return replace(
        new,
        growth=size + (new.growth - size) * way,
        reached=_part(share, TRAVEL, SPOKES) * len(new.spokes),
        origin=old.point if old and old.point != new.point and way < 1 else None,
        travel=way,
        size=new.size + (old.size - new.size) * (1 - way) if old else new.size,
    )


def _part(share: float, start: float, end: float) -> float:
    return min(max((share - start) / (end - start), 0), 1)
