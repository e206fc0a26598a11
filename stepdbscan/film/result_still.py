"""Stills of a run's result that need close-ups beside the overview."""

from collections.abc import Sequence

from stepdbscan.film.film import FULL_HD, Chapter, Film
from stepdbscan.film.runs import GAP, DrawnRun
from stepdbscan.render.canvas import Picture
from stepdbscan.render.close_ups import CloseUp, room_for_close_ups, with_close_ups
from stepdbscan.render.items import DrawingKit
from stepdbscan.render.plot_content import RunContent
from stepdbscan.settings.cues import END
from stepdbscan.story.frames import Frame
from stepdbscan.story.story import OneFrame


def close_up_film(run: DrawnRun, frame: Frame, close_ups: Sequence[CloseUp]) -> Film:
    """A film of one frame, which has a moment for the overview and one for each close-up."""

    def picture(kit: DrawingKit) -> Picture:
        heading = run.title, GAP.join(run.parameters().values())
        return with_close_ups(kit, heading, run.subject, RunContent(run.illustrator()), close_ups)

    return run.film_of(Chapter(run.title, OneFrame(frame), picture))


def _has_chart(run: DrawnRun) -> bool:
    """Whether a chart, such as a tree of merges, is a part of the result and must stay."""
    return run.options.layout == "lecture" and bool(run.film().canvas(FULL_HD).picture(0).chart)


def run_still(run: DrawnRun) -> Film:
    """The run's own film or, if its clusters are specks, the result with the largest enlarged."""
    if run.options.cue:
        # Making the film checks the cues, though only one at its end bears on a still.
        film, plain = run.film(), DrawnRun(run.setup.restyled({"cue": None}))
        has_end = run.options.steps or any(cue.at == END for cue in run.options.cue)
        return film if has_end else run_still(plain)
    story, words = run.story, run.words
    shown = story.director.visits(run.planner, room_for_close_ups(run.options.size or FULL_HD))
    if run.options.steps or not shown or _has_chart(run):
        return run.film()
    close_ups = [
        CloseUp(
            run.planner.window(each.members),
            words("speck_title", cluster=each.cluster, n=len(each.members)),
        )
        for each in shown
    ]
    result, rest = story.still(), run.setup.history.result.clusters - len(shown)
    more = words("speck_some", shown=len(shown), rest=rest, n=rest) if rest else words("speck_all")
    frame = Frame(result.moments * (1 + len(shown)), f"{result.caption} {more}")
    return close_up_film(run, frame, close_ups)
