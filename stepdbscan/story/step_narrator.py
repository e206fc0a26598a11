"""The base of the built-in narrators, whose captions depend on more than one event."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import ClassVar

from stepdbscan.engine.history import History
from stepdbscan.story.narrator import F, Narrator
from stepdbscan.story.steps import EventIndex
from stepdbscan.story.wording import Words


class StepNarrator(Narrator[F], abstract=True):
    """A narrator that is given positions in the run, so that it can look before and after a step.

    Its `StepDirector` asks for `say_step` and `say_stretch`, in place of `sentence` and `summary`.
    """

    director: ClassVar[str]
    """Its `StepDirector`, as `module:Class`, because that module imports this narrator."""

    def __init__(self, history: History, words: Words) -> None:
        super().__init__(history, words)
        self.events = history.events
        self.index = EventIndex(self.events, self.ranking, self.lines())

    def lines(self) -> Iterable[str] | None:
        """For each event, the line of code to highlight, if that is not the event's own `line`."""
        return None

    @abstractmethod
    def say_step(self, start: int, stop: int) -> str:
        """The caption of one step, which holds the events from `start` up to `stop`."""

    @abstractmethod
    def say_stretch(self, start: int, stop: int) -> str:
        """One steady caption for the many routine steps that hold these events."""
