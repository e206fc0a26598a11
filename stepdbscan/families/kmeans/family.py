"""k-means, set to work: its start, its state, and how it is shown."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from stepdbscan.data.arrays import Floats
from stepdbscan.engine.state import State
from stepdbscan.families.kmeans import events as ev
from stepdbscan.families.kmeans.lloyd import PSEUDOCODE, kmeans
from stepdbscan.families.kmeans.options import OPTIONS
from stepdbscan.film.family import Family
from stepdbscan.settings.errors import InputError
from stepdbscan.story.wording import Words

Trail = tuple[tuple[float, ...], ...]


@dataclass(eq=False)
class MeansState(State):
    trails: dict[int, Trail] = field(default_factory=dict, repr=False)
    """Every position that each centre has had."""

    def apply(self, event: ev.Event) -> None:
        if isinstance(event, ev.CentrePlaced | ev.CentreMoved):
            self.trails[event.cluster] = (*self.trails.get(event.cluster, ()), event.position)
        elif not isinstance(event, ev.RoundStarted):
            super().apply(event)


class KMeans(Family):
    name, title, pseudocode = "kmeans", "k-means", PSEUDOCODE
    options = OPTIONS
    narrator = "stepdbscan.families.kmeans.narration:MeansNarrator"
    illustrator = "stepdbscan.families.kmeans.centres:MeansIllustrator"

    @property
    def k(self) -> int:
        return int(self.settings["k"] or len(self.settings["start"] or ()))

    def events(self) -> Iterator[ev.Event]:
        rows, weights = self.points.present, self.points.weights
        coords = self.points.coords[rows]
        centres = self._starting_centres(coords)
        return kmeans(
            rows, coords, np.ones(len(rows)) if weights is None else weights[rows], centres
        )

    def start(self) -> MeansState:
        return MeansState.initial(self.points)

    def parameters(self, words: Words) -> dict[str, str]:
        return {"k": words("k", k=self.k)}

    def _starting_centres(self, coords: Floats) -> Floats:
        """The given start or, from the seed, k different points."""
        points, k, given = self.points, self.settings["k"], self.settings["start"]
        if self.settings.metric != "euclidean":
            raise InputError("kmeans averages points, so it is Euclidean. Leave out --metric.")
        if given is None:
            places = np.unique(coords, axis=0)
            if not k or k > len(places):
                raise InputError(
                    f"kmeans needs --k, the number of centres: 1 to {len(places)} here."
                )
            return np.asarray(np.random.default_rng(self.settings.seed).choice(places, k, False))
        start = [at if isinstance(at, tuple) else points.coords[points.find(at)] for at in given]
        if k not in (None, len(start)) or len(start) > len(coords):
            raise InputError(
                f"start has {len(start)} centres. Give k of them, and no more than points."
            )
        if any(len(centre) != coords.shape[1] for centre in start):
            raise InputError(f"Each centre in start needs {coords.shape[1]} coordinates.")
        return np.array(start, dtype=np.float64)
