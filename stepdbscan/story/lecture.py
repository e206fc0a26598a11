"""The lecture pace: spend time on what is new, and let the routine flow.

A few steps are *featured*: each is held under its own caption. The steps between them form
*stretches*, which run under one steady caption. Features are added, the most instructive first,
for as long as the film stays within its time.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from stepdbscan import events as ev
from stepdbscan.arrays import Ints
from stepdbscan.story.narrator import Narrator
from stepdbscan.story.shots import Frame, Frames, Moment, Shot, glide, hold, reading_time
from stepdbscan.story.steps import KINDS

SLOWEST_STEP = 0.9
"""Seconds for a routine step when there is time to spare."""
LEAST_FLOW = 0.38
"""The share of the film that features may not take from the stretches."""
UNSEEN = 0.3
"""A stretch that earns fewer seconds than this is cut, not given a caption."""
GLIDE, SEED_PAUSE, BALLS_A_SECOND = 0.7, 0.8, 3
FEW_STEPS, FEW_CHOSEN_STEPS, BIG_CLUSTERS = 60, 120, 8

REPEATS: dict[type, int] = {
    ev.ClusterOpened: 2,
    ev.NoiseAssigned: 1,
    ev.BorderAssigned: 1,
    ev.BorderContested: 3,
    ev.NoiseReclaimed: 3,
    ev.CoreMarked: 2,
    ev.CoresLinked: 3,
    ev.CentrePlaced: 1,
    ev.PointAssigned: 3,
    ev.CentreMoved: 3,
    ev.ClusterClosed: 1,
    ev.CoreJoined: 1,
    ev.RoundStarted: 0,
}
"""The ideas, the most instructive first, and how often each is worth featuring."""
STAGED = (ev.ClusterOpened, ev.NoiseAssigned, ev.BorderAssigned, ev.CoreMarked)


@dataclass(frozen=True)
class Plan:
    featured: frozenset[int] = frozenset()
    breaks: frozenset[int] = frozenset()
    """Steps at which a new stretch begins."""

    def __or__(self, other: "Plan") -> "Plan":
        return Plan(self.featured | other.featured, self.breaks | other.breaks)


class Lecture:
    """Steps are counted from 0 here: step i runs from cuts[i] to cuts[i + 1]."""

    def __init__(self, narrator: Narrator, cuts: Ints, fps: float, every_step: bool) -> None:
        self._narrator, self._cuts, self._fps, self._every_step = narrator, cuts, fps, every_step
        self._count = len(cuts) - 1
        self._ideas = np.maximum.reduceat(narrator.steps.kinds[: cuts[-1]], cuts[:-1])
        self._staged = self._first_sightings()
        self._captions: dict[tuple[int, int], str] = {}
        self._features: dict[int, list[Shot]] = {}

    def shots(self, seconds: float, fill: bool) -> list[Shot]:
        """At most `seconds` long where that is possible; with `fill`, as near to it as may be."""
        plan, pace = Plan(), self._pace(LEAST_FLOW * seconds)
        if self._every_step and self._count <= FEW_CHOSEN_STEPS:
            plan = Plan(frozenset(range(self._count)))
        else:
            for wish in self._wishes():
                allowed = max(seconds, self._length(Plan(), pace) + seconds / 2 * self._every_step)
                plan = plan | wish if self._length(plan | wish, pace) <= allowed else plan
        parts = list(self._parts(plan, pace))
        return list(self._shoot(parts, self._slowest_pace(parts, pace, seconds) if fill else pace))

    def _pace(self, seconds: float) -> float:
        """Seconds a routine step, if all of them are to take `seconds`."""
        return max(min(SLOWEST_STEP, seconds / self._count), self._every_step / self._fps)

    def _slowest_pace(self, parts: list[range | int], pace: float, seconds: float) -> float:
        slow = max(pace, SLOWEST_STEP)
        for _ in range(20):
            middle = (pace * slow) ** 0.5
            fits = sum(self._seconds(part, middle) for part in parts) <= seconds
            pace, slow = (middle, slow) if fits else (pace, middle)
        return pace

    def _steps_with(self, idea: type) -> list[int]:
        found: list[int] = np.flatnonzero(self._ideas == KINDS.index(idea))[:FEW_STEPS].tolist()
        return found

    def _step_at(self, event: int) -> int:
        return int(np.searchsorted(self._cuts, event, "right")) - 1

    def _first_sightings(self) -> set[int]:
        """The first count that ends in each verdict. An opening already shows a core."""
        events, staged = self._narrator.trace.events, set()
        for idea in STAGED:
            for step in self._steps_with(idea)[:1]:
                start, stop = self._cuts[step : step + 2]
                counts = stop - start > 2 and isinstance(events[start + 1], ev.NeighboursCounted)
                if (
                    counts
                    and isinstance(events[start], ev.PointVisited)
                    and self._is_one_point(step)
                ):
                    staged.add(step)
        if staged & set(self._steps_with(ev.ClusterOpened)):
            staged -= set(self._steps_with(ev.CoreMarked))
        return staged

    def _is_one_point(self, step: int) -> bool:
        return self._frame(step).moments[0].focus is not None

    def _wishes(self) -> Iterator[Plan]:
        found = {idea: self._steps_with(idea) for idea in REPEATS}
        phases = np.flatnonzero(self._narrator.steps.phase_starts).tolist()
        firsts = [Plan(frozenset(steps[:1])) for steps in found.values()]
        clusters = list(self._big_clusters())
        yield Plan(breaks=frozenset(map(self._step_at, phases)))
        yield from [firsts[0], *clusters[:2], *firsts[1:5], *clusters[2:], *firsts[5:]]
        yield self._undersized_cluster()
        for repeat in range(1, max(REPEATS.values())):
            for idea, most in REPEATS.items():
                if repeat < len(found[idea]) and repeat < most:
                    yield Plan(frozenset([found[idea][repeat]]))
        if self._count <= FEW_STEPS:
            yield from (Plan(frozenset([step])) for step in range(self._count))

    def _undersized_cluster(self) -> Plan:
        narrator = self._narrator
        closings = (closed for _, closed in narrator.spans[:FEW_STEPS])
        small = [
            closed for closed in closings if narrator.is_undersized(narrator.trace.events[closed])
        ]
        return Plan(frozenset(map(self._step_at, small[:1])))

    def _big_clusters(self) -> Iterator[Plan]:
        spans, total = self._narrator.spans, self._narrator.steps.total
        for opened, closed in sorted(spans, key=lambda span: span[0] - span[1])[:BIG_CLUSTERS]:
            if closed - opened > total / 40:
                yield Plan(breaks=frozenset([self._step_at(opened), self._step_at(closed) + 1]))

    def _parts(self, plan: Plan, pace: float) -> Iterator[range | int]:
        """Each featured step as its number, and each stretch as its range."""
        edges = {0, self._count} | plan.breaks | plan.featured | {s + 1 for s in plan.featured}
        for first, end in pairwise(sorted(edge for edge in edges if 0 <= edge <= self._count)):
            if first in plan.featured:
                yield first
            elif self._every_step or (end - first) * pace >= UNSEEN or self._opens(first):
                yield first if end - first == 1 else range(first, end)

    def _opens(self, step: int) -> bool:
        return bool(KINDS[self._ideas[step]] is ev.ClusterOpened)

    def _length(self, plan: Plan, pace: float) -> float:
        return sum(self._seconds(part, pace) for part in self._parts(plan, pace))

    def _seconds(self, part: range | int, pace: float) -> float:
        if isinstance(part, int):
            return sum(shot.seconds for shot in self._feature(part))
        pause = SEED_PAUSE * self._opens(part.start)
        return max(reading_time(self._caption(part)), pause + len(part) * pace)

    def _caption(self, part: range) -> str:
        span = int(self._cuts[part.start]), int(self._cuts[part.stop])
        if span not in self._captions:
            self._captions[span] = self._narrator.summary(*span)
        return self._captions[span]

    def _frame(self, step: int) -> Frame:
        return self._narrator.frame(int(self._cuts[step]), int(self._cuts[step + 1]))

    def _shoot(self, parts: list[range | int], pace: float) -> Iterator[Shot]:
        for part in parts:
            if isinstance(part, int):
                yield from self._feature(part)
            else:
                yield from self._stretch(part, self._seconds(part, pace))

    def _feature(self, step: int) -> list[Shot]:
        if step not in self._features:
            self._features[step] = list(self._stage(step))
        return self._features[step]

    def _stage(self, step: int) -> Iterator[Shot]:
        """Choose the point, grow the ball, count, give the verdict."""
        frame = self._frame(step)
        if step in self._staged:
            question = self._narrator.question(int(self._cuts[step]))
            rest = reading_time(question.caption) - GLIDE
            yield Shot([question.changed(growth=0.0)], 0.4 * rest, key=False)
            yield glide(question, GLIDE, self._fps)
            yield Shot([question], 0.6 * rest)
        if (
            KINDS[self._ideas[step]] is ev.CentreMoved
            and self._cuts[step + 1] - self._cuts[step] > 1
        ):
            yield glide(frame, 1.5 * GLIDE, self._fps)
            yield Shot([frame], max(GLIDE, reading_time(frame.caption) - 1.5 * GLIDE))
        else:
            yield hold(frame)

    def _stretch(self, part: range, seconds: float) -> Iterator[Shot]:
        caption, cuts = self._caption(part), self._cuts
        if self._opens(part.start):
            seed = replace(self._frame(part.start), caption=caption).changed(hurried=True)
            yield Shot([seed], SEED_PAUSE, key=False)
            part, seconds = part[1:], seconds - SEED_PAUSE
        lines = self._narrator.steps.lines_between(cuts[part.start], cuts[part.stop])
        count = min(len(part), max(1, round(seconds * self._fps)))
        calm = len(part) <= BALLS_A_SECOND * seconds

        def plain(step: int) -> Frame:
            return Frame((Moment(int(cuts[step + 1]), lines=lines),), caption)

        def at(index: int) -> Frame:
            step = part[(index + 1) * len(part) // count - 1]
            if not (calm or self._every_step):
                return plain(step)
            frame = replace(self._frame(step), caption=caption).changed(hurried=True)
            return frame if calm else frame.changed(lines=lines, marked=())

        yield Shot(Frames(count, at), seconds, slide=plain(part[-1]))
