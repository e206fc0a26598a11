"""The whole `grade` command on each program of the tests' corpus."""

import runpy
import statistics
import subprocess
import sys
import time
from pathlib import Path

times = []
for path in sorted(Path(__file__).parent.parent.glob("tests/students/*.py")):
    for program in runpy.run_path(str(path))["BUGS"]:
        start = time.perf_counter()
        command = [sys.executable, "-m", "stepdbscan", "grade", f"{path}:{program.__name__}"]
        assert subprocess.run(command, capture_output=True).returncode < 2
        times.append(time.perf_counter() - start)
print(f"{len(times)} programs: median {statistics.median(times):.1f} s, slowest {max(times):.1f} s")
