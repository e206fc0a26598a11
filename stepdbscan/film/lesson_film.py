"""The film of a lesson. A player steps through its beats, since every step would be too many."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from operator import attrgetter

from stepdbscan.film.film import Film
from stepdbscan.story.asides import Aside
from stepdbscan.story.frames import Frame, Moment


class LessonFilm(Film):
    """Its steps are its slides, and its landmarks and questions lie among them."""

    @cached_property
    def starts(self) -> list[int]:
        pages, chapters = self.pages(), range(len(self.chapters) + 1)
        return [bisect_left(pages, number, key=attrgetter("chapter")) for number in chapters]

    def step(self, position: int, since: int | None = None) -> Frame:
        return self.pages()[position]

    def _placed(self, chapter: int, asides: Sequence[Aside]) -> Iterator[Aside]:
        """Each question comes before the beat that gives it away.

        A beat keeps only its first landmark of each kind, which needs no frame if it ends on it.
        """
        start, end = self.starts[chapter : chapter + 2]
        moments, taken = [page.moments[0] for page in self.pages()[start:end]], set()
        for aside in asides:
            if aside.question:
                yield replace(aside, step=start + _giving_away(moments, aside.question.event))
                continue
            beat = next((n for n, each in enumerate(moments) if each.k >= aside.k), None)
            if beat is not None and (aside.kind, beat) not in taken:
                taken.add((aside.kind, beat))
                frame = None if moments[beat].k == aside.k else aside.frame
                yield replace(aside, step=start + beat, frame=frame)


def _giving_away(moments: Sequence[Moment], event: int) -> int:
    """The first beat that shows an event, or that counts the ball for it."""
    counted = None
    for beat, moment in enumerate(moments):
        before, counted = counted, moment.ball.point if moment.ball and moment.ball.count else None
        if moment.k > event or (moment.k == event and counted not in (None, before)):
            return beat
    return len(moments) - 1
