"""What a player can stop at besides the steps: an event within one, or a question before one."""

from collections.abc import Callable
from dataclasses import dataclass

from stepdbscan.story.frames import Frame


@dataclass(frozen=True)
class Question:
    """Its frame's caption asks it. The student picks one of `choices` or some of `candidates`."""

    event: int
    """The event that gives the answer away."""
    frame: Frame
    answer: tuple[int, ...]
    """A position among the choices, or points."""
    reason: str
    choices: tuple[str, ...] = ()
    candidates: tuple[int, ...] = ()


@dataclass(frozen=True)
class Aside:
    """A stop that a story offers to the players: a landmark to jump to, or a quiz question."""

    kind: str
    """A kind of landmark, or `question`."""
    step: int
    k: int
    """How far the first run has come by then, which places it among the beats of a film."""
    frame: Callable[[], Frame] | None = None
    """None if the step's own frame shows it."""
    question: Question | None = None
