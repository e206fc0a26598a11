"""A program's reply to one input, and whether DBSCAN allows it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stepdbscan import families
from stepdbscan.api.dbscan import dbscan_to_check
from stepdbscan.data.label_files import NOISE_WORDS
from stepdbscan.data.labels import Labelling
from stepdbscan.data.matching import canonical
from stepdbscan.data.source import in_memory
from stepdbscan.families.dbscan.reports.bugs import Suspect
from stepdbscan.families.dbscan.reports.check import readings_in_turn
from stepdbscan.families.dbscan.reports.legal import illegal
from stepdbscan.families.dbscan.reports.rounding import is_rounding
from stepdbscan.film.setup import Setup
from stepdbscan.programs.program import Reply
from stepdbscan.programs.trivial import Case

USUAL_NOISE = frozenset({"-1", "none", "nan", "", *NOISE_WORDS})
NAMES = "ABCDEFGHJKLMPQRSTUVWXYZ"


def setup_of(case: Case) -> Setup:
    names = list(NAMES[: len(case.points)]) if len(case.points) <= len(NAMES) else None
    given = {"eps": case.eps, "min_samples": case.min_samples, "names": names}
    return Setup(in_memory(case.points), families.default_options().update(given))


def labelling_of(labels: Sequence[str], noise: str | None) -> Labelling:
    """`noise` is the program's own label for it. The usual ones are read as noise too."""
    keys = [canonical(label).casefold() for label in labels]
    noises = USUAL_NOISE | {canonical(noise or "").casefold()}
    names = [key for key in dict.fromkeys(keys) if key not in noises]
    numbers = [names.index(key) if key in names else -1 for key in keys]
    spelled = dict(zip(keys, map(canonical, labels), strict=True))
    return Labelling(np.array(numbers), [spelled[key] for key in names], "position")


@dataclass
class Trial:
    """`Marking` makes one for each call, and `diagnosis` looks for the bugs that explain them."""

    case: Case
    reply: Reply
    noise: str | None

    @cached_property
    def _suspects(self) -> list[Suspect]:
        solution = dbscan_to_check(setup_of(self.case)).solution
        labelling = labelling_of(self.reply.labels or (), self.noise)
        return [Suspect(each, solution) for each in readings_in_turn(labelling)]

    @cached_property
    def failure(self) -> str | None:
        """The reply's fault, or `labels` if they are not legal, or None."""
        if self.reply.labels is not None:
            theirs, solution = self._suspects[0].theirs, self._suspects[0].solution
            if illegal(theirs, solution.structure).any() and not is_rounding(theirs, solution):
                return "labels"
        return self.reply.fault

    @property
    def clusters(self) -> int:
        """How many a right answer has."""
        return int(self._suspects[0].solution.labels.max()) + 1

    def has(self, bugs: Sequence[str]) -> bool:
        """Whether DBSCAN with these bugs gives the same labels."""
        return any(suspect.has(bugs) for suspect in self._suspects)

    def suits(self, case: Case) -> bool:
        """Whether the labels would be legal for another input."""
        return Trial(case, self.reply, self.noise).failure != "labels"
