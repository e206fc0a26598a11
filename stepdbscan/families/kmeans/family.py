"""The k-means family: its starting centres, its state, and how it is shown."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from stepdbscan.analysis.report import counted
from stepdbscan.data.arrays import Floats
from stepdbscan.engine.state import State
from stepdbscan.families.kmeans import events as ev
from stepdbscan.families.kmeans.lloyd import PSEUDOCODE, kmeans
from stepdbscan.families.kmeans.options import OPTIONS
from stepdbscan.film.family import Family
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import Options
from stepdbscan.space.neighbours import Space
from stepdbscan.story.wording import Words

Trail = tuple[tuple[float, ...], ...]


@dataclass(eq=False)
class MeansState(State):
    """The labels after some events, and the path that each centre has taken."""

    trails: dict[int, Trail] = field(default_factory=dict, repr=False)
    """Every position that each centre has had."""

    def apply(self, event: ev.Event) -> None:
        if isinstance(event, ev.CentrePlaced | ev.CentreMoved):
            self.trails[event.cluster] = (*self.trails.get(event.cluster, ()), event.position)
        elif not isinstance(event, ev.RoundStarted):
            super().apply(event)


class KMeans(Family):
    """The algorithm `kmeans`. It chooses the starting centres and runs `lloyd.kmeans`."""

    name, title, pseudocode = "kmeans", "k-means", PSEUDOCODE
    options = OPTIONS
    narrator = "stepdbscan.families.kmeans.narration:MeansNarrator"
    illustrator = "stepdbscan.families.kmeans.centres:MeansIllustrator"
    uses = ("weight",)

    def __init__(self, space: Space, settings: Options) -> None:
        super().__init__(space, settings)
        if settings.metric != "euclidean":
            raise InputError("kmeans averages points, so it is Euclidean. Leave out --metric.")
        self.centres = self._drawn_start() if settings["start"] is None else self._given_start()
        self.k = len(self.centres)

    def events(self) -> Iterator[ev.Event]:
        rows, weights = self.points.present, self.points.weights
        masses = np.ones(len(rows)) if weights is None else weights[rows]
        return kmeans(rows, self.points.coords[rows], masses, self.centres)

    def start(self) -> MeansState:
        return MeansState.initial(self.points)

    def parameters(self, words: Words) -> dict[str, str]:
        return {"k": words("k", k=self.k)}

    def _drawn_start(self) -> Floats:
        """From the seed, k different points."""
        if not (k := self.settings["k"]):
            raise InputError("kmeans needs --k, the number of centres.")
        places = np.unique(self.points.coords[self.points.present], axis=0)
        if k > len(places):
            raise InputError(
                f"The points lie in only {counted(len(places), 'place')}, "
                f"too few for {k} centres. Lower --k."
            )
        return np.asarray(np.random.default_rng(self.settings.seed).choice(places, k, False))

    def _given_start(self) -> Floats:
        points, k, given = self.points, self.settings["k"], self.settings["start"]
        start = [at if isinstance(at, tuple) else points.coords[points.find(at)] for at in given]
        has, width = f"start has {counted(len(start), 'centre')}", points.coords.shape[1]
        if k not in (None, len(start)):
            raise InputError(f"{has}, but k is {k}. Leave out --k.")
        if not 0 < len(start) <= len(points.present):
            size = counted(len(points.present), "point")
            raise InputError(f"{has} for {size}. Give at least one, and no more than points.")
        if any(len(centre) != width for centre in start):
            raise InputError(f"Each centre in start needs {counted(width, 'coordinate')}.")
        return np.array(start, dtype=np.float64)
