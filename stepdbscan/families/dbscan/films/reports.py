"""`borders` and `why`, with their pictures."""

from itertools import pairwise
from typing import TYPE_CHECKING

from stepdbscan.analysis.agreement import match_labels
from stepdbscan.families.dbscan.family import Dbscan
from stepdbscan.families.dbscan.films.race import RaceStory
from stepdbscan.families.dbscan.reports.borders import Borders
from stepdbscan.families.dbscan.reports.why import Relation, Why
from stepdbscan.film.report import DrawnReport, result_film
from stepdbscan.film.setup import Setup
from stepdbscan.story.balls import ball_of
from stepdbscan.story.comparison import MOST_RINGED
from stepdbscan.story.frames import Ball

if TYPE_CHECKING:
    from stepdbscan.film.film import Film

_RELATIONS = {
    "directly density-reachable": "why_direct",
    "density-reachable": "why_reachable",
    "density-connected": "why_connected",
    "none": "why_none",
}


class DrawnBorders(Borders, DrawnReport):
    """A still is the map of contested points; a film is a race between two orders."""

    def __init__(self, form: Dbscan) -> None:
        super().__init__(form.solution, form.claims)

    def film(self, setup: Setup, moving: bool) -> "Film":
        from stepdbscan.film.runs import side_by_side

        if moving:
            return side_by_side([setup, self._rival(setup)], RaceStory)
        points = tuple(each.point for each in self.contested)
        key = "map_unclaimed" if self._solution.border == "none" else "map"
        caption = setup.words(key if points else "map_none", n=len(points))
        return result_film(setup, caption, None, points if len(points) <= MOST_RINGED else ())

    def _rival(self, setup: Setup) -> Setup:
        """The opposite order if it changes a label; if not, an order that does."""
        rival = setup.varied({"order": "rows" if setup.options.order == "reverse" else "reverse"})
        ours = self._solution.labels
        labels = match_labels(rival.history.result.labels, ours, self._solution.structure.core)
        flips = [each.flip_order for each in self.contested if each.flip_order]
        return setup.varied({"order": flips[0]}) if flips and (labels == ours).all() else rival


class DrawnWhy(Why, DrawnReport):
    def __init__(self, form: Dbscan, point: int) -> None:
        super().__init__(form.solution, point, form.decides_on_visit)

    def film(self, setup: Setup, moving: bool) -> "Film":
        near_miss = () if self.chain or self.nearest_core is None else (self.nearest_core,)
        name = setup.words.point(setup.points, self.point)
        facts = {"point": name, "count": self.count, "n": self.count, "cluster": self.label}
        caption = setup.words(f"why_{self.role}", **facts)
        ball = ball_of(self._solution.space, self.point)
        return result_film(setup, caption, ball, near_miss, pairwise(self.chain))


class DrawnRelation(Relation, DrawnReport):
    def __init__(self, form: Dbscan, a: int, b: int) -> None:
        super().__init__(form.solution, a, b)

    def film(self, setup: Setup, moving: bool) -> "Film":
        ends = (self.b, self.a) if self.chain[:1] == [self.b] else (self.a, self.b)
        a, b = (setup.words.point(setup.points, point) for point in ends)
        caption = setup.words(_RELATIONS[self.relation], a=a, b=b)
        ball = Ball(ends[0])
        arrows = list(pairwise(self.chain))
        if self.relation == "density-connected":
            # Both ends are reached from the core that the chain has second.
            arrows[0] = arrows[0][::-1]
        return result_film(setup, caption, ball, ends[1:], arrows)
