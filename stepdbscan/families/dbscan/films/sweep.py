"""The film of a rising eps: the k-distance curve, and beside it the clusters."""

from collections.abc import Callable
from functools import cache

import numpy as np

from stepdbscan.engine.state import BORDER, CORE, NOISE, SKIPPED, Result, State
from stepdbscan.families.dbscan.facts.sweep import Sweep
from stepdbscan.families.dbscan.facts.tune import Tuning
from stepdbscan.families.dbscan.family import Dbscan
from stepdbscan.families.dbscan.films.k_distance_panel import KDistance, level_eps
from stepdbscan.families.dbscan.films.sweep_story import SweepStory
from stepdbscan.film.film import Chapter, Film
from stepdbscan.film.runs import DrawnRun
from stepdbscan.film.setup import Setup
from stepdbscan.render import marks
from stepdbscan.render.arrangements import beside_plot
from stepdbscan.render.canvas import Picture
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, RunPanel
from stepdbscan.render.looks import Look, Looks
from stepdbscan.render.panels.plot import Plot
from stepdbscan.render.panels.tally import counts, tally
from stepdbscan.render.plot_content import StagedContent
from stepdbscan.render.snapshot import Snapshot, codes_of
from stepdbscan.story.frames import Moment


def _state(sweep: Sweep, k: int) -> State:
    level, state = sweep.level(k), State.initial(sweep.space.points)
    roles = np.where(level.core, CORE, np.where(level.labels >= 0, BORDER, NOISE))
    state.codes, state.labels = np.where(state.codes == SKIPPED, SKIPPED, roles), level.numbers
    return state


def _looks(sweep: Sweep, looks: Looks) -> Callable[[int], Look]:
    """Each level's look, from any earlier chapters and the next level towards the suggested eps."""

    def among(looks: Looks, k: int) -> Look:
        state, level = _state(sweep, k), sweep.level(k)
        own, clustered = np.zeros(level.clusters, dtype=np.intp), level.numbers >= 0
        own[level.numbers[clustered]] = level.labels[clustered]
        return looks.of(Result(state.codes, state.labels), marks.style_table(own))

    earlier = looks.until(among(looks, sweep.suggested))

    @cache
    def look(k: int) -> Look:
        if k == sweep.suggested:
            return earlier[-1]
        return among(Looks([*earlier, look(k + (1 if k < sweep.suggested else -1))]), k)

    return look


def _content(sweep: Sweep, looks: Looks | None) -> StagedContent:
    """Stage `k` shows the clusters at the sweep's k-th eps."""
    look = _looks(sweep, looks or Looks())

    def state(k: int) -> State:
        state = _state(sweep, k)
        state.labels = look(k).numbers[state.labels] if looks else state.labels
        return state

    def snapshot(k: int) -> Snapshot:
        level = sweep.level(k)
        styles = np.where(level.labels < 0, 0, look(k).styles[level.numbers])
        return Snapshot.of(codes_of(marks.KIND_OF_ROLE[state(k).codes], styles))

    return StagedContent(sweep.space, state, snapshot)


def _sweep(setup: Setup, tuning: Tuning) -> Sweep:
    """The levels to show.

    For DBSCAN they use the run's order, border rule and numbering, to match its labels.
    """
    if not issubclass(setup.options.algorithm, Dbscan):
        return Sweep(setup.space, tuning)
    form = setup.varied({"eps": tuning.eps}).algorithm
    return Sweep(
        setup.space,
        tuning,
        form.order,
        form.settings["border"],
        form.settings["numbering"] == "stable",
    )


def sweep_film(setup: Setup, tuning: Tuning) -> Film:
    """A film in which eps rises through the levels of a sweep."""
    run, sweep = DrawnRun(setup), _sweep(setup, tuning)
    run.refuse_steps()
    words = run.words

    def radius(moment: Moment) -> str:
        return words("eps", eps=level_eps(sweep, moment))

    content = _content(sweep, setup.looks)

    def side(kit: DrawingKit, rect: Rect, plot: Plot) -> list[RunPanel]:
        line, area = tally(kit, rect, radius, lambda m: counts(words, content.state(m.counted)))
        return [line, KDistance(kit, area, sweep, words)]

    def picture(kit: DrawingKit) -> Picture:
        heading = run.title, words("min_samples", min_samples=tuning.min_samples)
        return beside_plot(kit, heading, run.subject, content, side)

    return run.film_of(Chapter(run.title, SweepStory(sweep, words), picture))
