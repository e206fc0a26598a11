"""The single frames that illustrate `borders` and `why`."""

from stepdbscan.analysis.borders import Borders
from stepdbscan.analysis.why import Relation, Why
from stepdbscan.story.narrator import point_name
from stepdbscan.story.shots import Frame, Moment
from stepdbscan.story.together import MOST_RINGED
from stepdbscan.tracing import Trace
from stepdbscan.wording import Words

_RELATIONS = {
    "directly density-reachable": "why_direct",
    "density-reachable": "why_reachable",
    "density-connected": "why_connected",
    "none": "why_none",
}


def border_map(trace: Trace, words: Words, borders: Borders) -> Frame:
    points = tuple(each.point for each in borders.contested)
    moment = Moment(
        len(trace.events), marked=points if len(points) <= MOST_RINGED else (), final=True
    )
    return Frame((moment,), words("map" if points else "map_none", n=len(points)))


def point_explained(trace: Trace, words: Words, why: Why) -> Frame:
    near_miss = () if why.chain or why.nearest_core is None else (why.nearest_core,)
    moment = Moment(
        len(trace.events), why.point, marked=near_miss, chain=tuple(why.chain), final=True
    )
    name = point_name(trace, words, why.point)
    return Frame(
        (moment,), words(f"why_{why.role}", point=name, count=why.count, cluster=why.label)
    )


def relation_explained(trace: Trace, words: Words, relation: Relation) -> Frame:
    ends = (
        (relation.b, relation.a) if relation.chain[:1] == [relation.b] else (relation.a, relation.b)
    )
    a, b = (point_name(trace, words, point) for point in ends)
    moment = Moment(
        len(trace.events), ends[0], marked=ends[1:], chain=tuple(relation.chain), final=True
    )
    return Frame((moment,), words(_RELATIONS[relation.relation], a=a, b=b))
