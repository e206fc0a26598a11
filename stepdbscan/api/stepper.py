"""The notebook's widget with the types of the public interface, which its own layer cannot name."""

from typing import TYPE_CHECKING, Unpack, cast

from stepdbscan.api.keywords import RunOptions, lists_options
from stepdbscan.notebook import stepper

if TYPE_CHECKING:
    from stepdbscan.api.run import Run


class Stepper(stepper.Stepper):
    """A live player for Jupyter, from `run.stepper()` or `sketch()`.

    Step 0 is the bare data, and the last step is the result. Code can drive it with `next`,
    `back`, `until` and `step`, and read what it shows from `event`, `state` and `run`.
    """

    @property
    def run(self) -> "Run":
        """The run on show, after any control or edit."""
        return cast("Run", super().run)

    @lists_options(RunOptions)
    def rerun(self, **options: Unpack[RunOptions]) -> None:  # type: ignore[override]
        """Change some options in place, and keep the others.

        The stepper goes back to step 0, unless it shows the result or only `step` changes.
        """
        super().rerun(**options)
