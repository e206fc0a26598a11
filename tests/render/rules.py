"""What must hold of every captioned frame, asked of its items rather than of its pixels."""

import re
from itertools import combinations, groupby

import numpy as np

from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import Label, Marks
from stepdbscan.story.shots import Clock

LEAST_BALL = 0.25
"""The least height of a counted ball, as a share of its plot's."""


def captioned(film):
    """The frames on which a film rests under each caption, and then its slides."""
    shots = film.chapters[0].story.shots(Clock(10, moving=True))
    frames = []
    for _, run in groupby(shots, lambda shot: shot.frames[-1].caption):
        ends = [shot.frames[-1] for shot in run]
        counts = [end for end in ends if any(m.ball and m.ball.count for m in end.moments)]
        frames += [*counts[:1], ends[-1]]
    return list(dict.fromkeys([*frames, *film.pages()]))


def subject_of(moment):
    """The points that a moment points out."""
    ball = moment.ball if moment.ball and moment.ball.growth else None
    points = [*moment.pointed_out, *(tag.point for tag in moment.tags)]
    return list(dict.fromkeys(points + ([ball.point, *ball.spokes] if ball else [])))


def _holds(rect, places):
    return ((places >= rect[:2]) & (places <= rect[2:])).all(axis=1)


def _numbers_a_pile(label, viewport):
    """Whether it is the count of the points under it, which is their mark."""
    return label.text == str(_holds(label.rect, viewport.places).sum())


def _is_counted(moment):
    """A ball that is shown for the sake of a point outside it is not being counted."""
    ball = moment.ball
    return ball.count or {ball.point, *moment.pointed_out} < set(ball.spokes)


def _ball_faults(viewport, furniture, moment):
    ball = moment.ball
    if not ball or not ball.growth * ball.size or moment.hurried or viewport.has_wedges:
        return
    for outline in viewport.balls(ball.point, ball.size)[:1]:
        if not _holds(Rect.around(*viewport.rect, 1), outline).all():
            yield "the ball is cut"
        if _is_counted(moment) and np.ptp(outline[:, 1]) < LEAST_BALL * viewport.rect.height:
            yield "the ball is small"
        if any(_holds(item.rect, outline).any() for item in furniture):
            yield "the map or the scale bar lies over the ball"


def _gaps(rect, places):
    return np.hypot(*(places - places.clip(rect[:2], rect[2:])).T)


def _has_leader(label, place, items):
    """Whether a row of dots runs from the name's plate to the point's ring."""
    reach = 1.2 * label.font.size
    return any(
        isinstance(item, Marks)
        and item.rect.meets([Rect.around(*label.rect, reach / 3)])
        and _gaps(item.rect, place[None])[0] < reach
        for item in items[max(items.index(label) - 2, 0) :][:1]
    )


def _plate_faults(plot, moment, items):
    """A name on a plate is nearest to its own point among those in play, or is joined to it."""
    viewport, subject = plot.viewport_of(moment), plot.subject
    points = [*moment.pointed_out, *([moment.ball.point] if moment.ball else ())]
    places, names = (
        viewport.places[points],
        [subject.words.point(subject.points, p) for p in points],
    )
    for label in (it for it in items if isinstance(it, Label) and it.font.bold):
        if label.text in names and label.rect.meets([viewport.rect]):
            own, gaps = names.index(label.text), _gaps(label.rect, places)
            if gaps.min() < gaps[own] - 1 and not _has_leader(label, places[own], items):
                yield f"{label.text!r} is nearer to another point"


def unnamed(canvas, frame):
    """The rows that the caption names and the picture does not."""
    shown = {item.text for item in canvas.items(frame) if isinstance(item, Label)}
    return set(re.findall(r"#\d+", frame.caption)) - shown


def _plot_faults(plot, moment, labels):
    viewport, is_centred = plot.viewport_of(moment), moment.camera and moment.camera.is_centred
    places, rect = viewport.places[subject_of(moment)], viewport.rect
    furniture = [] if is_centred else plot.view(moment.camera).furniture
    if not _holds(rect, places).all():
        yield "a point that is pointed out is out of view"
    yield from _ball_faults(viewport, furniture, moment)
    if any(_holds(item.rect, places).any() for item in furniture):
        yield "the map or the scale bar lies over the subject"
    if not is_centred and (glass := plot.glass(moment)):
        lens = Rect.holding(glass.centre[None], glass.radius)
        if lens.meets([item.rect for item in furniture]) or _holds(lens, places).any():
            yield "the loupe lies over the scale bar or the subject"
    for label in labels:
        if _holds(label.rect, places).any() and not _numbers_a_pile(label, viewport):
            yield f"{label.text!r} lies over the subject"
    ball = moment.ball
    if ball and ball.count and ball.growth == 1:
        name = plot.subject.words.point(plot.subject.points, ball.point)
        if name not in " ".join(label.text for label in labels if label.rect.meets([rect])):
            yield "the counted point's name is not whole"


def faults(canvas, frame):
    """Each rule that the frame breaks, in words."""
    items = canvas.items(frame)
    labels = [item for item in items if isinstance(item, Label) and item.text.strip()]
    for label in labels:
        if label.rect.cut(Rect(0, 0, *canvas.size)) != label.rect:
            yield f"{label.text!r} is cut off"
    # A label's rectangle has a pixel of antialiasing round its ink.
    inks = [(label.text, Rect.around(*label.rect, -1)) for label in labels]
    for (first, a), (second, b) in combinations(inks, 2):
        if a.meets([b]):
            yield f"{first!r} overlaps {second!r}"
    for plot, moment in zip(
        canvas.picture(frame.chapter).plots_in(frame), frame.moments, strict=False
    ):
        yield from _plot_faults(plot, moment, labels)
        yield from _plate_faults(plot, moment, items)
