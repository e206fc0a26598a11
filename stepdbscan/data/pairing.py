"""Which rows of a new table are rows of an old one, when some have come and some have gone.

A key that the user names settles it. Otherwise the names, an ID column or a pandas index are tried,
then the coordinates, and last the position. Row numbers look just like IDs, but are given out
afresh when rows are removed, so they count only if they pair as many equal rows as coordinates do.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stepdbscan.data.arrays import Bools, Floats, Ints
from stepdbscan.data.columns import ID, find_column
from stepdbscan.data.keys import Keys
from stepdbscan.data.places import LAST_DIGITS, rows_at
from stepdbscan.data.points import Points
from stepdbscan.data.table import Table
from stepdbscan.settings.errors import InputError, located

LIKENESS = 0.3
"""The least rank correlation of two tables' distances at which their positions are believed."""


@dataclass(frozen=True, eq=False)
class Side:
    """One of the two tables, with the points that were read from it."""

    title: str
    """Either "old" or "new"."""
    table: Table
    points: Points
    has_places: bool
    """False for a matrix of distances, whose rows change whenever any point does."""
    keys: Keys | None = None

    def key(self, row: int) -> int | str:
        """How users know a row: by its key if the rows were paired by keys, or else by number."""
        return self.keys[row] if self.keys else row

    def name(self, row: int) -> str:
        if self.keys:
            return str(self.keys[row])
        return self.points.name(row) if self.points.names else f"#{row}"

    def with_keys(self, keys: Keys) -> "Side":
        return Side(self.title, self.table, self.points, self.has_places, keys)


@dataclass(frozen=True, eq=False)
class Pairing:
    """The rows that two tables share. A row that is skipped in a table counts as absent from it."""

    old: Side
    new: Side
    found: Ints
    """For each new row, the old row that it was paired with, or -1."""
    by: str
    """What they were paired by, in the words of the report."""

    @cached_property
    def old_rows(self) -> Ints:
        """For each new row its old row, or -1 if it was added or is skipped."""
        usable = np.append(_present(self.old.points), False)[self.found] & _present(self.new.points)
        return np.where(usable, self.found, -1)

    @cached_property
    def new_rows(self) -> Ints:
        """For each old row its new row, or -1 if it was removed or is skipped."""
        rows = np.full(len(self.old.points) + 1, -1)
        rows[self.old_rows] = np.arange(len(self.old_rows))
        return rows[:-1]

    @cached_property
    def added(self) -> Ints:
        return np.flatnonzero((self.old_rows < 0) & _present(self.new.points))

    @cached_property
    def removed(self) -> Ints:
        return np.flatnonzero((self.new_rows < 0) & _present(self.old.points))

    @cached_property
    def old_places(self) -> Floats | None:
        """The old rows' coordinates, if the new table has the same columns."""
        return _places(self.old, self.new)

    @cached_property
    def edited(self) -> Ints:
        """The new rows whose coordinates or weight differ from those of their old rows."""
        old, new, rows = self.old.points, self.new.points, self.old_rows
        differs = np.zeros(len(rows), dtype=np.bool_)
        if (places := self.old_places) is not None:
            was = places.take(rows, axis=0)
            differs |= (np.abs(was - new.given) > LAST_DIGITS * np.abs(was)).any(axis=1)
            was, now = was[differs], new.given[differs]
            # To store a number in single precision is no edit.
            with np.errstate(over="ignore"):
                rounded = (was.astype(np.float32) == now) | (now.astype(np.float32) == was)
            differs[differs] = ~(rounded & (was % 1 != 0) | (was == now)).all(axis=1)
        if old.weights is not None and new.weights is not None:
            differs |= old.weights[rows] != new.weights
        return np.flatnonzero(differs & (rows >= 0))

    @property
    def unchanged(self) -> int:
        return int(np.count_nonzero(self.old_rows >= 0)) - len(self.edited)

    @property
    def is_reordered(self) -> bool:
        return bool((np.diff(self.old_rows[self.old_rows >= 0]) < 0).any())


def pair(old: Side, new: Side, key: str | int | None) -> Pairing:
    """Pair the rows of two tables, by the column `key` if there is one."""
    if key is not None:
        pairing = _by_keys(old.with_keys(_named(old, key)), new.with_keys(_named(new, key)))
        if pairing.found.max() < 0:
            raise InputError(
                f"The two tables share no {pairing.by}: the old one has {pairing.old.key(0)!r}, "
                f"and the new one {pairing.new.key(0)!r}. Give another --key, or leave it out."
            )
        return pairing
    if old.table is new.table:
        return Pairing(old, new, np.arange(len(new.points)), "position")
    return _guessed(old, new)


