"""See DBSCAN happen.

>>> import stepdbscan as sd
>>> sd.trace([[0, 0], [1, 0], [0, 1], [9, 9]], eps=1.5, min_samples=3).labels.tolist()
[0, 0, 0, -1]
"""

from importlib import import_module
from typing import TYPE_CHECKING

from stepdbscan.engine.events import (
    ClusterClosed,
    CoreMeasured,
    Event,
    NoiseAssigned,
    PointAssigned,
    PointVisited,
)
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
from stepdbscan.settings.errors import InputError

if TYPE_CHECKING:
    from stepdbscan.api.check_report import CheckReport
    from stepdbscan.api.comparison import Comparison
    from stepdbscan.api.diff_report import DiffReport

    # It needs the sklearn extra, so `import *` must not ask for it.
    from stepdbscan.api.estimator.model import DBSCAN as DBSCAN
    from stepdbscan.api.explanation import Explanation
    from stepdbscan.api.functions import dbscan, load, sketch, trace
    from stepdbscan.api.keywords import PictureOptions, RunOptions
    from stepdbscan.api.lesson import Lesson
    from stepdbscan.api.reports import (
        BordersReport,
        RelationReport,
        ShufflesReport,
        TuningReport,
        WhyReport,
    )
    from stepdbscan.api.run import Run
    from stepdbscan.api.score_report import ScoreReport

    # It needs the notebook extra, so `import *` must not ask for it.
    from stepdbscan.api.stepper import Stepper as Stepper
    from stepdbscan.engine.state import State
    from stepdbscan.families.agglomerative.events import GroupsJoined, TreeCut
    from stepdbscan.families.hdbscan.events import (
        BranchBorn,
        BranchWeighed,
        EdgeAdded,
        EdgesCut,
        PointFell,
    )
    from stepdbscan.families.kmeans.events import CentreMoved, CentrePlaced, RoundStarted
    from stepdbscan.families.optics.events import PlotFinished, PointOrdered, QueueReordered
    from stepdbscan.homework.exercise import Exercise, exercise
    from stepdbscan.homework.grade import GradeReport, grade
    from stepdbscan.notebook.display import Player

__all__ = [
    "BorderAssigned",
    "BorderContested",
    "BordersReport",
    "BranchBorn",
    "BranchWeighed",
    "CentreMoved",
    "CentrePlaced",
    "CheckReport",
    "ClusterClosed",
    "ClusterOpened",
    "Comparison",
    "CoreJoined",
    "CoreMarked",
    "CoreMeasured",
    "CoresLinked",
    "DiffReport",
    "EdgeAdded",
    "EdgesCut",
    "Event",
    "Exercise",
    "Explanation",
    "GradeReport",
    "GroupsJoined",
    "InputError",
    "Lesson",
    "NeighboursCounted",
    "NoiseAssigned",
    "NoiseReclaimed",
    "PictureOptions",
    "Player",
    "PlotFinished",
    "PointAssigned",
    "PointEnqueued",
    "PointFell",
    "PointOrdered",
    "PointVisited",
    "QueueReordered",
    "RelationReport",
    "RoundStarted",
    "Run",
    "RunOptions",
    "ScoreReport",
    "ShufflesReport",
    "State",
    "TreeCut",
    "TuningReport",
    "WhyReport",
    "dbscan",
    "exercise",
    "grade",
    "load",
    "sketch",
    "trace",
]

_LOADED_ON_USE = {
    "api.comparison": ("Comparison",),
    "api.estimator.model": ("DBSCAN",),
    "api.explanation": ("Explanation",),
    "api.functions": ("dbscan", "load", "sketch", "trace"),
    "api.keywords": ("PictureOptions", "RunOptions"),
    "api.lesson": ("Lesson",),
    "api.check_report": ("CheckReport",),
    "api.diff_report": ("DiffReport",),
    "api.reports": (
        "BordersReport",
        "RelationReport",
        "ShufflesReport",
        "TuningReport",
        "WhyReport",
    ),
    "api.run": ("Run",),
    "api.score_report": ("ScoreReport",),
    "api.stepper": ("Stepper",),
    "engine.state": ("State",),
    "families.agglomerative.events": ("GroupsJoined", "TreeCut"),
    "families.hdbscan.events": (
        "BranchBorn",
        "BranchWeighed",
        "EdgeAdded",
        "EdgesCut",
        "PointFell",
    ),
    "families.kmeans.events": ("CentreMoved", "CentrePlaced", "RoundStarted"),
    "families.optics.events": ("PlotFinished", "PointOrdered", "QueueReordered"),
    "homework.exercise": ("Exercise", "exercise"),
    "homework.grade": ("GradeReport", "grade"),
    "notebook.display": ("Player",),
}
"""The names that need numpy, or that few runs use. `stepdbscan --help` should not wait for them."""

# A type checker that saw this function would accept any name, misspelt or not.
if not TYPE_CHECKING:

    def __getattr__(name):
        for module, names in _LOADED_ON_USE.items():
            if name in names:
                # Once it is kept here, a loop that names it does not come through this function.
                globals()[name] = getattr(import_module(f"stepdbscan.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'stepdbscan' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
