"""The notebook's widget with the types of the public interface, which its own layer cannot name."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, Unpack, cast, overload

from stepdbscan.api.keywords import RunOptions, lists_options
from stepdbscan.engine.events import Event
from stepdbscan.notebook import stepper

if TYPE_CHECKING:
    from stepdbscan.api.run import Run

Kind = TypeVar("Kind", bound=Event)


class Stepper(stepper.Stepper):
    """A live player for Jupyter, from `run.stepper()` or `sketch()`.

    Step 0 is the bare data, and the last step is the result. Code can drive it with `next`,
    `back`, `until` and `step`, and read what it shows from `event`, `state` and `run`.
    """

    @property
    def run(self) -> "Run":
        """The run on show, after any control or edit."""
        return cast("Run", super().run)

    @overload
    def until(self, breakpoint: type[Kind]) -> Kind | None: ...
    @overload
    def until(self, breakpoint: int | str | Callable[[Event], object]) -> Event | None: ...
    def until(self, breakpoint: Any) -> Event | None:
        """Go to the next event of a type, about a point, or that a function accepts.

        If there is none, go to the end and return None.
        """
        return super().until(breakpoint)

    @lists_options(RunOptions)
    def rerun(self, **options: Unpack[RunOptions]) -> None:  # type: ignore[override]
        """Change some options in place, and keep the others.

        The stepper goes back to step 0, unless it shows the result or only `step` changes.
        """
        super().rerun(**options)
