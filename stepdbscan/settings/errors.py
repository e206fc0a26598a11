"""How the package speaks to its user: one error type, and notices."""

import difflib
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from stepdbscan.settings.advice import Advice

USUAL_NAMES = {
    "eps": "epsilon radius distance_threshold max_distance",
    "min_samples": "min_pts min_points min_neighbours min_neighbors minimum_points",
    "k": "n_clusters num_clusters number_of_clusters clusters centers centres",
    "seed": "random_state random_seed rng",
    "metric": "distance dist distance_metric distance_function affinity",
    "weight": "sample_weight weights",
    "axis_weights": "w metric_params",
    "scale": "normalize normalise standardize standardise scaler scaling",
    "start": "init centroids",
    "columns": "cols features usecols",
    "algorithm": "method algo",
    "lang": "language locale",
    "fps": "frame_rate",
    "size": "resolution figsize",
}
"""What other programs and textbooks call our options. Spelling alone would suggest a wrong one."""


class InputError(ValueError):
    """Something the user can fix. The message names the cause and the remedy.

    It is written with flags, and `str()` gives it with Python's keywords in their place.
    """

    def __init__(self, message: str) -> None:
        self.advice = Advice.of(message)
        super().__init__(self.advice)


def notice(message: str) -> None:
    """Say something worth knowing. Unless logging is configured, it goes to standard error."""
    logging.getLogger("stepdbscan").warning(Advice.of(message))


@contextmanager
def unannounced() -> Iterator[None]:
    """Silence notices within, for work that is repeated and has given them once already."""
    logger, silencer = logging.getLogger("stepdbscan"), logging.Filter("nobody")
    logger.addFilter(silencer)
    try:
        yield
    finally:
        logger.removeFilter(silencer)


@contextmanager
def located(place: str, keys: bool = False) -> Iterator[None]:
    """Put `place`, such as a file's name, before the message of any InputError raised within.

    With `keys`, the message names options as a TOML file writes them, even in Python or a command.
    """
    try:
        yield
    except InputError as error:
        said = error.advice
        forms = [said.with_keys] * 3 if keys else [said, said.with_flags, said.with_keys]
        raise InputError(Advice.worded(*(f"{place}: {form}" for form in forms))) from None


def unknown(kind: str, given: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not one of `known`, with the likeliest meant."""
    known = list(known)
    # A longer name often ends in the right one, as `line_colour` does in `colour`.
    within = [name for name in known if name in str(given).split("_")[1:] and len(name) > 3]
    usual = _by_usual_name(str(given), known) if kind in ("option", "key") else []
    close = usual or within or difflib.get_close_matches(str(given), known, n=1)
    listed = ", ".join(known[:24]) + (", ..." if len(known) > 24 else "")
    remedy = f"Did you mean {close[0]!r}?" if close else f"Choose from: {listed}."
    return InputError(f"Unknown {kind} {given!r}. {remedy}")


def _by_usual_name(given: str, known: list[str]) -> list[str]:
    """The option that `given` names elsewhere, whatever its case, dashes and small slips."""

    def letters(name: str) -> str:
        return re.sub(r"[\W_]", "", name).casefold()

    ours = {letters(name): name for name in known}
    meanings = {
        letters(other): ours[letters(name)]
        for name, others in USUAL_NAMES.items()
        if letters(name) in ours
        for other in others.split()
    } | ours
    return [meanings[name] for name in difflib.get_close_matches(letters(given), meanings, 1, 0.85)]


def missing_extra(purpose: str, extra: str) -> InputError:
    """The error for an optional dependency that is not installed.

    It names the packages, since a user who has no clone cannot ask pip for `.[extra]`.
    """
    from importlib.metadata import requires

    needs = (line.partition(";") for line in requires("stepdbscan") or ())
    packages = " ".join(f'"{package}"' for package, _, marker in needs if extra in marker)
    return InputError(f"{purpose} needs the {extra!r} extra. Run: pip install {packages}")
