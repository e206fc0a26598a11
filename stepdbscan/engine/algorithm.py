"""What an algorithm must provide to give labels. `film.family` adds what it needs to be seen."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import ClassVar

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.events import Event
from stepdbscan.engine.state import Result, State
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import Options, Spec
from stepdbscan.space.neighbours import Neighbourhoods, Space


class Algorithm(ABC):
    """The class is an algorithm, and an instance is that algorithm set to work on some points.

    `History` calls it for events and results. Its constructor refuses bad settings, and leaves
    the work for later.
    """

    name: ClassVar[str]
    """As it is typed after --algorithm."""
    title: ClassVar[str]
    """As it is shown in a heading."""
    pseudocode: Mapping[str, str]
    """Each line, under the name that events give it. 11 rows of 34 characters fit."""
    options: ClassVar[Mapping[str, Spec]] = {}
    """Its own options. Each becomes a keyword, a flag and a control of the stepper."""
    uses: ClassVar[tuple[str, ...]] = ("order",)
    """Which of `eps`, `min_samples`, `weight` and `order` bear on it."""
    radius_varies: ClassVar[bool] = False
    """Whether each point's ball has a radius of its own, so that `balls` only sets a scale."""

    def __init__(self, space: Space, settings: Options) -> None:
        if space.points.weights is not None and "weight" not in self.uses:
            raise InputError(f"{self.name} takes no weights. Leave out --weight.")
        self.space, self.points, self.settings = space, space.points, settings
        self.eps = settings.eps if "eps" in self.uses else None
        """The eps in effect, or None if it has none."""
        self.balls: Neighbourhoods | None = None
        """The neighbourhoods that pictures draw round the points, if it has any."""

    @abstractmethod
    def events(self) -> Iterator[Event]:
        """The generator. Each call gives the same events."""

    def start(self) -> State:
        """The state before the first event."""
        return State.initial(self.points)

    def shortcut(self) -> Result | None:
        """The result, if there is a faster way to it than through the events."""
        return None

    @cached_property
    def order(self) -> Ints:
        """The rows, in the order in which to visit them."""
        points, order = self.points, self.settings.order
        if order == "rows":
            return points.present
        if order == "reverse":
            return points.present[::-1]
        if order == "random":
            return np.random.default_rng(self.settings.seed).permutation(points.present)
        first = np.array(list(dict.fromkeys(map(points.find, order))))
        return np.concatenate([first, points.present[~np.isin(points.present, first)]])


def ball_eps(algorithm: Algorithm) -> float | None:
    """Its eps, if that is the radius of every point's ball and not, say, the height of a cut."""
    return algorithm.eps if algorithm.balls and not algorithm.radius_varies else None
