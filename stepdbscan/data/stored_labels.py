"""The cluster numbers that a table already holds, from an earlier `labels` or `diff`.

Day after day, each run is compared with the one before. The numbers that must survive are then
those that were written into yesterday's table, and not those of clustering that table afresh.
"""

from typing import Protocol

import numpy as np

from stepdbscan.data.arrays import Bools, Ints
from stepdbscan.data.columns import find_column
from stepdbscan.data.table import Table
from stepdbscan.settings.errors import InputError, located, notice

NEXT_LABEL = "next_label"
"""The column that remembers the first free number, once a cluster with a higher one has gone."""


class Clustering(Protocol):
    """What is needed of a run's result."""

    labels: Ints

    @property
    def anchors(self) -> Bools: ...


def numbers_in_use(table: Table, run: Clustering, column: str | int | None) -> tuple[Ints, int]:
    """The number in use for each of the run's clusters, and the first that is free."""
    own = np.arange(run.labels.max() + 1)
    if column is not None:
        with located("The old table"):
            return _stored(table, find_column(table.header, column), run)
    for prefix in "dbscan_", "":
        if {f"{prefix}label", f"{prefix}role"} <= {*table.header}:
            try:
                return _stored(table, table.header.index(f"{prefix}label"), run)
            except InputError as error:
                notice(f"The old table's labels are not kept. {error.advice.with_flags}")
                break
    return own, len(own)


def _stored(table: Table, column: int, run: Clustering) -> tuple[Ints, int]:
    if column not in table.numeric:
        raise InputError(f"{table.title(column)} holds text. Give a column of cluster numbers.")
    stored, cores = table.numbers(column), np.flatnonzero(run.anchors)
    numbers = np.full(run.labels.max() + 1, -1.0)
    numbers[run.labels[cores]] = stored[cores]
    unlike = (stored[cores] != numbers[run.labels[cores]].round()) | (stored[cores] < 0)
    used = numbers[numbers >= 0]
    if unlike.any() or len(np.unique(used)) < len(used):
        raise InputError(
            f"{table.title(column)} does not hold one number for each cluster of the old run. "
            "Give the settings that made it."
        )
    free = np.nan_to_num(stored).max() + 1
    if NEXT_LABEL in table.header:
        free = max(free, np.nan_to_num(table.numbers(table.header.index(NEXT_LABEL))).max())
    return numbers.astype(np.intp), int(free)
