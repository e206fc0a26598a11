"""Timing whole processes and single calls, and printing Markdown tables."""

import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

# The child reports its own peak: ffmpeg is left out, and so is the parent that it forked from.
PEAK = """
import atexit, runpy, sys
def report():
    status = open('/proc/self/status').read() if sys.platform == 'linux' else 'VmHWM: nan'
    print(status.split('VmHWM:')[1].split()[0], file=sys.stderr)
atexit.register(report)
sys.argv = sys.argv[1:]
run = runpy.run_path if sys.argv[0].endswith('.py') else runpy.run_module
run(sys.argv[0], run_name='__main__')
"""


@dataclass
class Process:
    seconds: float
    megabytes: float
    output: str


def process(*arguments):
    start = time.perf_counter()
    command = [sys.executable, "-c", PEAK, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise RuntimeError(done.stderr)
    return Process(time.perf_counter() - start, float(done.stderr.split()[-1]) / 1024, done.stdout)


def product(*arguments):
    return process("stepdbscan", *arguments)


def baseline(source, eps, min_samples, output, size, frames=0):
    script = Path(__file__).with_name("baseline.py")
    return process(script, source, eps, min_samples, output, *size, frames)


def seconds(call, repeats=3):
    """The median of a few runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def moons(n):
    """Two moons with 4% noise, and an eps that gives a core about 15 neighbours."""
    rng = np.random.default_rng(n)
    angles, lower = np.pi * rng.random(n), rng.random(n) < 0.5
    points = np.column_stack([np.cos(angles), np.sin(angles)])
    points[lower] = (1, 0.5) - points[lower]
    points += rng.normal(0, 0.07, (n, 2))
    stray = rng.random(n) < 0.04
    points[stray] = rng.uniform((-1.3, -0.8), (2.3, 1.3), (stray.sum(), 2))
    return points, round(2.7 / n**0.5, 5)


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))
