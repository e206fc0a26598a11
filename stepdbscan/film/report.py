"""The picture that most reports use: a run's result, with something pointed out."""

from collections.abc import Iterable
from dataclasses import replace

from stepdbscan.film.film import Film
from stepdbscan.film.result_still import close_up_film
from stepdbscan.film.runs import DrawnRun
from stepdbscan.film.setup import Setup
from stepdbscan.render.close_ups import CloseUp
from stepdbscan.story.frames import Arrow, Ball, Frame, Moment
from stepdbscan.story.story import OneFrame


def result_film(
    setup: Setup,
    caption: str,
    ball: Ball | None,
    marked: tuple[int, ...],
    arrows: Iterable[tuple[int, int]] = (),
) -> Film:
    """A film of one frame, with the `marked` rows ringed and `arrows` between pairs of rows."""
    run = DrawnRun(setup)
    moment = Moment(
        len(setup.history.events),
        ball,
        marked=marked,
        arrows=tuple(Arrow(*each) for each in arrows),
        final=True,
    )
    planner = run.planner
    is_small = (
        ball and ball.spokes and not (planner.centres or planner.is_legible(ball.point, None))
    )
    if ball and is_small and not any(cue.zoom for cue in run.options.cue or ()):
        # The ball is counted in a close-up, and whatever leads to it is seen in the overview.
        title = run.words.point(setup.points, ball.point)
        close_up = CloseUp(run.planner.window([ball.point]), title)
        whole = replace(moment, ball=None)
        last = tuple(arrow for arrow in moment.arrows if arrow.target == ball.point)
        near = replace(moment, marked=(), arrows=last)
        return close_up_film(run, Frame((whole, near), caption), [close_up])
    return run.film(OneFrame(Frame((planner.framed(moment),), caption)))
