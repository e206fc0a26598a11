"""The lecture pace: spend time on what is new, and let the routine flow.

A few steps are *featured*: each is acted out under its own caption. The steps between them form
*stretches*, which run under one steady caption. Features are added, the most instructive first,
for as long as the film stays within its time and leaves the stretches their share.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise

import numpy as np

from stepdbscan.data.arrays import Bools, Ints
from stepdbscan.engine.algorithm import Algorithm
from stepdbscan.story.director import Director
from stepdbscan.story.frames import Camera, Frame, Lazy, Moment
from stepdbscan.story.motion import QUICK, USUAL
from stepdbscan.story.narrator import Narrator
from stepdbscan.story.shot_builder import ShotBuilder
from stepdbscan.story.shots import Shot, length

UNSEEN = 0.35
"""A stretch that earns fewer seconds than this gets no caption."""
FOLLOWABLE = 0.55
"""The fewest seconds in which the eye can follow the ball to a point."""
ROUNDING_OFF = 0.9
"""Seconds kept at the end of a stretch, such as for the tag on a finished cluster."""
RARE_LINE = 0.02
"""A line of pseudocode with no more than this share of a stretch's events is not highlighted."""
FEW_STEPS, FEW_CHOSEN_STEPS = 60, 120
"""Up to so many steps, all may be featured: by default, and when the user chose the steps."""
BIG_SPANS = 8
"""At most so many long spans, such as a cluster's growth, get a caption of their own."""
SEEN = 0.25
"""With less than this share of its steps in the window, a stretch is said to be outside it."""
CANDIDATES = 24
"""About so many steps are sampled to find the clearest example of an idea."""


@dataclass(frozen=True)
class Plan:
    """Which steps are featured, and where the routine between them is divided."""

    featured: frozenset[int] = frozenset()
    breaks: frozenset[int] = frozenset()
    """Steps at which a new stretch begins."""

    def __or__(self, other: "Plan") -> "Plan":
        return Plan(self.featured | other.featured, self.breaks | other.breaks)


