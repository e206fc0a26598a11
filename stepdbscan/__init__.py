"""See DBSCAN happen.

>>> import stepdbscan as sd
>>> sd.trace([[0, 0], [1, 0], [0, 1], [9, 9]], eps=1.5, min_samples=3).labels.tolist()
[0, 0, 0, -1]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from stepdbscan.engine.events import (
    ClusterClosed,
    CoreMeasured,
    Event,
    NoiseAssigned,
    PointAssigned,
    PointVisited,
)
from stepdbscan.families.agglomerative.events import GroupsJoined, TreeCut
from stepdbscan.families.dbscan.events import (
    BorderAssigned,
    BorderContested,
    ClusterOpened,
    CoreJoined,
    CoreMarked,
    CoresLinked,
    NeighboursCounted,
    NoiseReclaimed,
    PointEnqueued,
)
from stepdbscan.families.hdbscan.events import (
    BranchBorn,
    BranchWeighed,
    EdgeAdded,
    EdgesCut,
    PointFell,
)
from stepdbscan.families.kmeans.events import CentreMoved, CentrePlaced, RoundStarted
from stepdbscan.families.optics.events import PlotFinished, PointOrdered, QueueReordered
from stepdbscan.settings.errors import InputError

if TYPE_CHECKING:
    from stepdbscan.api.run import Run, dbscan, load, sketch, trace
    from stepdbscan.homework.exercise import exercise
    from stepdbscan.homework.grade import grade

__all__ = [
    "BorderAssigned",
    "BorderContested",
    "BranchBorn",
    "BranchWeighed",
    "CentreMoved",
    "CentrePlaced",
    "ClusterClosed",
    "ClusterOpened",
    "CoreJoined",
    "CoreMarked",
    "CoreMeasured",
    "CoresLinked",
    "EdgeAdded",
    "EdgesCut",
    "Event",
    "GroupsJoined",
    "InputError",
    "NeighboursCounted",
    "NoiseAssigned",
    "NoiseReclaimed",
    "PlotFinished",
    "PointAssigned",
    "PointEnqueued",
    "PointFell",
    "PointOrdered",
    "PointVisited",
    "QueueReordered",
    "RoundStarted",
    "Run",
    "TreeCut",
    "dbscan",
    "exercise",
    "grade",
    "load",
    "sketch",
    "trace",
]


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that `stepdbscan --help` starts without numpy."""
    if name in __all__:
        module = f"homework.{name}" if name in ("exercise", "grade") else "api.run"
        return getattr(import_module(f"stepdbscan.{module}"), name)
    raise AttributeError(f"module 'stepdbscan' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