def _guessed(old: Side, new: Side) -> Pairing:
    numbered = []
    for ours, theirs in _shared_keys(old, new):
        if not (ours.fault(old.table) or theirs.fault(new.table)):
            pairing = _by_keys(old.with_keys(ours), new.with_keys(theirs))
            if ours.counts_rows and theirs.counts_rows:
                numbered.append(pairing)
            elif pairing.found.max() >= 0:
                return pairing
    places = _places(old, new)
    if places is not None and (rows := rows_at(places, new.points.given)).max() >= 0:
        by_place = Pairing(old, new, rows, "coordinates")
        shared = np.count_nonzero(by_place.old_rows >= 0)
        return next((each for each in numbered if each.unchanged >= shared), by_place)
    if len(old.points) != len(new.points) or not _in_one_order(old, new):
        raise InputError(
            "The two tables share no IDs, names or coordinates, and do not hold the same rows in "
            "the same order. Say what tells the rows apart, with --key or --names."
        )
    return Pairing(old, new, np.arange(len(new.points)), "position")


def _in_one_order(old: Side, new: Side) -> bool:
    """Whether rows that are near in one table tend to be near in the other."""
    size = len(old.points)
    if size < 10 or old.points.graph is not None or new.points.graph is not None:
        return True
    a, b = np.random.default_rng(0).integers(size, size=(2, 2000))
    a, b = a[a != b], b[a != b]

    def distances(side: Side) -> Floats:
        rows = side.points.coords
        return np.asarray(
            np.linalg.norm(rows[a] - rows[b], axis=1) if side.has_places else rows[a, b]
        )

    ranks = [np.argsort(np.argsort(distances(side), kind="stable")) for side in (old, new)]
    return bool(np.asarray(np.corrcoef(np.array(ranks)))[0, 1] > LIKENESS)


def _by_keys(old: Side, new: Side) -> Pairing:
    assert old.keys and new.keys
    return Pairing(old, new, old.keys.rows_of(new.keys), new.keys.title)


def _named(side: Side, key: str | int) -> Keys:
    with located(f"The {side.title} table"):
        keys = Keys.of(side.table, find_column(side.table.header, key))
        if fault := keys.fault(side.table):
            raise InputError(f"{fault}. Give each row its own, or choose another --key.")
        if side.has_places and keys.title in side.points.axes and len(side.points.axes) > 1:
            raise InputError(f"{keys.title} was clustered on. Give --columns without it.")
    return keys


def _shared_keys(old: Side, new: Side) -> Iterator[tuple[Keys, Keys]]:
    """The columns that may be keys in both tables, the likeliest first."""
    theirs = {title.casefold(): column for column, title in enumerate(new.table.header)}
    shared = [
        (column, theirs[title.casefold()])
        for column, title in enumerate(old.table.header)
        if title and title.casefold() in theirs and title not in old.points.axes
    ]
    for a, b in shared:
        if ID.fullmatch(old.table.header[a]):
            yield Keys.of(old.table, a), Keys.of(new.table, b)
    if old.points.names and new.points.names:
        yield Keys("name", list(old.points.names)), Keys("name", list(new.points.names))
    for a, b in shared:
        sample = old.table.first_cells(a)
        is_text = a not in old.table.numeric and len(set(sample)) == len(sample)
        if is_text or old.table.header[a].casefold() in ("key", "code"):
            yield Keys.of(old.table, a), Keys.of(new.table, b)
    if old.table.index is not None and new.table.index is not None:
        yield Keys.of_index(old.table.index), Keys.of_index(new.table.index)


def _present(points: Points) -> Bools:
    present = np.zeros(len(points), dtype=np.bool_)
    present[points.present] = True
    return present


def _places(old: Side, new: Side) -> Floats | None:
    """The old coordinates, in the order of the new columns. None if those are other columns."""
    ours, theirs = old.points, new.points
    if not (old.has_places and new.has_places) or ours.given.shape[1] != theirs.given.shape[1]:
        return None
    if ours.axes != theirs.axes and sorted(ours.axes) == sorted(theirs.axes):
        return ours.given[:, [ours.axes.index(axis) for axis in theirs.axes]]
    return None if old.table is new.table and ours.axes != theirs.axes else ours.given
