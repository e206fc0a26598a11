"""The picture that most reports use: a run's result, with something pointed out."""

from collections.abc import Iterable

from stepdbscan.film.film import Film
from stepdbscan.film.runs import DrawnRun
from stepdbscan.film.setup import Setup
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
    return run.film(OneFrame(Frame((run.planner.centred(moment),), caption)))
