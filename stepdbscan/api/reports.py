"""The reports that a run returns.

Each class inherits its fields and its text from the class that works the findings out, and
`save`, `figure`, `frames` and `player` from `Drawable`. All that it adds is which film to draw.
"""

from typing import TYPE_CHECKING

from stepdbscan.analysis.shuffles import Shuffles
from stepdbscan.api.dbscan import NO_ALGORITHM, dbscan_to_explain
from stepdbscan.api.saveable import Drawable
from stepdbscan.families.dbscan.facts.tune import Tuning
from stepdbscan.families.dbscan.reports.borders import Borders
from stepdbscan.families.dbscan.reports.why import Relation, Why
from stepdbscan.film.setup import Setup
from stepdbscan.film.shuffles import shuffled_labels, shuffles_film

if TYPE_CHECKING:
    from stepdbscan.film.film import Film


class BordersReport(Borders, Drawable):
    """What depends on DBSCAN's visiting order, exactly. It comes from `run.borders()`.

    `contested` lists the border points that several clusters reach, `clusters` the range of each
    cluster's size, and `outcomes` counts the clusterings that some order gives. A still is the
    map of the contested points, and a film is a race between two orders.
    """

    def __init__(self, setup: Setup, remedy: str = NO_ALGORITHM) -> None:
        self._setup, algorithm = setup, dbscan_to_explain(setup, remedy)
        super().__init__(algorithm.solution, algorithm.claims)

    def _film(self, setup: Setup, moving: bool) -> "Film":
        from stepdbscan.families.dbscan.films.contested import contested_map
        from stepdbscan.families.dbscan.films.reports import race_film

        return (race_film if moving else contested_map)(setup, self, self._solution)


class ShufflesReport(Shuffles, Drawable):
    """What changed in some random orders, for any algorithm. It comes from `run.borders(30)`.

    The clusters differed in `changed` of the `shuffles`, and `unstable` lists the rows that moved.
    The picture rings those rows.
    """

    def __init__(self, setup: Setup, count: int) -> None:
        self._setup, shuffled = setup, shuffled_labels(setup, count)
        super().__init__(setup.points, setup.history.result.labels, shuffled)

    def _film(self, setup: Setup, moving: bool) -> "Film":
        return shuffles_film(setup, self)


class WhyReport(Why, Drawable):
    """Why one point is core, border or noise. It comes from `run.why(point)`.

    It has the point's `role`, `label`, `count` and `neighbours`, and the `chain` of cores that
    leads to it from its cluster's seed. The picture shows its ball and that chain.
    """

    def __init__(self, setup: Setup, point: int | str) -> None:
        self._setup, algorithm = setup, dbscan_to_explain(setup)
        super().__init__(algorithm.solution, setup.points.find(point), algorithm.decides_on_visit)

    def _film(self, setup: Setup, moving: bool) -> "Film":
        from stepdbscan.families.dbscan.films.reports import why_film

        return why_film(setup, self, self._solution)


class RelationReport(Relation, Drawable):
    """How two points are related. It comes from `run.why(a, b)`.

    `relation` is the strongest that holds, `forward` and `backward` are the two directions, and
    `chain` is the path of points that proves it. The picture shows that chain.
    """

    def __init__(self, setup: Setup, a: int | str, b: int | str) -> None:
        self._setup, find = setup, setup.points.find
        super().__init__(dbscan_to_explain(setup).solution, find(a), find(b))

    def _film(self, setup: Setup, moving: bool) -> "Film":
        from stepdbscan.families.dbscan.films.reports import relation_film

        return relation_film(setup, self)


class TuningReport(Tuning, Drawable):
    """The suggested `eps` for some data and `min_samples`. It comes from `run.tune()`.

    `distances` is the sorted k-distance curve, and `knee` is a position in it. A still is the plot
    of that curve, and a film sweeps eps over it.
    """

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        super().__init__(setup.space, setup.options.min_samples)

    def _announce(self) -> None:
        """It tries many values of eps, so a caveat on the run's own does not apply."""

    def _film(self, setup: Setup, moving: bool) -> "Film":
        from stepdbscan.families.dbscan.films.sweep import sweep_film

        return sweep_film(setup, self)
