"""The small pieces from which every change between two moments is animated.

A `Motion` is a function. It takes the moment that the change ends on and the share of its time
that has passed, from 0 to 1, and gives the moment to show. Each piece here animates one thing,
such as the markers or the ball, and leaves the rest as it is in the end. `together`, `during` and
`until` combine the pieces, and `animated` applies them to each run of a frame.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from stepdbscan.story.frames import Arrival, Frame, LightMove, Moment
from stepdbscan.story.shots import briskly, ease

QUICK, USUAL, SLOW, CAMERA = 0.35, 0.6, 0.7, 1.1
"""Seconds for one motion: three speeds, and a move of the camera."""

Motion = Callable[[Moment, float], Moment]


def together(*motions: Motion) -> Motion:
    """All at once. Where two set the same field, the later one wins."""

    def motion(moment: Moment, share: float) -> Moment:
        for each in motions:
            moment = each(moment, share)
        return moment

    return motion


def during(start: float, end: float, motion: Motion) -> Motion:
    """The whole motion within one part of the time. It stands still before and after."""
    return lambda moment, share: motion(moment, progress(share, start, end))


def until(end: float, motion: Motion) -> Motion:
    """The whole motion within the first part of the time. After that it has no effect."""
    return lambda moment, share: motion(moment, share / end) if share < end else moment


def progress(share: float, start: float, end: float) -> float:
    """How far `share` has come from `start` to `end`, from 0 to 1."""
    return min(max((share - start) / (end - start), 0), 1)


def animated(last: Frame, motions: Sequence[Motion]) -> Callable[[float], Frame]:
    """The frame for each share of the way to `last`, given one motion for each run."""
    pairs = list(zip(motions, last.moments, strict=True))
    return lambda share: replace(last, moments=tuple(move(end, share) for move, end in pairs))


def markers_change(before: Moment) -> Motion:
    """The points turn from how they look in `before` to their new shapes and colours."""

    def motion(moment: Moment, share: float) -> Moment:
        changed = (before.k, before.final) != (moment.k, moment.final)
        return replace(moment, arrivals=(Arrival(before.k, share),) if changed else ())

    return motion


def highlight_moves(before: Moment) -> Motion:
    """The pseudocode's highlight slides to its new lines."""

    def motion(moment: Moment, share: float) -> Moment:
        move = LightMove(before.lines, briskly(share)) if before.lines != moment.lines else None
        return replace(moment, highlight_move=move)

    return motion


def arrows_grow(before: Moment) -> Motion:
    """The arrows that are new grow from their sources."""

    def motion(moment: Moment, share: float) -> Moment:
        arrows = (
            each if each in before.arrows else each._replace(length=each.length * briskly(share))
            for each in moment.arrows
        )
        return replace(moment, arrows=tuple(arrows))

    return motion


def arrows_retract(before: Moment) -> Motion:
    """The old arrows draw back, unless others take their place."""

    def motion(moment: Moment, share: float) -> Moment:
        old = tuple(each._replace(length=each.length * (1 - share)) for each in before.arrows)
        return replace(moment, arrows=moment.arrows or old)

    return motion


def ball_shrinks(before: Moment) -> Motion:
    """The old ball shrinks to its point."""

    def motion(moment: Moment, share: float) -> Moment:
        ball = before.ball and replace(before.ball, growth=before.ball.growth * (1 - ease(share)))
        return replace(moment, ball=ball)

    return motion


def tags_fade(before: Moment) -> Motion:
    def motion(moment: Moment, share: float) -> Moment:
        return replace(moment, tags=tuple(tag._replace(opacity=1 - share) for tag in before.tags))

    return motion
