"""The k-distance curve and its knee, by brute force from the docstring of facts/tune.py."""

import math

import numpy as np

from claims.truth import TIE


def k_distances(truth, needed=None):
    """For each point, the least radius at which its ball holds enough; infinite if none does."""
    enough = (needed or truth.min_samples) * (1 - TIE)
    # Points in one direction have a cosine distance of 0, but for rounding.
    rows = np.where(truth.distances < 1e-14, 0, truth.distances)
    radii = (row[(row <= row[:, None] * (1 + TIE)) @ truth.weights >= enough] for row in rows)
    return np.array([each.min(initial=np.inf) for each in radii])


def _with_sags(upper):
    return upper, np.linspace(upper[0], upper[-1], len(upper)) - upper


def _upper_half(radii):
    curve, size = np.sort(radii), len(radii)
    high = math.ceil(0.998 * size)
    last_few = range(size - min(max(size // 50, 5), size // 20), high)
    cut = next((at for at in last_few if curve[at] > 3 * curve[at - 1] > 0), high)
    halves = [_with_sags(curve[size // 2 : end]) for end in (cut, high)]
    without, with_them = (upper[sags.argmax()] for upper, sags in halves)
    return halves[0 if with_them > 3 * without > 0 else 1]


def knee_of(radii):
    """The heights that lie farthest under the chord. There are several where they tie."""
    upper, sags = _upper_half(radii)
    return upper[sags >= sags.max() - TIE * upper[-1]]


def has_knee(radii):
    upper, sags = _upper_half(radii)
    return bool(sags.max() > 0.02 * upper[-1] and knee_of(radii).min() > 0)


def is_at_the_knee(eps, radii, low, high):
    """Whether eps is between those multiples of it."""
    return any(low * knee < eps <= high * knee * (1 + TIE) for knee in knee_of(radii))


def rounds_up(said, value):
    return value * (1 - TIE) <= said <= value * 1.0101
