"""Time and peak memory of whole commands as the data grows tenfold."""

import tempfile
from pathlib import Path

import numpy as np
from measure import heading, moons, product, row

SIZES = (10_000, 100_000, 1_000_000)
DRAWN = 200_000

with tempfile.TemporaryDirectory() as scratch:
    heading("Command", *(f"{n:,} points" for n in SIZES))
    for command in "labels", "borders", "render":
        cells = []
        for n in SIZES:
            count = min(n, DRAWN) if command == "render" else n
            points, eps = moons(count)
            np.savetxt(table := Path(scratch, "a.csv"), points, "%.7f", ",")
            output = ["-o", Path(scratch, "a.mp4")] if command == "render" else []
            done = product(command, table, "--eps", eps, *output)
            note = f" at {count:,}" if count < n else ""
            cells.append(f"{done.seconds:.1f} s, {done.megabytes:.0f} MB{note}")
        row(f"`{command}`" + (", MP4" if output else ""), *cells)
