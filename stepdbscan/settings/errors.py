"""How the package speaks to its user: one error type, and notices."""

import difflib
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from stepdbscan.settings.advice import Advice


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
    """For work that is done again, whose notices have been given."""
    logger, deaf = logging.getLogger("stepdbscan"), logging.Filter("nobody")
    logger.addFilter(deaf)
    try:
        yield
    finally:
        logger.removeFilter(deaf)


@contextmanager
def located(place: str, keys: bool = False) -> Iterator[None]:
    """An error within says where it was found.

    If it is about a file's `keys`, it names those, wherever it is shown.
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
    within = [name for name in known if name in str(given).split("_")[1:] and len(name) > 3]
    close = within or difflib.get_close_matches(str(given), known, n=1)
    listed = ", ".join(known[:24]) + (", ..." if len(known) > 24 else "")
    remedy = f"Did you mean {close[0]!r}?" if close else f"Choose from: {listed}."
    return InputError(f"Unknown {kind} {given!r}. {remedy}")


def missing_extra(purpose: str, extra: str) -> InputError:
    """It names the packages, since a user who has no clone cannot ask pip for `.[extra]`."""
    from importlib.metadata import requires

    needs = (line.partition(";") for line in requires("stepdbscan") or ())
    packages = " ".join(f'"{package}"' for package, _, marker in needs if extra in marker)
    return InputError(f"{purpose} needs the {extra!r} extra. Run: pip install {packages}")
