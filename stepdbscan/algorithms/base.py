"""What an algorithm is given, and what it must provide."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from stepdbscan.arrays import Ints
from stepdbscan.events import Event
from stepdbscan.options import Options
from stepdbscan.space.neighbours import Space
from stepdbscan.space.structure import Structure


class Job:
    """A space and the options that steer an algorithm through it."""

    def __init__(self, space: Space, options: Options, border: str) -> None:
        self.space, self.options, self.border = space, options, border
        self.order = self._visiting_order()

    @cached_property
    def structure(self) -> Structure:
        return Structure(self.space, self.options.min_samples)

    def _visiting_order(self) -> Ints:
        points, order = self.space.points, self.options.order
        if order == "rows":
            return points.present
        if order == "reverse":
            return points.present[::-1]
        if order == "random":
            return np.random.default_rng(self.options.seed).permutation(points.present)
        first = np.array(list(dict.fromkeys(map(points.find, order))))
        return np.concatenate([first, points.present[~np.isin(points.present, first)]])


@dataclass(frozen=True)
class Algorithm:
    title: str
    run: Callable[[Job], Iterator[Event]]
    pseudocode: Mapping[str, str]
    """Each line under the name that events give it. At most 11 lines of 34 characters."""
    phases: tuple[str, ...] = ()
    """The lines at which a new part of the algorithm begins."""
    lines_shown: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Lines that only apply under some border rules, with those rules."""
    border: str = "first"
    density_based: bool = True
    queues: bool = True
    decides_on_visit: bool = False
    """Whether a point without a role is one that was never visited."""

    def lines(self, border: str) -> list[str]:
        return [line for line in self.pseudocode if border in self.lines_shown.get(line, (border,))]
