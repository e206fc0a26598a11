"""See DBSCAN happen.

>>> import stepdbscan as sd
>>> sd.trace([[0, 0], [1, 0], [0, 1], [9, 9]], eps=1.5, min_samples=3).labels.tolist()
[0, 0, 0, -1]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from stepdbscan.errors import InputError
from stepdbscan.events import (
    BorderAssigned,
    BorderContested,
    CentreMoved,
    CentrePlaced,
    ClusterClosed,
    ClusterOpened,
    CoreJoined,
    CoreMarked,
    CoresLinked,
    Event,
    NeighboursCounted,
    NoiseAssigned,
    NoiseReclaimed,
    PointAssigned,
    PointEnqueued,
    PointVisited,
    RoundStarted,
)

if TYPE_CHECKING:
    from stepdbscan.api import Run, dbscan, load, trace

__all__ = [
    "BorderAssigned",
    "BorderContested",
    "CentreMoved",
    "CentrePlaced",
    "ClusterClosed",
    "ClusterOpened",
    "CoreJoined",
    "CoreMarked",
    "CoresLinked",
    "Event",
    "InputError",
    "NeighboursCounted",
    "NoiseAssigned",
    "NoiseReclaimed",
    "PointAssigned",
    "PointEnqueued",
    "PointVisited",
    "RoundStarted",
    "Run",
    "dbscan",
    "load",
    "trace",
]


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that `stepdbscan --help` starts without numpy."""
    if name in __all__:
        return getattr(import_module("stepdbscan.api"), name)
    raise AttributeError(f"module 'stepdbscan' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
