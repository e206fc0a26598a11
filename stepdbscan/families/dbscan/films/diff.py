"""The still and the film of `diff`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.families.dbscan.films import diff_marks as stage
from stepdbscan.families.dbscan.films.diff_ground import Ground
from stepdbscan.families.dbscan.films.diff_marks import DiffMarks
from stepdbscan.families.dbscan.films.diff_narration import DiffNarrator
from stepdbscan.families.dbscan.films.diff_sights import Sight, Sights
from stepdbscan.families.dbscan.films.diff_story import (
    DiffStory,
    contest,
    links,
    measure,
    relabelled,
)
from stepdbscan.families.dbscan.reports.diff import Diff
from stepdbscan.film.film import FULL_HD, Chapter, Film
from stepdbscan.film.run_names import setting
from stepdbscan.film.runs import GAP, DrawnRun
from stepdbscan.film.setup import Setup
from stepdbscan.render.arrangements import Heading, framed
from stepdbscan.render.canvas import Picture, of_run
from stepdbscan.render.close_ups import CloseUp, room_for_close_ups, with_close_ups
from stepdbscan.render.items import DrawingKit, Item, shape_of
from stepdbscan.render.layout import Layout
from stepdbscan.render.panels.key import MOST, KeyEntry, KeyRow
from stepdbscan.render.panels.plot import Plot
from stepdbscan.settings.options import PICTURE, READING
from stepdbscan.story.cue_pictures import Stage
from stepdbscan.story.frames import Frame, Moment
from stepdbscan.story.shots import reading_time
from stepdbscan.story.story import OneFrame, Story

SHORT_CAPTION = 8
"""Counts that take more seconds to read leave a narrow picture no room for another sentence."""


def diff_film(old: Setup, new: Setup, diff: Diff, numbers: tuple[Ints, Ints], moving: bool) -> Film:
    """`old` has the picture options, and `numbers` the number shown for each label of each run."""
    looks = {name: old.options[name] for name in ("lang", "view", "window") if old.options[name]}
    pictures = _Pictures(DrawnRun(old), DrawnRun(new.restyled(looks)), diff, numbers)
    return pictures.film() if moving else pictures.still()


class _Pictures:
    """What the still and the film share."""

    def __init__(
        self, old: DrawnRun, new: DrawnRun, diff: Diff, numbers: tuple[Ints, Ints]
    ) -> None:
        old.refuse_steps()
        self._old, self._new, self._diff = old, new, diff
        self._ground = Ground(old, new, diff)
        self._sights = Sights(diff, self._ground)
        (before, after), kept = numbers, self._sights.kept[:-1]
        shown = np.r_[before, after[kept >= len(before)]]
        styles = old.illustrator().styles[: len(before)]
        self._marks = DiffMarks(diff, self._ground, self._sights, styles, shown)
        self._narrator = DiffNarrator(diff, old.words, shown)

    def _film_of(self, story: Story, picture: Callable[[DrawingKit], Picture]) -> Film:
        """The first spots are the new run's rows, so those are the points that cues can name."""
        points = Stage(self._new.setup.points, [self._ground.planner])
        return self._old.film_of(Chapter(self._heading()[0], story, picture), lambda: points)

    def film(self) -> Film:
        # The camera is aimed by the plot's true shape, which only a picture knows.
        kit = Film("", self._old.options, []).canvas(FULL_HD).kit
        viewport = self._one_plot(kit).plots[0].viewport
        parts = self._diff, self._ground, self._marks, self._narrator, self._settings()
        story = DiffStory(*parts, viewport.camera_on, self._old.options.duration)
        return self._film_of(story, self._one_plot)

    def still(self) -> Film:
        size = self._old.options.size or FULL_HD
        shown = self._sights.chosen[: room_for_close_ups(size)]
        if not shown:
            return self._overview()
        moments = [self._moment(sight) for sight in shown]
        key = "diff_close_ringed" if any(moment.marked for moment in moments) else "diff_close"
        caption = self._narrator.closing()
        if shape_of(size) == "wide" or reading_time(caption) < SHORT_CAPTION:
            caption += " " + self._old.words(key, n=len(shown))
        frame = Frame((Moment(self._marks.end, final=True), *moments), caption)

        def picture(kit: DrawingKit) -> Picture:
            subject, close_ups = self._ground.subject, list(map(self._close_up, shown))
            return with_close_ups(kit, self._heading(), subject, self._marks.content(), close_ups)

        return self._film_of(OneFrame(frame), picture)

    def _overview(self) -> Film:
        moment = Moment(self._marks.end, marked=relabelled(self._diff), final=True)
        frame = Frame((moment,), self._narrator.closing())
        return self._film_of(OneFrame(frame), self._one_plot)

    def _moment(self, sight: Sight) -> Moment:
        """A close-up shows clusters where they are apart: before a merge, and after a split."""
        k = {"merge": self._marks.turns[sight] - 1, "vanished": stage.OLD}.get(
            sight.kind, self._marks.end
        )
        if sight.kind == "order":
            ball, arrows = contest(sight, self._ground, self._marks)
            return Moment(k, ball, arrows=arrows, final=True)
        if not (crossing := sight.crossing):
            return Moment(k, final=True)
        lines = links(crossing) if sight.kind == "merge" else measure(crossing.gap)
        # A name plate would hide too much of so small a plot, and a hurried moment has none.
        return Moment(k, marked=crossing.rows, arrows=lines, final=True, hurried=True)

    def _close_up(self, sight: Sight) -> CloseUp:
        clusters = {"merge": sight.old, "split": sight.new}.get(sight.kind, sight.old + sight.new)
        key = self._key(clusters[:2] if sight.crossing else clusters)
        return CloseUp(self._ground.planner.window(sight.in_view), self._narrator.title(sight), key)

    def _key(self, clusters: list[int]) -> list[KeyEntry]:
        words, styles, name = self._old.words, self._marks.styles, self._narrator.name
        return [KeyEntry(int(styles[c]), words("cluster_name", cluster=name(c))) for c in clusters]

    def _clusters_at(self, k: int) -> list[int]:
        """Those that the key lists: the ones at the sight that is being visited, or else all."""
        present: list[int] = np.setdiff1d(self._marks.look(k)[1], [-1]).tolist()
        for sight, turn in self._marks.turns.items():
            if turn - stage.VISIT < k <= turn:
                return [c for c in dict.fromkeys([*sight.old, *sight.new]) if c in present]
        return present

    def _one_plot(self, kit: DrawingKit) -> Picture:
        layout = Layout.of(kit)
        subject, is_a_speck = self._ground.subject, self._ground.planner.is_a_speck
        if any(is_a_speck(sight.in_view[0]) for sight in self._sights.chosen):
            # A plot with ticks is only as wide as its data, and the visits need the whole width.
            subject = replace(subject, ticks=False)
        plot = Plot(kit, layout.body, subject, self._marks.content())
        row = KeyRow(kit, layout.timeline)

        @lru_cache(2)
        def key(k: int) -> list[Item]:
            clusters = self._clusters_at(k)
            return list(row.items(self._key(clusters[:MOST]), len(clusters)))

        panels = of_run(0, plot, lambda moment: key(moment.counted))
        return framed(kit, self._heading(), panels, [plot], [plot.area])

    def _heading(self) -> Heading:
        """Whatever differs between the runs is written with an arrow, from the old to the new."""
        old, new = self._old, self._new
        is_named = old.options.title is not None or new.given_title is None
        title = old.title if is_named else _from_to(old.title, new.title)
        before, after = old.parameters(), new.parameters()
        parts = (_from_to(before.get(name, text), text) for name, text in after.items())
        return title, GAP.join(parts)

    def _settings(self) -> str | None:
        if not self._diff.settings:
            return None
        changed = ", ".join(dict.fromkeys(self._new_settings()))
        return self._old.words("diff_settings" if changed else "diff_settings_other", what=changed)

    def _new_settings(self) -> Iterator[str]:
        """A list, such as a weight for each row, is too long for a caption."""
        options = self._new.options
        for name, spec in options.specs.items():
            if spec.group == PICTURE or name in (*READING, "names"):
                continue
            text = None if isinstance(options[name], tuple) else setting(self._new, name)
            if text and text != setting(self._old, name):
                yield text


def _from_to(old: str, new: str) -> str:
    name, equals, _ = old.partition(" = ")
    return old if old == new else f"{old} → {new.removeprefix(name + equals) if equals else new}"
