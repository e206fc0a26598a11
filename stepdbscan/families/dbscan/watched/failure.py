"""The film of a failed grade: the program plays on the small input, up to where it goes wrong.

The recording comes as data from the process that ran the program, so nothing is run here.
"""

from abc import ABC
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice, pairwise
from typing import ClassVar, cast

from stepdbscan.data.labels import Labelling
from stepdbscan.families.dbscan.films.close_up import witness_moment
from stepdbscan.families.dbscan.films.verdict import witness_sentence
from stepdbscan.families.dbscan.own.sources import Source
from stepdbscan.families.dbscan.reports.why import chain
from stepdbscan.families.dbscan.watched import events as ev
from stepdbscan.families.dbscan.watched.directing import WatchedDirector
from stepdbscan.families.dbscan.watched.fault import Fault, first_fault
from stepdbscan.families.dbscan.watched.narration import WatchedNarrator
from stepdbscan.families.dbscan.watched.recorded import Evidence, Recorded
from stepdbscan.film.film import Film
from stepdbscan.film.runs import DrawnRun
from stepdbscan.film.setup import Setup
from stepdbscan.programs.recording import Recording
from stepdbscan.story.frames import Arrow, Frame, Moment
from stepdbscan.story.motion import USUAL
from stepdbscan.story.run import RunStory
from stepdbscan.story.shot_builder import ShotBuilder


class Replay(Recorded, ABC):
    """A finished recording as a family. Its events end with the first fault."""

    given: ClassVar[Evidence]
    finding: ClassVar[str]
    """The report's sentence, for a failure that the labels do not prove, such as an exception."""
    strict_line: ClassVar[str | None]
    """The line that leaves out a distance of exactly eps, if that is known to be the bug."""
    narrator = f"{__name__}:ReplayNarrator"

    def observe(self) -> Evidence:
        return self.given

    @cached_property
    def fault(self) -> Fault | None:
        if self.given.recording.fault or self.given.recording.result is None:
            return None
        return first_fault(list(super().events()), self.solution.structure)

    @property
    def event_at_fault(self) -> int | None:
        return self.fault.event if self.fault else None

    def events(self) -> Iterator[ev.LabelEvent]:
        at = self.event_at_fault
        return islice(super().events(), None if at is None else at + 1)

    @cached_property
    def blamed_lines(self) -> frozenset[str]:
        """The lines that the last picture lights.

        That is the test with the bug if it is known, or else the line at fault, the last to label a
        point left undone, or one that raised or loops.
        """
        if self.strict_line and self.fault:
            return frozenset([self.strict_line])
        if loop := self.given.recording.loop:
            return frozenset([ev.line_key(*loop)])
        if not self.fault:
            return frozenset(_lines_named(self.given.recording.detail, self.given))
        events = list(self.events())
        if self.fault.event is None:
            events = [each for each in events if each.point == self.fault.witness.points[0]]
        return frozenset(each.line for each in events[-1:] if each.line)

    def lit_lines(self) -> set[str]:
        return super().lit_lines() | self.blamed_lines


def _lines_named(message: str, evidence: Evidence) -> Iterator[str]:
    for source in evidence.sources.values():
        for number in range(1, len(source.lines) + 1):
            if f" {source.place(number)}: " in f" {message}":
                yield ev.line_key(source.name, number)


class ReplayNarrator(WatchedNarrator):
    """Says which step is the fault, and ends on the proof in place of the result."""

    algorithm: Replay
    director = f"{__name__}:ReplayDirector"

    def say_step(self, start: int, stop: int) -> str:
        said = super().say_step(start, stop)
        is_fault = start == self.algorithm.event_at_fault
        return f"{said} {self.words('watched_illegal')}" if is_fault else said

    def conclusion(self) -> str:
        replay = self.algorithm
        if not (fault := replay.fault):
            return replay.finding
        labels = self.history.result.labels
        names = list(map(replay.cluster_name, range(labels.max() + 1)))
        theirs = Labelling(labels, names, "position")
        proof = witness_sentence(fault.witness, replay.solution, theirs, self.words)
        if replay.strict_line:
            return (
                f"{proof} {self.words('watched_strict', line=self.line_name(replay.strict_line))}"
            )
        return f"{self.words('watched_ended')} {proof}" if fault.event is None else proof


class ReplayDirector(WatchedDirector):
    """Always dwells on the step at fault, which is the last."""

    def oddities(self) -> Sequence[int]:
        return [len(self.events) - 1, *super().oddities()]


class ReplayStory(RunStory):
    """Its last picture has the blamed line lit, and the witness marked as `check` marks it."""

    def frame(self, number: int, since: int | None = None) -> Frame:
        frame = super().frame(number, since)
        return replace(frame, moments=(self._proof(),)) if number == len(self.cuts) else frame

    def _proof(self) -> Moment:
        replay, end = cast(Replay, self.narrator.algorithm), int(self.cuts[-1])
        if not replay.fault:
            return Moment(end, lines=replay.blamed_lines, final=True)
        witness, lines = replay.fault.witness, replay.blamed_lines
        if witness.kind != "split_chain":
            return replace(witness_moment(end, witness, replay.space, self.planner), lines=lines)
        cores = chain(replay.solution, *witness.points)
        arrows, camera = tuple(Arrow(*pair) for pair in pairwise(cores)), self.planner.around(cores)
        return Moment(
            end, camera=camera, lines=lines, marked=witness.points, arrows=arrows, final=True
        )

    def conclude(self, builder: ShotBuilder, result: Frame) -> None:
        proof = result.moments[0]
        builder.play(USUAL, lines=proof.lines, marked=proof.marked, final=True)
        builder.move_to(proof.camera)
        if proof.ball:
            builder.hop(proof.ball.point)
            builder.fan_out(proof.ball)
        for arrow in proof.arrows:
            builder.chain(arrow)


class _DrawnReplay(DrawnRun):
    story_class = ReplayStory


def failure_film(
    setup: Setup,
    recording: Recording,
    files: list[str],
    witness: str,
    strict_test: tuple[str, int] | None = None,
) -> Film:
    """The replay of a program on the points of `setup`. Its still is its last picture.

    `files` are the program's, the main one first. `witness` is the closing caption if the labels
    themselves prove nothing. If they do, the proof is about the labels given up to the fault.
    `strict_test` is the file and line of a `<` that is known to be the bug.
    """
    evidence = Evidence.of(recording, list(map(Source, files)))
    name = next((source.title for source in evidence.sources.values()), "your program")
    members: dict[str, object] = {
        "given": evidence,
        "finding": witness,
        "name": name,
        "title": name,
    }
    members["strict_line"] = strict_test and ev.line_key(*strict_test)
    return _DrawnReplay(setup.varied({"algorithm": type("Replay", (Replay,), members)})).film()
