"""`diff`, with its report printed, against one fit of scikit-learn's DBSCAN on the old rows.

Usage: python benchmarks/change.py [ROWS ...]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measure import heading, moons, process, product, row, seconds
from sklearn.cluster import DBSCAN

import stepdbscan as sd


def towns(n):
    """Many small clusters among noise, so that many of them merge or split."""
    rng = np.random.default_rng(n)
    centres = rng.random((n // 400, 2)) * (n / 60_000) ** 0.5 * 300
    points = centres[rng.integers(len(centres), size=n)] + rng.normal(0, 2.2, (n, 2))
    points[: n // 4] = rng.random((n // 4, 2)) * centres.max()
    return points, 0.7


def tables(points):
    """The new table has lost 1% of the rows, gained 1%, and been shuffled."""
    table = pd.DataFrame(points, columns=["x", "y"]).assign(id=10**7 + np.arange(len(points)))
    table, part = table.sample(frac=1, random_state=0), len(points) // 100
    return table[part:], table[:-part].sample(frac=1, random_state=1)


def in_python(old, new, eps, **key):
    runs = [sd.trace(each, eps, 5, columns=[1, 2]) for each in (old, new)]
    return str(runs[0].diff(runs[1], **key))


def compare(name, points, eps, folder):
    old, new = tables(points)
    bare = [each[["x", "y"]].to_numpy() for each in (old, new)]
    fit = seconds(lambda: DBSCAN(eps=eps, min_samples=5).fit(bare[0]))
    ours = [
        seconds(lambda: in_python(old, new, eps, key="id")),
        seconds(lambda: in_python(*bare, eps)),
        seconds(lambda: str(sd.trace(bare[0], eps, 5).diff(eps=1.04 * eps))),
    ]
    old.to_csv(folder / "old.csv", index=False)
    new.to_csv(folder / "new.csv", index=False)
    np.savetxt(folder / "bare.csv", bare[0], "%s", ",")
    script = process(Path(__file__).with_name("fit.py"), folder / "bare.csv", eps)
    command = product("diff", folder / "old.csv", folder / "new.csv", "--key", "id", "--eps", eps)
    ratios = [*(each / fit for each in ours), command.seconds / script.seconds]
    row(name, f"{len(points):,}", f"{fit:.2f} s", *(f"{each:.2f}" for each in ratios))


if __name__ == "__main__":
    heading("Data", "Rows", "One fit", "By key", "By coordinates", "eps + 4%", "The command")
    with tempfile.TemporaryDirectory() as folder:
        for n in map(int, sys.argv[1:] or (100_000, 1_000_000)):
            for shape in moons, towns:
                compare(shape.__name__, *shape(n), Path(folder))
