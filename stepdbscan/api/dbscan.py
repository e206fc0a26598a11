"""The DBSCAN behind a run, for the reports that no other algorithm has."""

from stepdbscan.families.dbscan.family import Dbscan
from stepdbscan.film.setup import Setup
from stepdbscan.settings.errors import InputError


def dbscan_to_check(setup: Setup) -> Dbscan:
    require_checkable(setup)
    assert isinstance(setup.algorithm, Dbscan)
    return setup.algorithm


def require_checkable(setup: Setup) -> None:
    if not issubclass(family := setup.options.algorithm, Dbscan):
        raise InputError(
            f"check judges DBSCAN's labels, and not those of {family.name}. If DBSCAN made them, "
            f"use --algorithm classic with its --eps, and drop any options of {family.name}."
        )


def dbscan_to_explain(setup: Setup, remedy: str = "Leave out --algorithm.") -> Dbscan:
    from stepdbscan.families.dbscan.own.family import Own

    if isinstance(algorithm := setup.algorithm, Own):
        raise InputError(
            "This explains the built-in DBSCAN. Leave out --algorithm, or use check on your own."
        )
    if not isinstance(algorithm, Dbscan):
        raise InputError(f"{algorithm.name} has no cores or borders to report on. {remedy}")
    return algorithm
