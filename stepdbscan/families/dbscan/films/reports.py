"""The film of the `borders` report, and the pictures of `why`."""

from itertools import pairwise

from stepdbscan.analysis.agreement import match_labels
from stepdbscan.families.dbscan.facts.solution import Solution
from stepdbscan.families.dbscan.films.race import RaceStory
from stepdbscan.families.dbscan.reports.borders import Borders
from stepdbscan.families.dbscan.reports.why import Relation, Why
from stepdbscan.film.film import Film
from stepdbscan.film.report import result_film
from stepdbscan.film.runs import side_by_side
from stepdbscan.film.setup import Setup
from stepdbscan.story.balls import ball_of
from stepdbscan.story.frames import Ball

_CAPTION_KEYS = {
    "directly density-reachable": "why_direct",
    "density-reachable": "why_reachable",
    "density-connected": "why_connected",
    "none": "why_none",
}


def race_film(setup: Setup, report: Borders, solution: Solution) -> Film:
    """The run beside the opposite order, or if that changes no label, beside an order that does."""
    rival = setup.varied({"order": "rows" if setup.options.order == "reverse" else "reverse"})
    labels = match_labels(rival.history.result.labels, solution.labels, solution.structure.core)
    flips = [each.flip_order for each in report.contested if each.flip_order]
    if flips and (labels == solution.labels).all():
        rival = setup.varied({"order": flips[0]})
    return side_by_side([setup, rival], RaceStory)


def why_film(setup: Setup, report: Why, solution: Solution) -> Film:
    """The point's ball, with the chain that reaches it or else the nearest core that fails to."""
    near_miss = () if report.chain or report.nearest_core is None else (report.nearest_core,)
    name = setup.words.point(setup.points, report.point)
    facts = {"point": name, "count": report.count, "n": report.count, "cluster": report.label}
    caption = setup.words(f"why_{report.role}", **facts)
    ball = ball_of(solution.space, report.point)
    return result_film(setup, caption, ball, near_miss, pairwise(report.chain))


def relation_film(setup: Setup, report: Relation) -> Film:
    """The two points, with arrows along the chain that relates them."""
    ends = (report.b, report.a) if report.chain[:1] == [report.b] else (report.a, report.b)
    a, b = (setup.words.point(setup.points, point) for point in ends)
    caption = setup.words(_CAPTION_KEYS[report.relation], a=a, b=b)
    arrows = list(pairwise(report.chain))
    if report.relation == "density-connected":
        # The chain's second point is the core that reaches both ends, so its first arrow turns.
        arrows[0] = arrows[0][::-1]
    return result_film(setup, caption, Ball(ends[0]), ends[1:], arrows)
