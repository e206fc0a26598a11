"""Numbers for captions, with as many digits as it takes for the words around them to stay true."""

from collections.abc import Callable

EXACT = 17


def shortest(value: float, fits: Callable[[float], bool], digits: int = 3) -> str:
    """`value` to the fewest significant digits, from `digits` up, at which it still `fits`."""
    while digits < EXACT and not fits(float(f"{value:.{digits}g}")):
        digits += 1
    return f"{float(f'{value:.{digits}g}'):.{max(digits, 6)}g}"


def told_apart(a: float, b: float) -> tuple[str, str]:
    """Two different numbers, rounded alike, but not so far that they look equal."""
    digits = next((n for n in range(3, EXACT) if f"{a:.{n}g}" != f"{b:.{n}g}"), EXACT)
    return shortest(a, lambda _: True, digits), shortest(b, lambda _: True, digits)
