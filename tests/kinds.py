"""Seeded tables of the kinds that users bring, each with the options that suit it.

`KINDS[name](seed)` gives a data frame and its options. The column `truth` has the known groups,
with -1 for none, and is never among the `columns`.
"""

import numpy as np
import pandas as pd

KM_PER_DEGREE = 111.2


def clumps(rng, centres, spreads, sizes):
    """Gaussian groups, as coordinates and the group of each row."""
    parts = [rng.normal(c, s, (n, len(c))) for c, s, n in zip(centres, spreads, sizes, strict=True)]
    return np.vstack(parts), np.concatenate([np.full(n, k) for k, n in enumerate(sizes)])


def table(rng, points, truth, axes, **options):
    frame = pd.DataFrame(points, columns=axes).assign(truth=truth)
    frame = frame.iloc[rng.permutation(len(frame))].reset_index(drop=True)
    return frame, {"columns": list(axes), **options}


def outlier(seed):
    """Columns on unlike scales, long names, and one row far from the rest."""
    rng = np.random.default_rng(seed)
    centres = [(300, 2), (310, 8.2), (620, 5), (930, 8), (950, 1.8)]
    points, truth = clumps(rng, centres, [(60, 0.8)] * 3 + [(110, 0.8)] * 2, [25, 25, 70, 40, 35])
    points[0], truth[0] = (2600, 5), -1
    frame, options = table(rng, points, truth, ["floor area", "score"], scale="standard", eps=0.3)
    frame["name"] = [f"Harbour View, north wing, unit {row}" for row in frame.index]
    return frame, options | {"names": "name"}


def _on_a_map(rng, spots, each, strays, reach, **options):
    centres = rng.normal(0, reach, (spots, 2))
    centres[-1] = 7 * reach, -3 * reach
    points, truth = clumps(rng, centres, rng.uniform(0.04, 0.14, spots), [each] * spots)
    points = np.vstack([points, rng.normal(0, 1.3 * reach, (strays, 2))])
    degrees = (48.85, 2.35) + points / KM_PER_DEGREE / (1, np.cos(np.radians(48.85)))
    truth = np.r_[truth, np.full(strays, -1)]
    return table(rng, degrees.round(5), truth, ["lat", "lon"], metric="haversine", **options)


def stops(seed):
    """A few tight clusters far apart, on a map."""
    return _on_a_map(np.random.default_rng(seed), 5, 45, 50, 2, eps=0.1)


def crowd(seed):
    """Many clusters among thousands of noise points."""
    return _on_a_map(np.random.default_rng(seed), 30, 150, 3000, 2, eps=0.05, min_samples=8)


def piles(seed):
    """Whole-number answers, so that many rows lie on one another."""
    rng = np.random.default_rng(seed)
    points, truth = clumps(rng, [(1, 6), (7, 7), (6, 1)], [0.75] * 3, [110, 90, 50])
    return table(rng, points.round().clip(0, 9), truth, ["q1", "q2"], eps=1.1, min_samples=10)


def times(seed):
    """One column, of seconds since 1970."""
    rng = np.random.default_rng(seed)
    starts = 1.7e9 + 9000 * rng.permutation(9)[:5, None]
    points, truth = clumps(rng, starts, [180] * 5, [28] * 5)
    return table(rng, points.round(), truth, ["timestamp"], eps=140)


def measurements(seed):
    """Several columns, in which two of three groups nearly touch."""
    rng = np.random.default_rng(seed)
    centres = np.outer([0, 9, 13.5], np.ones(6)) / 6**0.5
    points, truth = clumps(rng, centres, [0.6, 0.8, 0.8], [50] * 3)
    return table(rng, points.round(2), truth, [f"m{n}" for n in range(6)], eps=1.6)


def embeddings(seed):
    """Hundreds of columns, compared by their directions."""
    rng = np.random.default_rng(seed)
    points, truth = clumps(rng, rng.normal(size=(6, 200)), [0.65] * 6, [50] * 6)
    return table(rng, points, truth, [f"d{n}" for n in range(200)], metric="cosine", eps=0.4)


KINDS = {
    kind.__name__: kind for kind in (outlier, stops, crowd, piles, times, measurements, embeddings)
}
