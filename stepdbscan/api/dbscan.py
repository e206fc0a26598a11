"""The DBSCAN behind a run, for the reports that no other algorithm has."""

from typing import cast

from stepdbscan.families.dbscan.family import Dbscan
from stepdbscan.film.setup import Setup
from stepdbscan.settings.errors import InputError

NO_ALGORITHM = "Leave out --algorithm."
"""The usual remedy when a report is asked of an algorithm that has none."""


def dbscan_to_check(setup: Setup) -> Dbscan:
    """The run's algorithm, if `check` can judge against it. A user's own generator will do."""
    require_checkable(setup)
    return cast(Dbscan, setup.algorithm)


def require_checkable(setup: Setup) -> None:
    """Refuse any other algorithm by its class, before it is set to work on the points."""
    if not issubclass(family := setup.options.algorithm, Dbscan):
        raise InputError(
            f"check judges DBSCAN's labels, and not those of {family.name}. If DBSCAN made them, "
            f"use --algorithm classic with its --eps, and drop any options of {family.name}."
        )


def dbscan_to_explain(setup: Setup, remedy: str = NO_ALGORITHM) -> Dbscan:
    """The run's algorithm, if it is a built-in DBSCAN. A user's own may break DBSCAN's rules."""
    if not isinstance(algorithm := setup.algorithm, Dbscan):
        raise InputError(f"{algorithm.name} has no cores or borders to report on. {remedy}")
    if not algorithm.built_in:
        raise InputError(
            "This explains the built-in DBSCAN. Leave out --algorithm, or use check on your own."
        )
    return algorithm
