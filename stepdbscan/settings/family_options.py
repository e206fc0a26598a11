"""Short ways for a family to declare an option. `stepdbscan.extend` publishes them."""

from collections.abc import Sequence

from stepdbscan.settings import values
from stepdbscan.settings.options import CLUSTERING, Spec, one_of


def number_option(default: float | None, help: str) -> Spec:
    """A number above 0, which may be typed as a root, such as sqrt(2)."""
    return _spec("NUMBER", values.radius, help, default)


def whole_option(default: int | None, help: str, least: int = 1) -> Spec:
    """A whole number, from `least` up."""
    return _spec("N", values.whole(least), help, default)


def choice_option(choices: Sequence[str], help: str) -> Spec:
    """One of some lower-case words. The first is the default."""
    if isinstance(choices, str) or not choices or any(it != str(it).lower() for it in choices):
        raise TypeError(
            f"choice_option takes a list of lower-case words, the default first, not {choices!r}."
        )
    return Spec(CLUSTERING, "|".join(choices), one_of("choice", choices), help, choices[0])


def _spec(metavar: str, parse: values.Parser, help: str, default: float | None) -> Spec:
    """A default that users could not type is refused as the option is declared."""
    try:
        if default is not None:
            parse(default)
    except ValueError as wanted:
        raise ValueError(
            f"The option's default must be None or {wanted}, not {default!r}."
        ) from None
    return Spec(CLUSTERING, metavar, parse, help, default)
