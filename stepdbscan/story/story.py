"""What a chapter tells, in each of the forms that an output can ask for."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from stepdbscan.story.asides import Aside
from stepdbscan.story.frames import Frame, Moment
from stepdbscan.story.shots import Clock, Shot


class Story(ABC):
    """The frames of one chapter. A `Film` asks for its shots or, for a player, its steps."""

    ranged = False
    """Whether it heeds the option `steps`."""

    @property
    @abstractmethod
    def numbers(self) -> range:
        """The steps that a player offers."""

    @abstractmethod
    def frame(self, number: int, since: int | None = None) -> Frame:
        """A step or, with `since`, all the steps after that one as a single step."""

    @abstractmethod
    def shots(self, clock: Clock) -> list[Shot]: ...

    def bare(self) -> Frame:
        """Before anything has happened."""
        return Frame(tuple(Moment(0) for _ in self.frame(self.numbers[0]).moments), "")

    def still(self) -> Frame:
        return self.frame(self.numbers[-1])

    def flipbook(self, fps: float) -> Sequence[Frame]:
        """One frame a step."""
        return [self.frame(number) for number in self.numbers]

    def asides(self) -> Sequence[Aside]:
        """The landmarks that a player can jump to, in the order in which they happen."""
        return ()

    def questions(self) -> Sequence[Aside]:
        """The questions of a quiz, in the order in which they come."""
        return ()

    def event_about(self, point: int, kind: str | None) -> int | None:
        """The position of a point's event, for a cue. It is None in a story that has no events."""
        return None

    def cued_steps(self) -> Sequence[int]:
        """The steps that have cues, which a player must not leave out."""
        return ()


class Wrapper(Story):
    """The base of a story that is another one, but for what it overrides."""

    def __init__(self, story: Story) -> None:
        self.story, self.ranged = story, story.ranged

    @property
    def numbers(self) -> range:
        return self.story.numbers

    def frame(self, number: int, since: int | None = None) -> Frame:
        return self.story.frame(number, since)

    def bare(self) -> Frame:
        return self.story.bare()

    def still(self) -> Frame:
        return self.story.still()

    def flipbook(self, fps: float) -> Sequence[Frame]:
        return self.story.flipbook(fps)

    def asides(self) -> Sequence[Aside]:
        return self.story.asides()

    def questions(self) -> Sequence[Aside]:
        return self.story.questions()

    def cued_steps(self) -> Sequence[int]:
        return self.story.cued_steps()


class OneFrame(Story):
    """A picture that does not move."""

    def __init__(self, frame: Frame) -> None:
        self._frame = frame

    @property
    def numbers(self) -> range:
        return range(1)

    def frame(self, number: int, since: int | None = None) -> Frame:
        return self._frame

    def shots(self, clock: Clock) -> list[Shot]:
        return [replace(clock.hold(self._frame), closes=True)]
