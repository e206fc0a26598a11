"""Printing a number with enough digits that the words around it stay true.

"0.3 is beyond eps = 0.3" is nonsense, even if the distance is really 0.3004. So each function here
starts from a short form and adds digits until the number, as printed, still passes a test.
"""

from collections.abc import Callable

from stepdbscan.space.neighbours import TIE, Neighbourhoods

EXACT = 17
"""This many significant digits tell any two floats apart."""


def shortest(value: float, fits: Callable[[float], bool], digits: int = 3, style: str = "g") -> str:
    """`value` in the fewest digits, from `digits` up, at which the printed number `fits`.

    The digits are significant ones if `style` is "g", and decimal places if it is "f".
    """
    forms = (_written(value, count, style) for count in range(digits, digits + EXACT + 1))
    return next((text for text in forms if fits(float(text))), repr(float(value)))


def _written(value: float, digits: int, style: str) -> str:
    text = f"{value:.{digits}{style}}"
    # Written again with room for six digits, 1.23e+03 becomes 1230.
    return f"{float(text):.{max(digits, 6)}g}" if style == "g" else text


def on_its_side(value: float, limit: float, digits: int = 3, style: str = "g") -> str:
    """`value`, printed so that it is at most `limit` only if it really is."""
    return shortest(value, lambda shown: (shown <= limit) == (value <= limit), digits, style)


def distance_text(distance: float, space: Neighbourhoods, digits: int = 3, style: str = "g") -> str:
    """A distance, printed so that it stays on its own side of eps."""
    return on_its_side(distance, space.reach, digits, style)


def weight_text(weight: float, min_samples: int) -> str:
    """A ball's weight, printed so that it stays on its own side of min_samples."""
    least = min_samples * (1 - TIE)
    return shortest(weight, lambda shown: (shown >= least) == (weight >= least), 6)


def percent(chance: float, places: int = 1) -> str:
    """A percentage that is never rounded to 0 or 100 unless it is exactly that."""
    return (
        shortest(100 * chance, lambda shown: (0 < shown < 100) == (0 < chance < 1), places, "f")
        + "%"
    )


def full_text(value: float) -> str:
    """An eps, with every digit that the tie rule heeds, so typing it gives the same clusters."""
    return shortest(value, lambda shown: abs(shown - value) <= abs(value) * TIE / 2, 6)


def told_apart(a: float, b: float) -> tuple[str, str]:
    """Two different numbers, rounded alike, but not so far that they look equal."""
    digits = next((n for n in range(3, EXACT) if f"{a:.{n}g}" != f"{b:.{n}g}"), EXACT)
    return _written(a, digits, "g"), _written(b, digits, "g")
