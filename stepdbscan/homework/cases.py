"""The inputs that a program is graded on: one for each trap, and then seeded random ones."""

from collections.abc import Iterator

import numpy as np

from stepdbscan.programs.trivial import Case

RANDOM_GRIDS, RANDOM_CLOUDS = 48, 12


def _clump(count: int, x: int) -> list[tuple[int, int]]:
    """Up to 20 points, all within 5 of each other."""
    return [(x + number % 4, number // 4) for number in range(count)]


def _square(x: int, y: int) -> list[tuple[int, int]]:
    return [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]


PLAIN = Case.of([*_square(0, 0), *_square(9, 0), (5, 9), (14, 9)], 2.5, 2)
_LINE = [(x, 0) for x in range(7)]
_CONTEST = [(0, 0), (0, 2), (1, 1), (2, 1), (3, 1), (4, 0), (4, 2)]
TRAPS = {
    "exactly enough neighbours": Case.of(_square(0, 0), 1.5, 4),
    "one too few": Case.of(_square(0, 0)[:3], 1.5, 4),
    "a distance of exactly eps": Case.of([(0, 0), (3, 4), (6, 8)], 5, 3),
    "a distance just past eps": Case.of([(0, 0), (2, 1), (4, 2)], 2, 2),
    "a distance between eps and its root": Case.of([(0, 0), (2, 0), (4, 0)], 2.5, 2),
    "a chain, from one end": Case.of(_LINE, 1.5, 3),
    "a chain, from the middle": Case.of([*_LINE[3:], *_LINE[:3]], 1.5, 3),
    "noise before its core": Case.of([(2, 2), *_square(0, 0)], 1.5, 4),
    "noise behind a border point": Case.of([*_square(0, 0), (2, 2), (3, 3)], 1.5, 4),
    "a contested point": Case.of(_CONTEST, 1.5, 4),
    "a contested point first": Case.of([*_CONTEST[3:], *_CONTEST[:3]], 1.5, 4),
    "a lone core": Case.of([(1, 1), (0, 0), (2, 0), (1, 2)], 1.5, 4),
    "points in one place": Case.of([(1, 1), (1, 1), (1, 1), (5, 5), (5, 5)], 1.5, 3),
    "negative coordinates": Case.of([*_square(-2, -2), (2, 2), (-2, 2)], 1.5, 3),
    "all noise": Case.of([(0, 0), (4, 0), (0, 4)], 1.5, 2),
    "every point a core": Case.of([(0, 0), (1, 0), (5, 0)], 1.5, 1),
    "one point": Case.of([(0, 0)], 1.5, 2),
    "a distance a hair past eps": Case.of([*_square(0, 0), (2.50002, 0)], 1.5, 3),
    "a distance a hair within eps": Case.of([*_square(0, 0), (2.49996, 0)], 1.49998, 3),
    "many clusters": Case.of([(5 * x, y) for x in range(21) for y in (0, 1)], 1.5, 2),
    "a large min_samples": Case.of([*_clump(8, 0), *_clump(7, 40)], 5.5, 8),
    "a very large min_samples": Case.of([*_clump(20, 0), *_clump(19, 40)], 5.5, 20),
}
THREE_COLUMNS = (
    Case.of([(x, y, z) for z in (0, 30) for x, y in _clump(6, 0)], 4.5, 3),
    Case.of([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 2), (0, 1, 9)], 1.5, 3),
)
"""They come last, and are left out for a program that was written for the plane."""


def cases(seed: int) -> Iterator[Case]:
    """On a grid, eps is whole or far from any distance, so that rounding decides nothing."""
    yield PLAIN
    yield from TRAPS.values()
    random = np.random.RandomState(seed)
    for number in range(RANDOM_GRIDS):
        count, eps = 8 + number % 28, (1.5, 2, 2.5, 3)[number % 4]
        side = round(eps * count**0.5 * random.uniform(0.8, 1.2)) + 1
        cells = np.divmod(random.permutation(side**2)[:count], side)
        yield Case.of(np.transpose(cells), eps, int(random.randint(2, 6)))
    for number in range(RANDOM_CLOUDS):
        points = random.uniform(-1, 1, (18 + 2 * number, 2))
        yield Case.of(points, round(random.uniform(0.3, 0.45), 2), int(random.randint(3, 6)))
    yield from THREE_COLUMNS
