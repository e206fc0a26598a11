"""Captions for a watched program. They say what a line did, and never why."""

from collections.abc import Sequence
from functools import cached_property
from typing import cast

import numpy as np

from stepdbscan.engine.algorithm import Algorithm
from stepdbscan.engine.events import Event, NoiseAssigned, PointAssigned
from stepdbscan.engine.history import History
from stepdbscan.families.dbscan.watched import events as ev
from stepdbscan.families.dbscan.watched.recorded import Recorded
from stepdbscan.programs.recording import NOISE, UNLABELLED
from stepdbscan.story.narrator import Narrator
from stepdbscan.story.step_narrator import StepNarrator
from stepdbscan.story.wording import Words


class WatchedNarrator(StepNarrator[Recorded]):
    """Tells each change from the label that the point had before and the one that it has after."""

    ranking = PointAssigned, NoiseAssigned, ev.LabelRemoved, ev.LabelReturned
    director = "stepdbscan.families.dbscan.watched.directing:WatchedDirector"

    def __init__(self, history: History, words: Words) -> None:
        super().__init__(history, cast(Recorded, history.algorithm).in_its_terms(words))
        self.changes = cast(Sequence[ev.LabelEvent], self.events)
        self.after = np.array(list(map(ev.label_given, self.changes)), dtype=np.intp)
        """The label that each event gives."""
        self.is_returned = self.index.is_a(ev.LabelReturned)

    @cached_property
    def before(self) -> list[int]:
        """The label that each event replaces."""
        held, found = dict[int, int](), []
        for event, label in zip(self.changes, self.after.tolist(), strict=True):
            found.append(held.get(event.point, UNLABELLED))
            held[event.point] = label
        return found

    @cached_property
    def beginnings(self) -> set[int]:
        """The events that give a cluster its first point."""
        labels, firsts = np.unique(self.after, return_index=True)
        return set(firsts[labels >= 0].tolist())

    def opening(self) -> str:
        recording, program = self.algorithm.evidence.recording, self.algorithm.title
        if not recording.changes:
            return self.words("watched_unseen", program=program)
        return self.words("watched_opening", program=program, variable=recording.variable)

    def conclusion(self) -> str:
        if self.algorithm.evidence.recording.changes:
            return super().conclusion()
        return f"{self.opening()} {super().conclusion()}"

    def sentence(self, event: Event) -> str:
        at = next(at for at, each in enumerate(self.events) if each is event)
        return self.say_step(at, at + 1)

    def kind_of(self, at: int) -> str:
        """The wording key for one event."""
        old, new = self.before[at], self.after[at]
        if self.is_returned[at]:
            return "watched_returns_noise" if new == NOISE else "watched_returns_member"
        if new == UNLABELLED:
            return "watched_clears"
        if new == NOISE:
            return "watched_drops" if old >= 0 else "watched_noise"
        if old == UNLABELLED:
            return "watched_begins" if at in self.beginnings else "watched_puts"
        return "watched_moves" if old >= 0 else "watched_reclaims"

    def say_step(self, start: int, stop: int) -> str:
        if stop - start > 1:
            return self.say_stretch(start, stop)
        event = self.changes[start]
        return self.words(
            self.kind_of(start),
            line=event.line and self.line_name(event.line),
            point=self.name(event.point),
            cluster=int(self.after[start]),
            owner=self.before[start],
        )

    def say_stretch(self, start: int, stop: int) -> str:
        given, returned = set(self.after[start:stop].tolist()), self.is_returned[start:stop]
        if returned.all():
            key = "watched_returns_rest" if given == {NOISE} else "watched_returns"
            return self.words(key, n=stop - start)
        if returned.any() or UNLABELLED in given:
            return self.words("watched_running")
        if len(clusters := given - {NOISE}) > 1:
            return self.words("watched_several", n=len(clusters))
        if len(given) > 1:
            return self.words("watched_grow_and_noise", cluster=max(given))
        line, *others = self.index.lines_between(start, stop)
        who = self.words("watched_program") if others else self.line_name(line)
        return self.words(
            "watched_grow" if clusters else "watched_scan", line=who, cluster=max(given)
        )

    def line_name(self, key: str) -> str:
        """Such as "Line 23". It says which cell or file, unless that is the main one."""
        file, number = ev.place_of(key)
        sources = self.algorithm.evidence.sources
        source = sources[file]
        cell, line = map(str, source.position(number))
        if cell != "0":
            return self.words("watched_line_in_cell", number=line, cell=cell)
        if file == next(iter(sources)):
            return self.words("watched_line", number=line)
        key = "watched_line_in_live_cell" if source.is_live_cell else "watched_line_in_file"
        return self.words(key, number=line, name=source.title)

    def contrast(self, others: Sequence[Narrator[Algorithm]]) -> str:
        seen = self.algorithm.evidence.recording.changes
        return self.words("watched_running") if seen else self.opening()
