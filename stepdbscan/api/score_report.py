"""What `run.score` returns."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from stepdbscan.analysis.report import SHOWN, Grid, Report, counted
from stepdbscan.analysis.score import REST, written
from stepdbscan.api.saveable import Drawable
from stepdbscan.data.arrays import Ints
from stepdbscan.data.classes import NONE
from stepdbscan.film.setup import Setup, words_of
from stepdbscan.story.score import fates

if TYPE_CHECKING:
    from stepdbscan.film.film import Film


class ScoreReport(Report, Drawable):
    """The clusters against the known classes. It comes from `run.score()`.

    `table` counts the rows that each of `classes` shares with each of `clusters`, where "-1" is no
    class and -1 is noise. `adjusted_rand` is scikit-learn's `adjusted_rand_score` on the `scored`
    rows. `found`, `joined`, `split` and `lost` name the classes of which `sentence` tells.
    """

    def __init__(self, setup: Setup) -> None:
        self._setup, self._score = setup, (score := setup.score(setup.classes))
        self._rows = [*range(len(score.names)), *[NONE] * (NONE in score.codes)]
        name = [*score.names, str(NONE)].__getitem__
        self.adjusted_rand: float = score.index
        self.sentence: str = fates(
            words_of(replace(setup.options, lang="en"), {}).naming(str), score
        )
        self.scored: int = len(score.codes)
        self.unscored: int = len(setup.points) - self.scored
        self.classes: list[str] = list(map(name, self._rows))
        self.clusters: list[int] = sorted(np.unique(score.labels).tolist(), key=lambda c: c < 0)
        self.found: list[str] = list(map(name, sorted(score.found)))
        self.joined: list[list[str]] = [list(map(name, each)) for each in score.joined.values()]
        self.split: list[str] = list(map(name, sorted(score.split)))
        self.lost: list[str] = list(map(name, sorted(score.lost)))

    @property
    def table(self) -> Ints:
        """A row for each of `classes`, and a column for each of `clusters`."""
        return self._score.counts(self._rows, self.clusters)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"table": self.table.tolist()}

    def blocks(self) -> Iterator[str | Grid]:
        part, names = self._score.excerpt(2 * SHOWN, SHOWN + 6), self._score.names
        columns = {-1: "noise", REST: f"{part.more_clusters:,} more"}
        rows = {NONE: "no class", REST: f"{part.more_classes:,} more"}
        yield Grid(
            ["class \\ cluster", *(columns.get(c, str(c)) for c in part.columns)],
            [
                [rows.get(row) or names[row], *(f"{count:,}" for count in counts)]
                for row, counts in zip(part.rows, part.counts.tolist(), strict=True)
            ],
        )
        yield self._summary()

    def _summary(self) -> str:
        left = f", leaving out {self.unscored:,} that lack a class or a coordinate" * bool(
            self.unscored
        )
        index, rows = written([self._score])[0], counted(self.scored, "row")
        return f"The adjusted Rand index is {index}, on {rows}{left}. {self.sentence}"

    def _with_keywords(self) -> list[str | Grid]:
        """It names no option, and a class's name must stay as it is."""
        return list(self.blocks())

    def _film(self, setup: Setup, moving: bool) -> "Film":
        from stepdbscan.film.score import Ending

        return Ending([setup]).film()
