"""The chapter that sets the known classes beside the clusters, and the films that end with it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from stepdbscan.analysis.agreement import match_labels
from stepdbscan.analysis.score import best_of
from stepdbscan.data.arrays import Ints
from stepdbscan.data.classes import UNKNOWN
from stepdbscan.engine.state import State
from stepdbscan.film.film import Chapter, Film
from stepdbscan.film.run_names import run_names, shared_parameters
from stepdbscan.film.runs import GAP, DrawnRun, alike
from stepdbscan.film.setup import Setup
from stepdbscan.render import marks
from stepdbscan.render.canvas import Picture
from stepdbscan.render.items import DrawingKit
from stepdbscan.render.panels.curtain import Dots, curtain, last_dots
from stepdbscan.render.panels.plot import Subject
from stepdbscan.render.panels.score_table import ScoredRun
from stepdbscan.render.plot_content import StagedContent
from stepdbscan.render.score_picture import score_picture
from stepdbscan.render.snapshot import Snapshot, codes_of
from stepdbscan.render.theme import HUES
from stepdbscan.story.chapter import ChapterStory, Seam
from stepdbscan.story.score import ScoreStory
from stepdbscan.story.shots import Clock, length

SEAM = Seam(shares_points=True, moves=True)
MOST_TIME = 0.4
"""The most of a stated duration that the ending may take."""


def has_ending(setup: Setup) -> bool:
    """A range of steps is a part of the run, and ends where it was asked to."""
    return setup.points.classes is not None and not setup.options.steps


class Ending:
    """The score of one run or of several, against the classes of the first."""

    def __init__(self, setups: Sequence[Setup]) -> None:
        self._drawn = alike(setups)
        first, self._classes = self._drawn[0], setups[0].classes
        names = run_names(self._drawn) if len(setups) > 1 else [first.words("score_clusters")]
        drawings = [run.illustrator() for run in self._drawn]
        self._runs = [
            ScoredRun(name, setup.score(self._classes), own.words, own.styles)
            for name, setup, own in zip(names, setups, drawings, strict=True)
        ]
        unknown = int((self._classes.codes[setups[0].points.present] == UNKNOWN).sum())
        words, scores = [run.words for run in self._runs], [run.score for run in self._runs]
        story = ScoreStory(words, scores, names, unknown)
        self.chapter = Chapter(first.words("score_title", title=first.title), story, self._picture)

    def split(self, duration: float | None) -> tuple[float | None, float | None]:
        """The seconds for the runs and for the ending, out of a stated duration."""
        if not duration:
            return None, None
        own = min(length(self.chapter.story.shots(Clock(1, moving=True))), MOST_TIME * duration)
        return max(duration - own, 1), own

    def film(self) -> Film:
        return self._drawn[0].film_of(self.chapter)

    @cached_property
    def _class_styles(self) -> Ints:
        """A class looks like the cluster that matches it, or else like no cluster."""
        run = self._runs[best_of([run.score for run in self._runs])[0]]
        score, count = run.score, len(self._classes.names)
        matches = np.full(count + 1, len(run.styles))
        matches[score.codes] = match_labels(score.codes, score.labels, score.codes >= 0)
        is_matched = (matches[:-1] <= score.labels.max()) & ~np.isin(np.arange(count), score.lost)
        styles = run.styles[np.where(is_matched, matches[:-1], -1)]
        taken = {int(style) for each in self._runs for style in each.styles}
        hues = {int(style) % len(HUES) for style in styles[is_matched]}
        free = sorted(range(marks.STYLES), key=lambda s: (s in taken, s % len(HUES) in hues))
        styles[~is_matched] = np.resize(free, (~is_matched).sum())
        return marks.style_table(styles)

    def _picture(self, kit: DrawingKit) -> Picture:
        first = self._drawn[0]
        shown = [_plotted(first, self._classes.codes, self._class_styles)]
        for drawn, run in zip(self._drawn, self._runs, strict=True):
            shown.append(_plotted(drawn, drawn.setup.history.result.labels, run.styles))
        heading = first.title, GAP.join(shared_parameters(self._drawn).values())
        return score_picture(kit, heading, shown, self._runs, self._class_styles)


def _plotted(run: DrawnRun, labels: Ints, styles: Ints) -> tuple[Subject, StagedContent]:
    """Classes and clusters get one kind of mark, so that the plots differ only where they do."""
    points, space = run.setup.points, run.setup.space
    state, result = State.initial(points), run.setup.history.result
    kinds = np.select([labels >= 0, labels == UNKNOWN], [marks.SMALL, marks.DOT], marks.CROSS)
    kinds = np.where(np.isin(np.arange(len(points)), points.present), kinds, marks.HIDDEN)
    snapshot = Snapshot.of(codes_of(kinds, styles[labels.clip(-1)]))
    state.codes, state.labels = result.codes, result.labels
    # The run's own picture has given the axes, and these plots are small.
    subject = replace(run.subject, ticks=False, is_close_up=True)
    content = StagedContent(space, lambda _: state, lambda _: snapshot)
    content.cluster_name = run.illustrator().words.cluster
    return subject, content


def with_ending(setups: Sequence[Setup], film_of: Callable[[Setup], Film]) -> Film:
    """The film that `film_of` makes of the first setup, and then any ending that it has."""
    first = setups[0]
    if not has_ending(first):
        return film_of(first)
    ending = Ending(setups)
    before, own = ending.split(first.options.duration)
    film = film_of(first.restyled({"duration": before}))
    (run,), score = film.chapters, ending.chapter
    leaving = _curtained(
        replace(run, story=ChapterStory(run.story, ((), ()), (None, SEAM), None)), run
    )
    story = ChapterStory(score.story, ((), ()), (SEAM, None), own)
    chapters = [leaving, _curtained(replace(score, story=story), run)]
    return replace(film, options=first.options, chapters=chapters)


def _curtained(chapter: Chapter, earlier: Chapter) -> Chapter:
    """The chapter with the panel that fades it, under which dots glide in from `earlier`."""

    def picture(kit: DrawingKit) -> Picture:
        def start() -> list[Dots]:
            return last_dots(earlier.story, earlier.picture(kit))

        plain = chapter.picture(kit)
        return replace(plain, panels=[*plain.panels, curtain(kit, plain, start)])

    return replace(chapter, picture=picture)
