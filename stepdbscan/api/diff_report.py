"""The report of `diff`, and the table of labels that keeps the old numbers."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, cast

import numpy as np

from stepdbscan.analysis.report import Report
from stepdbscan.api.keywords import SaveOptions, lists_options
from stepdbscan.api.saveable import Drawable
from stepdbscan.data.arrays import Ints
from stepdbscan.data.pairing import Side, pair
from stepdbscan.data.stored_labels import NEXT_LABEL, numbers_in_use
from stepdbscan.export import tables
from stepdbscan.export.safely import check_target
from stepdbscan.families.dbscan.family import Dbscan
from stepdbscan.families.dbscan.reports import diff_text
from stepdbscan.families.dbscan.reports.diff import Diff, Outcome
from stepdbscan.film.setup import Setup
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import PICTURE, READING
from stepdbscan.settings.registry import FORMATS

if TYPE_CHECKING:
    from stepdbscan.film.film import Film


class DiffReport(Diff, Report, Drawable):
    """What changed from one run to another, and why. It comes from `run.diff(other)`.

    `merged` and `split` list those clusters with their bridges, `added` and `removed` the rows, and
    `order_only` the border points that only the order moved. `labels` has the new labels under
    the old numbers. The picture shows the gravest changes close up.
    """

    def __init__(
        self, old: Setup, new: Setup, key: str | int | None, label_column: str | int | None = None
    ) -> None:
        self._setup, self.new_setup = old, new
        pairing = pair(_side("old", old), _side("new", new), key)
        before, after = _outcome(old), _outcome(new)
        self._in_use = numbers_in_use(old.source.table, before.result, label_column)
        super().__init__(before, after, pairing, list(_settings(old, new)))

    @cached_property
    def numbers(self) -> Ints:
        """For each new cluster, the old number that it keeps, or else a fresh one."""
        kept, (in_use, first_fresh) = self.change.old_numbers()[:-1], self._in_use
        fresh = kept - len(in_use) + first_fresh
        return np.where(
            kept < len(in_use), np.append(in_use, -1)[kept.clip(max=len(in_use))], fresh
        )

    @property
    def labels(self) -> Ints:
        """The new run's labels, under the old numbers. Noise is -1."""
        return np.append(self.numbers, -1)[self.after.result.labels].astype(np.intp)

    def blocks(self) -> Iterator[str]:
        stored, own = self._in_use[0], np.arange(len(self.numbers))
        if np.array_equal(stored, np.arange(len(stored))):
            yield from diff_text.lines(self, (stored, own))
            if self.is_renumbered:
                yield "Each run has its own numbers. Save a .csv file to keep the old ones."
        else:
            yield from diff_text.lines(self, (stored, self.numbers))
            yield "Clusters have the numbers that the old table holds, or fresh ones."

    def to_dict(self) -> dict[str, Any]:
        summary = {"answer": diff_text.answer(self)}
        return summary | super().to_dict() | {"numbers": self.numbers.tolist()}

    @lists_options(SaveOptions)
    def save(self, *paths: str | Path, **options: Unpack[SaveOptions]) -> None:
        """Write the picture or the film, as `Run.save` does.

        A .csv, .tsv or .txt file gets the new table, with its `labels` and roles added.
        """
        targets = [Path(path).expanduser() for path in paths]
        pictures = pictures_among(targets)
        for target in filter(tables.is_table, targets):
            check_target(target, self._inputs())
        if pictures or not targets:
            super().save(*pictures, **options)
        for target in filter(tables.is_table, targets):
            table, codes = self.new_setup.source.table, self.after.result.codes
            tables.save_table(target, table, self.labels, codes, self._retired())

    def _retired(self) -> dict[str, int]:
        """A further column, if the labels alone would let a dead cluster's number be used again."""
        free, needed = self._in_use[1], NEXT_LABEL in self.new_setup.source.table.header
        after_labels = int(self.numbers.max(initial=-1)) + 1
        return {NEXT_LABEL: max(free, after_labels)} if needed or free > after_labels else {}

    def _inputs(self) -> Sequence[Path]:
        return [*self._setup.source.paths, *self.new_setup.source.paths]

    def _film(self, setup: Setup, moving: bool) -> "Film":
        from stepdbscan.families.dbscan.films.diff import diff_film

        return diff_film(setup, self.new_setup, self, (self._in_use[0], self.numbers), moving)


def pictures_among(paths: Sequence[str | Path]) -> list[Path]:
    """The outputs that are no tables. One that is no picture either is refused."""
    pictures = [Path(path) for path in paths if not tables.is_table(Path(path))]
    for path in (path for path in pictures if path.suffix.lower() not in FORMATS):
        raise InputError(
            f"Cannot tell the format of {path.name!r}. End the name in one of: "
            f"{' '.join([*tables.TABLES, *FORMATS])}. The findings themselves are in --json."
        )
    return pictures


def diff_of(
    old: Setup,
    new: Setup,
    changes: Mapping[str, Any],
    key: str | int | None,
    label_column: str | int | None,
) -> DiffReport:
    """The report, with `changes` made to the new run.

    A suggested eps would change with the rows and hide their effect, so the old one is kept.
    """
    new = new.varied(changes) if changes else new
    kinds = old.options.algorithm, new.options.algorithm
    alike = all(old.options[name] == new.options[name] for name in ("metric", "p", "scale"))
    if alike and new.options.eps is None and all(issubclass(kind, Dbscan) for kind in kinds):
        new = new.varied({"eps": old.algorithm.eps})
    report = DiffReport(old, new, key, label_column)
    old.announce()
    with old.notices.only_new():
        new.announce()
    return report


def _side(title: str, setup: Setup) -> Side:
    return Side(title, setup.source.table, setup.points, setup.options.metric != "precomputed")


def _outcome(setup: Setup) -> Outcome:
    algorithm = setup.algorithm
    is_ours = isinstance(algorithm, Dbscan) and algorithm.built_in
    return Outcome(setup.history.result, cast(Dbscan, algorithm).solution if is_ours else None)


def _settings(old: Setup, new: Setup) -> Iterator[str]:
    """Each setting that bears on the labels and differs, as "eps from 0.3 to 0.4"."""
    specs = old.options.specs | new.options.specs
    for name in (name for name, spec in specs.items() if spec.group != PICTURE):
        if name not in (*READING, "names", "truth"):
            before, after = _setting(old, name), _setting(new, name)
            if before != after:
                yield f"{name} from {before} to {after}"


def _setting(setup: Setup, name: str) -> str:
    algorithm = setup.algorithm
    value = algorithm.settings[name] if name in setup.options.specs else None
    if name == "eps":
        return (
            "none" if algorithm.eps is None else f"{algorithm.eps:.10g} {setup.space.unit}".strip()
        )
    if name == "columns" and setup.options.metric != "precomputed":
        value = tuple(sorted(setup.points.axes)) or value
    if name == "weight" and isinstance(value, tuple):
        return "one for each row"
    if isinstance(value, tuple):
        return ", ".join(map(str, value[:6])) + ", ..." * (len(value) > 6)
    return (
        "none" if value is None else str(getattr(value, "name", getattr(value, "__name__", value)))
    )
