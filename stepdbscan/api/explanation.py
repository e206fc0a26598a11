"""What `run.explain` returns."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

from stepdbscan.api.saveable import ShownAsPicture
from stepdbscan.families.dbscan.explainers import EXPLAINERS
from stepdbscan.film.setup import Setup
from stepdbscan.settings.options import one_of
from stepdbscan.settings.registry import resolve

if TYPE_CHECKING:
    from stepdbscan.film.film import Film

Topic = Literal[
    "roles", "reachability", "k-distance", "min-samples", "scaling", "metrics", "dimensions"
]


def topic_of(given: object) -> str:
    """The explainer's name as the table spells it. An unknown name is refused."""
    return str(one_of("topic", EXPLAINERS)(str(given).replace("_", "-")))


class Explanation(ShownAsPicture):
    """The film of one of DBSCAN's ideas on a run's data, whichever algorithm the run has.

    It prints as its captions.
    """

    def __init__(self, setup: Setup, topic: str) -> None:
        self._topic, self._setup = topic_of(topic), setup.varied({"algorithm": None})

    def _varied(self, options: Mapping[str, Any]) -> Setup:
        return self._setup.varied({**options, "algorithm": None})

    def _announce(self) -> None:
        """With no eps given there are no labels of the user's choosing to give a caveat on."""
        if self._setup.options.eps:
            self._setup.announce()
        if self._setup.options.focus:
            # Only making the film tells which of the points it has no use for.
            self._film(self._setup.restyled({"cue": None}), moving=True)

    def _film(self, setup: Setup, moving: bool) -> "Film":
        film: Film = resolve(EXPLAINERS, self._topic)(setup).film()
        return film

    def __repr__(self) -> str:
        return "\n".join(frame.caption for frame in self._with({})._made(moving=False).steps)
