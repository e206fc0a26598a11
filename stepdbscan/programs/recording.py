"""What was seen of one run of a program. It is plain data, so another process can send it."""

from typing import NamedTuple

NOISE, UNLABELLED = -1, -2


class LabelChange(NamedTuple):
    """One line of the program gave one point another label."""

    row: int
    cluster: int
    """NOISE, UNLABELLED, or a place in the recording's `names`."""
    file: str
    line: int


class Recording(NamedTuple):
    """The history of a program's labels, and how the call ended."""

    changes: list[LabelChange]
    """In the order in which they happened. It is empty if no history was found."""
    names: list[str]
    """What the program itself calls each cluster. A group in a list is called by its place."""
    result: list[int] | None
    """The labels that it returned, numbered like the changes. None if it returned none."""
    variable: str | None
    """Where the labels were watched, as the program writes it: `labels` or `self.clusters`."""
    fault: str | None = None
    """As in a `Reply`. After an exception or a hang, `changes` holds what was seen until then."""
    detail: str = ""
    loop: tuple[str, int] | None = None
    """After a hang, the file and first line of the loop that it was stopped in, if known."""
