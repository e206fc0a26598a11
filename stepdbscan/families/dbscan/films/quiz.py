"""Questions that a run raises. Each answer is read from the events that follow."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from stepdbscan.families.dbscan import events as ev
from stepdbscan.families.dbscan.family import Dbscan
from stepdbscan.families.dbscan.films.narration import DbscanNarrator
from stepdbscan.story.asides import Question
from stepdbscan.story.camera import CameraPlanner
from stepdbscan.story.frames import Ball, Frame, Moment

SEARCHED = 400
"""Questions are sought among the first so many events of a kind."""
COUNTABLE, FEW_CLICKS = 12, 6
"""The most neighbours that a student should have to count, and to click."""
MOST_CANDIDATES = 80
"""So many points near a core can be clicked, besides its neighbours."""


class Quiz:
    """Picks a few questions on cores, the queue, border points and noise, for `DbscanDirector`."""

    def __init__(self, narrator: DbscanNarrator[Dbscan], planner: CameraPlanner) -> None:
        self._narrator, self._planner, self._words = narrator, planner, narrator.words
        self._space, self._algorithm = narrator.algorithm.space, narrator.algorithm
        self._core = narrator.algorithm.solution.structure.core

    def questions(self) -> list[Question]:
        return [*self._cores(), *self._queues(), *self._borders(), *self._noise()]

    def _events(self, *kinds: type, most: int | None = SEARCHED) -> list[tuple[int, Any]]:
        found = np.flatnonzero(self._narrator.index.is_a(*kinds))[:most].tolist()
        return [(at, self._narrator.events[at]) for at in found]

    def _frame(self, k: int, point: int, prompt: str, marked: tuple[int, ...] = ()) -> Frame:
        camera = self._planner.on(point, None)
        return Frame((Moment(k, Ball(point), camera=camera, marked=marked),), prompt)

    def _yes_or_no(self, at: int, frame: Frame, yes: bool, reason: str) -> Question:
        choices = self._words("quiz_yes"), self._words("quiz_no")
        return Question(at, frame, (0 if yes else 1,), reason, choices)

    def _cores(self) -> Iterator[Question]:
        """The first point, and then the closest call on each side of MinPts."""
        if self._space.points.weights is not None:
            return  # Weights cannot be counted by eye.
        counted, needed = self._events(ev.NeighboursCounted), self._narrator.min_samples
        chosen = dict(each for each in counted[:1] if each[1].count <= max(COUNTABLE, needed))
        for is_core in True, False:
            side = [each for each in counted[1:] if self._core[each[1].point] == is_core]
            chosen.update(sorted(side, key=lambda each: abs(each[1].count - needed + 0.5))[:1])
        for at, event in chosen.items():
            facts, is_core = self._narrator.facts(event), bool(self._core[event.point])
            frame = self._frame(at, event.point, self._words("quiz_core", **facts))
            reason = self._words("quiz_enough" if is_core else "quiz_too_few", **facts)
            yield self._yes_or_no(at, frame, is_core, reason)

    def _queues(self) -> Iterator[Question]:
        """The first core, and one that has neighbours both new and known."""
        if self._algorithm.border != "first" and not self._algorithm.decides_on_visit:
            return
        queued: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for at, event in self._events(ev.PointEnqueued, most=None):
            if len(queued) > SEARCHED and event.core not in queued:
                break
            queued[event.core].append((at, event.point))
        clear = [core for core in queued if self._space.sizes[core] <= COUNTABLE]
        clear = [core for core in clear if len(queued[core]) <= FEW_CLICKS] or clear
        mixed = [c for c in clear[1:] if 1 < len(queued[c]) < self._space.sizes[c] - 2]
        for core in [*clear[:1], *(mixed or clear[1:])[:1]]:
            at, points = queued[core][0][0], tuple(point for _, point in queued[core])
            name = self._narrator.name(core)
            yield Question(
                at,
                self._frame(at, core, self._words("quiz_queue", core=name)),
                points,
                self._words("quiz_queued", core=name, n=len(points)),
                candidates=self._around(core),
            )

    def _around(self, core: int) -> tuple[int, ...]:
        """Its neighbours, among the other points that are drawn near it."""
        rows = self._space.points.present
        if self._planner.centres:
            gaps = self._space.distances(np.array([core]), rows)
        else:
            gaps = np.hypot(*self._planner.offsets(core, rows.tolist()).T)
        near = np.union1d(rows[np.argsort(gaps)[:MOST_CANDIDATES]], self._space.neighbours(core))
        return tuple(near[near != core].tolist())

    def _borders(self) -> Iterator[Question]:
        words, say = self._words, self._narrator.sentence
        for at, event in self._events(ev.BorderAssigned, most=1):
            facts = self._narrator.facts(event)
            either = words("cluster_name", cluster=event.cluster), words("quiz_nobody")
            frame = self._frame(at, event.point, words("quiz_border", **facts))
            yield Question(at, frame, (0,), say(event), either)
        for at, event in self._events(ev.BorderContested, most=2):
            rivals = sorted([event.owner, event.cluster])
            choices = *(words("cluster_name", cluster=each) for each in rivals), words("quiz_both")
            prompt = words("quiz_contested", **self._narrator.facts(event))
            frame = self._frame(at, event.core, prompt, (event.point,))
            yield Question(at, frame, (rivals.index(event.owner),), say(event), choices)

    def _noise(self) -> Iterator[Question]:
        """One point that is reclaimed later, and one that is not."""
        if not self._algorithm.decides_on_visit or self._algorithm.border == "none":
            return
        savers = {each.point: each.core for _, each in self._events(ev.NoiseReclaimed, most=None)}
        noise = self._events(ev.NoiseAssigned)
        for stays in False, True:
            side = (each for each in noise if (each[1].point not in savers) == stays)
            for at, event in islice(side, 1):
                point = self._narrator.name(event.point)
                frame = self._frame(at + 1, event.point, self._words("quiz_noise", point=point))
                core = "" if stays else self._narrator.name(savers[event.point])
                reason = self._words(
                    "quiz_stays" if stays else "quiz_saved", point=point, core=core
                )
                yield self._yes_or_no(at, frame, stays, reason)
