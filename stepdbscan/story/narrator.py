"""The words of a film: what a family says about its events."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Generic, TypeVar, cast

from stepdbscan.engine import events as ev
from stepdbscan.engine.algorithm import Algorithm
from stepdbscan.engine.history import History
from stepdbscan.story.wording import Words

F = TypeVar("F", bound=Algorithm, covariant=True)


class Narrator(ABC, Generic[F]):
    """Writes the captions of one run. Subclass it as `Narrator[YourFamily]`.

    Only `opening` and `sentence` must be written. The events are cut into steps, a new one at each
    `PointVisited`, and each step is captioned by its most telling event. Pace and motion need no
    code. A base class that leaves either method to its own subclasses passes `abstract=True`.
    """

    ranking: ClassVar[Sequence[type]] = (ev.PointVisited, ev.ClusterClosed)
    """Event classes, from the least telling to the most. Any that is left out ranks above these."""
    algorithm: F
    """The family's instance that made this run, with its `settings` and `points`."""
    history: History
    """The run's `events` and `result`."""
    words: Words
    """`words(key, **fields)` gives a line of the family's `wording`, in the user's language."""

    def __init_subclass__(cls, abstract: bool = False) -> None:
        super().__init_subclass__()
        if not isinstance(cls.ranking, Sequence):
            raise TypeError(f"The narrator {cls.__name__} needs `ranking` to be a list of classes.")
        required = {"opening": "opening(self)", "sentence": "sentence(self, event)"}
        missing = [
            how for name, how in required.items() if getattr(cls, name) is getattr(Narrator, name)
        ]
        if missing and not abstract:
            raise TypeError(f"The narrator {cls.__name__} must define {' and '.join(missing)}.")

    def __init__(self, history: History, words: Words) -> None:
        self.algorithm, self.history, self.words = cast(F, history.algorithm), history, words

    def name(self, point: int) -> str:
        """What captions call a point: the user's name for it, or its number, such as #3."""
        return self.words.point(self.history.points, point)

    @abstractmethod
    def opening(self) -> str:
        """The caption of the bare data, before the first event."""

    @abstractmethod
    def sentence(self, event: Any) -> str:
        """The caption of a step, given its most telling event.

        A viewer can also step by single events, so expect every class that the family yields.
        """

    def summary(self, events: Sequence[ev.Event]) -> str:
        """One steady caption for a stretch of routine steps, which hold these events."""
        return self.words("routine")

    def conclusion(self) -> str:
        """The caption of the result. By default it counts the clusters and the noise."""
        result, words = self.history.result, self.words
        rest = words("result_noise", n=result.noise) if result.noise else words("result_no_noise")
        key = "result" if result.clusters else "result_all_noise"
        return words(key, n=result.clusters, noise=rest)

    def contrast(self, others: Sequence["Narrator[Algorithm]"]) -> str | None:
        """In a comparison, a caption on how this algorithm works. `others` narrate all the runs."""
        return None

    def cause(self, other: "Narrator[Algorithm]") -> str | None:
        """In a comparison, a clause on why this run's clusters are not the other's, if known.

        It is asked only where the two have the same points, weights and metric.
        """
        return None
