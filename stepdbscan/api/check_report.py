"""The report of `check`. It stands apart so that other reports do not load its search for bugs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from stepdbscan.api.dbscan import dbscan_to_check
from stepdbscan.api.saveable import Drawable
from stepdbscan.data.labels import Labelling
from stepdbscan.families.dbscan.films.verdict import check_film, english_witness
from stepdbscan.families.dbscan.reports.check import Check
from stepdbscan.film.setup import Setup

if TYPE_CHECKING:
    from stepdbscan.film.film import Film


class CheckReport(Check, Drawable):
    """Whether another program's labels are right. It comes from `run.check(labels)`.

    `verdict` is "same", "legal" or "wrong", `points` lists the rows that differ or offend, and
    `cause` names the likely bug. If the labels are wrong, the picture is a close-up of the proof.
    """

    def __init__(self, setup: Setup, readings: Sequence[Labelling]) -> None:
        self._setup = setup
        super().__init__(dbscan_to_check(setup).solution, readings)

    @property
    def witness(self) -> str | None:
        """One sentence that proves the labels wrong, or None if they are not."""
        return self._witness and english_witness(self._witness, self._solution, self._labelling)

    def _film(self, setup: Setup, moving: bool) -> "Film":
        return check_film(setup, self, self._witness, self._solution, self._labelling)
