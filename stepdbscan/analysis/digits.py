"""Numbers that are printed beside a comparison, with enough digits not to contradict it."""

from collections.abc import Callable

from stepdbscan.space.neighbours import TIE, Neighbourhoods


def telling(value: float, test: Callable[[float], bool], digits: int, style: str = "g") -> str:
    """In the fewest digits, from `digits` up, for which `test` says what it says of the value."""
    shown = (f"{value:.{count}{style}}" for count in range(digits, digits + 18))
    return next((text for text in shown if test(float(text)) == test(value)), repr(value))


def distance_text(distance: float, space: Neighbourhoods, digits: int = 3, style: str = "g") -> str:
    """It stays on its own side of eps."""
    return telling(distance, lambda shown: shown <= space.reach, digits, style)


def weight_text(weight: float, min_samples: int) -> str:
    """It stays on its own side of min_samples."""
    return telling(weight, lambda shown: shown >= min_samples * (1 - TIE), 6)


def full_text(value: float) -> str:
    """With every digit that the tie rule heeds, so that typing it gives the same clusters."""
    return telling(value, lambda shown: abs(shown - value) <= abs(value) * TIE / 2, 6)