class Pacing:
    """Chooses the steps that a film dwells on, and adds all steps to a builder, for `RunStory`.

    Steps are counted from 0 here: step i runs from cuts[i] to cuts[i + 1].
    """

    def __init__(
        self,
        director: Director[Narrator[Algorithm]],
        cuts: Ints,
        builder: ShotBuilder,
        every_step: bool,
        only: Sequence[type] | None = None,
        wanted: Sequence[int] = (),
    ) -> None:
        """`only` are the kinds of event to feature, in place of the director's choice.

        The `wanted` events are featured in any case, and serve as the examples of their kinds.
        """
        self._free = only is None
        self._director, self._cuts, self._every_step = director, cuts, every_step
        self._builder, self._clock, self._count = builder, builder.clock, len(cuts) - 1
        self._kinds = np.maximum.reduceat(director.index.kinds[: cuts[-1]], cuts[:-1])
        self._ideas = director.ideas or dict.fromkeys(director.index.ranking[::-1], 2)
        if only is not None:
            self._ideas = dict.fromkeys(only, 1)
        self._wanted = [self._step_at(at) for at in wanted if cuts[0] <= at < cuts[-1]]
        weights = np.ones(self._count) if every_step else director.step_weights(cuts[:-1])
        self._done: list[float] = np.cumsum(np.r_[0, weights / weights.mean()]).tolist()
        """The routine work before each step, counted in average steps."""
        self._summary, self._rehearsal = cache(director.summary), cache(self._rehearse)

    def direct(self, seconds: float, fill: bool) -> None:
        """At most `seconds` long, if possible. With `fill`, spare time tells more steps."""
        asked = (self._examples(idea)[:1] for idea in self._ideas if not self._free)
        flow = self._director.least_flow * seconds
        plan, pace = Plan(frozenset(self._wanted).union(*asked)), self._pace(flow)
        if not self._free:
            # What was asked for is staged in any case, and the routine work gets what is left.
            plan |= self._phases()
            pace = self._pace(max(0.7 * (seconds - self._length(plan, 0)), flow / 4))
        if self._every_step and self._count <= FEW_CHOSEN_STEPS:
            plan = Plan(frozenset(range(self._count)))
        else:
            allowed = max(seconds, self._length(plan, pace) + seconds / 2 * self._every_step)
            for wish in self._wishes(fill):
                plan = plan | wish if self._length(plan | wish, pace) <= allowed else plan
        parts = self._parts(plan, pace)
        pace = self._slowest_pace(parts, pace, seconds)
        for part, new in parts:
            if isinstance(part, int):
                self._feature(self._builder, part, new)
            else:
                self._stretch(part, self._seconds(part, new, pace), new)

    def _pace(self, seconds: float) -> float:
        """Seconds a routine step, if all of them are to take `seconds`."""
        pace = min(self._director.slowest_step, seconds / self._count)
        return max(pace, self._every_step / self._clock.fps)

    def _slowest_pace(
        self, parts: list[tuple[range | int, bool]], pace: float, seconds: float
    ) -> float:
        """The most seconds for a routine step that keep the film in time, found by bisection."""
        slow = max(pace, self._director.slowest_step)
        for _ in range(12):
            middle = (pace * slow) ** 0.5
            fits = sum(self._seconds(*part, middle) for part in parts) <= seconds
            pace, slow = (middle, slow) if fits else (pace, middle)
        return pace

    def _span(self, step: int) -> tuple[int, int]:
        return int(self._cuts[step]), int(self._cuts[step + 1])

    def _step_at(self, event: int) -> int:
        return int(np.searchsorted(self._cuts, event, "right")) - 1

    def _examples(self, idea: type) -> list[int]:
        """The steps that show it, the best first: early, and where it can be seen."""
        kind = self._director.index.ranking.index(idea)
        wanted = [step for step in self._wanted if self._kinds[step] == kind]
        found = self._clearest(np.flatnonzero((self._kinds == kind) & self._in_window))
        return list(dict.fromkeys([*wanted, *found]))

    @cached_property
    def _in_window(self) -> Bools:
        """For each step, whether it can be seen without leaving the window."""
        if not (planner := self._builder.planner).is_cropped:
            return np.ones(self._count, dtype=np.bool_)
        points = self._director.point_events.points[self._cuts[:-1]]
        # A step that has no point, such as the close of a cluster, goes with the one before it.
        latest = np.maximum.accumulate(np.where(points < 0, 0, np.arange(len(points))))
        return (points[latest] < 0) | planner.shows(points[latest])

    def _shows(self, event: int) -> bool:
        return bool(self._in_window[np.clip(self._step_at(event), 0, self._count - 1)])

    def _clearest(self, steps: Ints) -> list[int]:
        spread = steps[:: len(steps) // CANDIDATES + 1]
        named = np.intersect1d(steps, [self._step_at(at) for at in self._director.good_examples()])
        sample = np.union1d(np.r_[steps[: CANDIDATES // 2], named], spread).astype(int).tolist()
        if self._count <= FEW_STEPS:
            return list(sample)

        def cost(step: int) -> float:
            lateness = 2 * (step / self._count) ** 0.5 - 0.5 * (step == 0)
            return float(
                self._director.obscurity(*self._span(step), self._builder.planner) + lateness
            )

        return sorted(sample, key=cost)

    def _phases(self) -> Plan:
        return Plan(breaks=frozenset(map(self._step_at, self._director.phases())))

    def _wishes(self, fill: bool) -> Iterator[Plan]:
        """Additions to the plan, the most wanted first. Each is granted if it still fits."""
        found = {idea: self._examples(idea) for idea in self._ideas}
        firsts = [Plan(frozenset(steps[:1])) for steps in found.values()]
        spans = list(self._long_spans())
        yield self._phases()
        yield from [*firsts[:1], *spans[:2], *firsts[1:5]]
        oddities = self._director.oddities() if self._free else ()
        yield from (
            Plan(frozenset([self._step_at(event)])) for event in filter(self._shows, oddities)
        )
        yield from [*spans[2:], *firsts[5:]]
        for repeat in range(1, max(self._ideas.values(), default=0)):
            for idea, most in self._ideas.items():
                if repeat < len(found[idea]) and repeat < most:
                    yield Plan(frozenset([found[idea][repeat]]))
        if self._count <= FEW_STEPS and fill and self._free:
            yield from (Plan(frozenset([n])) for n in np.flatnonzero(self._in_window).tolist())

    def _long_spans(self) -> Iterator[Plan]:
        spans, total = self._director.spans(), self._director.index.total
        for opened, closed in sorted(spans, key=lambda span: span[0] - span[1])[:BIG_SPANS]:
            if closed - opened > total / 40 and self._shows(opened):
                yield Plan(breaks=frozenset([self._step_at(opened), self._step_at(closed) + 1]))

    def _parts(self, plan: Plan, pace: float) -> list[tuple[range | int, bool]]:
        """As `_divided`, but stretches are joined where one caption would be false of them both."""
        parts = list(self._divided(plan, pace))
        while len(joined := self._joined(parts)) < len(parts):
            parts = joined
        return parts

    def _joined(self, parts: list[tuple[range | int, bool]]) -> list[tuple[range | int, bool]]:
        joined = parts[:1]
        for (before, told), (part, captioned) in pairwise(parts):
            last = joined[-1][0]
            if (
                isinstance(last, range)
                and isinstance(before, range)
                and isinstance(part, range)
                and told
                and self._outstays(before, part, captioned)
            ):
                joined[-1] = range(last.start, part.stop), True
            else:
                joined.append((part, captioned))
        return joined

    def _outstays(self, first: range, second: range, captioned: bool) -> bool:
        """Whether the first stretch's caption would stay up during the second, and mislead."""
        if captioned:
            both = self._caption(range(first.start, second.stop))
            return self._caption(first) == self._caption(second) != both
        start, stop, end = (int(self._cuts[i]) for i in (first.start, first.stop, second.stop))
        return self._director.outdates_summary(start, stop, end)

    def _divided(self, plan: Plan, pace: float) -> Iterator[tuple[range | int, bool]]:
        """Each featured step as its number, with whether its idea is new; each stretch as its
        range, with whether it has a caption."""
        edges = {0, self._count} | plan.breaks | plan.featured | {s + 1 for s in plan.featured}
        seen = set()
        for first, end in pairwise(sorted(edge for edge in edges if 0 <= edge <= self._count)):
            brief = self._work(range(first, end)) * pace < UNSEEN and not self._every_step
            # One step by itself needs a caption anyway, and so has time to be acted.
            is_alone = end - first == 1 and not brief and self._in_window[first]
            if first in plan.featured or is_alone:
                yield first, self._kinds[first] not in seen
                seen.add(self._kinds[first])
            else:
                yield range(first, end), not brief or end - first == self._count

    def _length(self, plan: Plan, pace: float) -> float:
        return sum(self._seconds(*part, pace) for part in self._parts(plan, pace))

    def _seconds(self, part: range | int, flag: bool, pace: float) -> float:
        """How long a part takes. `flag` is its second item, as `_divided` gives it."""
        if isinstance(part, int):
            return self._rehearsal(part, flag)
        if not flag:
            return 2 * QUICK * self._clock.moving
        work = self._work(part) * pace + ROUNDING_OFF * self._clock.moving
        return max(self._clock.reading_time(self._caption(part)), work)

    def _work(self, part: range) -> float:
        return self._done[part.stop] - self._done[part.start]

    def _caption(self, part: range) -> str:
        if self._in_window[part.start : part.stop].mean() < SEEN:
            return self._director.narrator.words("outside_window")
        return self._summary(int(self._cuts[part.start]), int(self._cuts[part.stop]))

    def _rehearse(self, step: int, new: bool) -> float:
        """The seconds that a featured step takes if the camera and the ball come from afar."""
        builder = ShotBuilder(
            self._clock, self._builder.planner, Frame((Moment(self._span(step)[0]),), "")
        )
        self._feature(builder, step, new)
        builder.pause()
        return length(builder.shots)

    def _feature(self, builder: ShotBuilder, step: int, new: bool) -> None:
        self._director.act(builder, *self._span(step), new)

    def _stretch(self, part: range, seconds: float, captioned: bool) -> None:
        """Add routine steps: point by point if there is time, and otherwise as one front."""
        builder, cuts = self._builder, self._cuts
        start, stop = int(cuts[part.start]), int(cuts[part.stop])
        if not captioned:
            builder.say("")
            builder.tag()
            builder.let_go(QUICK)
            builder.play(QUICK, k=stop)
            return
        builder.say(self._caption(part))
        lines, work = (
            self._director.index.lines_between(start, stop, RARE_LINE),
            seconds - ROUNDING_OFF,
        )
        calm = work / len(part) >= FOLLOWABLE
        camera = self._director.camera_for(start, stop, builder.planner)
        if not self._clock.moving or (self._every_step and not calm):
            builder.add(self._cuts_of(part, seconds, lines, camera))
            return
        if calm and builder.now.camera == camera:
            builder.cut(hurried=True)
            builder.tag()
            builder.play(QUICK, lines=lines, marked=(), arrows=())
            for step in part:
                self._director.rush(
                    builder, *self._span(step), min((work - 2 * QUICK) / len(part), 3 * USUAL)
                )
            if builder.planner.framed(builder.now).camera != camera:
                # The film will rest here, and this ball is too small to read or is cut.
                builder.let_go(QUICK)
            builder.cut(hurried=False)
        else:
            builder.flow(
                work,
                lambda share: int(cuts[part.start + round(share * len(part))]),
                lines=lines,
                camera=camera,
            )
        self._director.round_off(builder, stop)
        builder.pause(ROUNDING_OFF - USUAL if builder.now.tags else 0)

    def _cuts_of(
        self, part: range, seconds: float, lines: frozenset[str], camera: Camera | None
    ) -> Shot:
        """A stretch as a series of still frames, for when there is no motion or no time for it."""
        count, caption = (
            min(len(part), max(1, round(seconds * self._clock.fps))),
            self._builder.frame.caption,
        )
        calm = seconds / len(part) >= 1 / 3

        def at(index: int) -> Frame:
            start, stop = self._span(part[(index + 1) * len(part) // count - 1])
            if index == count - 1 > 0 or not (calm or self._every_step):
                return Frame((Moment(stop, camera=camera, lines=lines),), caption)
            frame = replace(self._director.frame(start, stop), caption=caption).changed(
                hurried=True, camera=camera
            )
            return frame if calm else frame.changed(lines=lines, marked=())

        return Shot(Lazy(count, at), seconds)
