"""The motion between any two frames, for the players and for steps that need no acting.

The ball travels first, then its spokes go out, and the markers and arrows follow.
"""

from dataclasses import replace

from stepdbscan.story.frames import Ball, Frame, Moment, shifted
from stepdbscan.story.motion import (
    Motion,
    animated,
    arrows_grow,
    ball_shrinks,
    during,
    highlight_moves,
    markers_change,
    progress,
    together,
)
from stepdbscan.story.shots import ease

TRAVEL, SPOKES = 0.35, 0.6
"""The shares of the time by which the ball has arrived, and by which its spokes are out."""


def between(before: Frame, after: Frame, share: float) -> Frame:
    """The frame that is `share` of the way from one to the other. Between chapters it cuts."""
    if share >= 1 or before.chapter != after.chapter:
        return after
    pairs = zip(before.moments, after.moments, strict=True)
    return animated(after, [together(_transition(*pair), _shift(*pair)) for pair in pairs])(share)


def _shift(old: Moment, new: Moment) -> Motion:
    """The points move to their true distances from the ball's new centre while it travels."""

    def motion(moment: Moment, share: float) -> Moment:
        way = ease(progress(share, 0, SPOKES))
        shift = shifted(old.camera, new.camera, way)
        if not shift or old.camera == new.camera:
            return moment
        return replace(moment, camera=shift if way < 1 else new.camera)

    return motion


def _transition(old: Moment, new: Moment) -> Motion:
    delay = (TRAVEL + SPOKES) / 2 if new.ball and new.ball != old.ball else 0
    changes = during(
        delay, 1, together(markers_change(old), highlight_moves(old), arrows_grow(old))
    )

    def rest(moment: Moment, share: float) -> Moment:
        if share > delay:
            return changes(moment, share)
        return replace(old, ball=new.ball, marked=(), hurried=old.hurried or new.hurried)

    if old.ball == new.ball:
        return rest
    if new.ball:
        return together(rest, _ball_travels(old.ball, new.ball))
    bare = old.ball and Ball(old.ball.point, growth=old.ball.growth, size=old.ball.size)
    return together(rest, ball_shrinks(replace(old, ball=bare)))


def _ball_travels(old: Ball | None, new: Ball) -> Motion:
    def motion(moment: Moment, share: float) -> Moment:
        way, growth = ease(progress(share, 0, TRAVEL)), old.growth if old else 0
        ball = replace(
            new,
            growth=growth + (new.growth - growth) * way,
            reached=progress(share, TRAVEL, SPOKES) * len(new.spokes),
            origin=old.point if old and old.point != new.point and way < 1 else None,
            travel=way,
            size=new.size + (old.size - new.size) * (1 - way) if old else new.size,
        )
        return replace(moment, ball=ball)

    return motion
