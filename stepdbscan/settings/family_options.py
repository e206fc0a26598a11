"""Short ways for a family to declare an option. `stepdbscan.extend` publishes them."""

from collections.abc import Sequence

from stepdbscan.settings import values
from stepdbscan.settings.options import CLUSTERING, Spec, one_of


def number_option(default: float | None, help: str) -> Spec:
    """A number above 0, which may be typed as a root, such as sqrt(2)."""
    return Spec(CLUSTERING, "NUMBER", values.radius, help, default)


def whole_option(default: int | None, help: str, least: int = 1) -> Spec:
    """A whole number."""
    return Spec(CLUSTERING, "N", values.whole(least), help, default)


def choice_option(choices: Sequence[str], help: str) -> Spec:
    """One of some lower-case words. The first is the default."""
    return Spec(CLUSTERING, "|".join(choices), one_of("choice", choices), help, choices[0])
