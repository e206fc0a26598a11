"""The order in which DBSCAN's events can come, as one table.

It refuses what cannot be drawn, not what is mistaken: a program may steal a border point or call a
core noise, and is then shown doing so.
"""

from typing import NamedTuple

from stepdbscan.engine.state import NO_CLUSTER, ROLES, State
from stepdbscan.families.dbscan import events as ev

NONE, NEW, OPEN, CLOSED = "no cluster", "not yet opened", "open", "closed"


class Needs(NamedTuple):
    point: tuple[str, ...] = ROLES[:-1]
    """The roles that its point may have beforehand."""
    cluster: tuple[str, ...] = ()
    """How its cluster may stand beforehand."""


GRAMMAR: dict[type, Needs] = {
    ev.PointVisited: Needs(),
    ev.NeighboursCounted: Needs(),
    ev.NoiseAssigned: Needs(),
    ev.ClusterOpened: Needs(cluster=(NEW,)),
    ev.CoreMarked: Needs(cluster=(OPEN, NONE)),
    ev.CoreJoined: Needs(("core",), (OPEN,)),
    ev.CoresLinked: Needs(("core",)),
    ev.PointEnqueued: Needs(cluster=(OPEN,)),
    ev.BorderAssigned: Needs(cluster=(OPEN, CLOSED)),
    ev.NoiseReclaimed: Needs(("noise",), (OPEN, CLOSED)),
    ev.BorderContested: Needs(("border", "core"), (OPEN, CLOSED)),
    ev.ClusterClosed: Needs(cluster=(OPEN,)),
}


class Grammar:
    """Follows a run, and says why an event cannot come next."""

    def __init__(self, state: State) -> None:
        self._state, self._clusters = state, {NO_CLUSTER: NONE}

    def fault(self, event: ev.Event) -> str | None:
        """None if it can, and it is then taken to have happened."""
        needs, point = GRAMMAR[type(event)], getattr(event, "point", None)
        if point is not None and (role := ROLES[self._state.codes[point]]) not in needs.point:
            return f"point {point} is {role}, and must be {' or '.join(needs.point)}"
        cluster = getattr(event, "cluster", NO_CLUSTER)
        if needs.cluster and (standing := self._clusters.get(cluster, NEW)) not in needs.cluster:
            remedy = "; yield ClusterOpened first" if standing == NEW else ""
            return f"cluster {cluster} is {standing}, and must be {needs.cluster[0]}{remedy}"
        if isinstance(event, ev.BorderContested) and event.owner not in self._clusters:
            return f"its owner, cluster {event.owner}, is {NEW}"
        if isinstance(event, ev.ClusterOpened | ev.ClusterClosed):
            self._clusters[cluster] = OPEN if isinstance(event, ev.ClusterOpened) else CLOSED
        self._state.apply(event)
        return None
