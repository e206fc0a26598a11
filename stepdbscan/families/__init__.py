"""One folder for each family of algorithms. Each is imported when it is first asked for."""

import pkgutil
import re
from typing import TYPE_CHECKING, Any

from stepdbscan.families.agglomerative.options import OPTIONS as AGGLOMERATIVE_OPTIONS
from stepdbscan.families.dbscan.options import OPTIONS as DBSCAN_OPTIONS
from stepdbscan.families.dbscan.options import WATCHED_OPTIONS
from stepdbscan.families.hdbscan.options import OPTIONS as HDBSCAN_OPTIONS
from stepdbscan.families.kmeans.options import OPTIONS as KMEANS_OPTIONS
from stepdbscan.families.optics.options import OPTIONS as OPTICS_OPTIONS
from stepdbscan.settings.options import CLUSTERING, Options, Spec, one_of

if TYPE_CHECKING:
    from stepdbscan.film.family import Family

ALGORITHMS = {
    "classic": "dbscan.algorithms.classic:Classic",
    "cores-first": "dbscan.algorithms.cores_first:CoresFirst",
    "graph": "dbscan.algorithms.graph:Graph",
    "kmeans": "kmeans.family:KMeans",
    "optics": "optics.family:Optics",
    "agglomerative": "agglomerative.family:Agglomerative",
    "hdbscan": "hdbscan.family:Hdbscan",
}


def names_a_file(choice: object) -> bool:
    return isinstance(choice, str) and bool(re.search(r"\.(py|ipynb)(:|$)", choice))


def find(choice: Any) -> "type[Family]":
    """The family that `algorithm=` means: a built-in one by name, or a user's own.

    That is a family, a generator of events or any other DBSCAN, as an object or as FILE[:NAME].
    """
    if names_a_file(choice) or callable(choice):
        return _users_family(choice)
    name = one_of("algorithm", ALGORITHMS)(choice)
    family: type[Family] = pkgutil.resolve_name(f"{__name__}.{ALGORITHMS[name]}")
    return family


def _users_family(choice: Any) -> "type[Family]":
    from stepdbscan.families.dbscan.own import family as own
    from stepdbscan.families.dbscan.own import program, recognising
    from stepdbscan.families.dbscan.watched import family as watched
    from stepdbscan.film.family import Family

    is_ours = isinstance(choice, str) and recognising.is_written_for_us(choice)
    if is_ours:
        choice = program.load_function(choice)
    if isinstance(choice, type) and issubclass(choice, Family):
        return choice
    if is_ours or recognising.yields_events(choice):
        return own.family_of(choice)
    return watched.family_of(choice)


OPTIONS = {
    "algorithm": Spec(
        CLUSTERING, "NAME", find, f"{', '.join(ALGORITHMS)}, or your own FILE[:NAME]", "classic"
    ),
    **WATCHED_OPTIONS,
    **DBSCAN_OPTIONS,
    **KMEANS_OPTIONS,
    **OPTICS_OPTIONS,
    **AGGLOMERATIVE_OPTIONS,
    **HDBSCAN_OPTIONS,
}


def default_options() -> Options:
    return Options(find(OPTIONS["algorithm"].default), OPTIONS)


def all_wording() -> dict[str, str]:
    """Every key that a scene may replace."""
    from stepdbscan.film.family import wording_of

    return {key: text for name in ALGORITHMS for key, text in wording_of(find(name)).items()}
