"""mypy, run once as a user would run it, on right programs and on wrong lines."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT

RIGHT = """
from pathlib import Path
from typing import assert_type

import numpy as np
import stepdbscan as sd
from stepdbscan.families.kmeans.family import KMeans

X = np.zeros((9, 2))
run: sd.Run = sd.trace(X, "sqrt(2)", 3, metric="cosine", order=["a", 2], size=(320, 180))
sd.trace(X, algorithm=KMeans, an_option_of_its_own=1)
sd.trace(X, algorithm=lambda points, neighbours, min_samples: iter(()), weight=np.ones(9))
assert_type(next(sd.dbscan(X, eps=1)), sd.Event)
sd.load("moons").labels.tolist()
assert_type(sd.load("full-lesson", chapter="3-5"), sd.Lesson).save("a.mp4", lang="zh")
sd.load(Path("my-lesson.toml")).save("a.mp4", chapter=3)
assert_type(run.tune().eps, float)
assert_type(run.min_samples, int | None)
assert_type(run.borders().contested[0].point, int)
assert_type(run.borders(30).unstable, list[int])
assert_type(run.why("a").chain, list[int])
assert_type(run.why(0, 1).distance, float)
assert_type(run.check([0, 1]).witness, str | None)
assert_type(sd.grade(print).passed, int | None)
run.rerun(algorithm="optics", eps=None).reachability[run.ordering].max()
run.compare({"eps": 1}, run, min_samples=3).figure(theme="dark").savefig("a.png")
run.explain("k-distance").player()
sd.exercise(variants=2, twists=["tie"], seed=1).save("sheet.pdf", key="key.pdf")
stepper: sd.Stepper = sd.sketch(eps=2)
assert_type(stepper.run, sd.Run)
style: sd.PictureOptions = {"theme": "dark"}
run.save("a.gif", **style)
"""
WRONG = """import stepdbscan as sd; X = [[0.0]]; run = sd.trace(X)
sd.trace(X, metrik="cosine")
sd.trace(X, metric="cosin")
sd.trace(X, theme=3)
sd.dbscan(X, min_samples="five")
sd.load("moons", layout="wide")
sd.load("moons").lables
sd.load("full-lesson").labels
sd.nonsense
run.lables
run.rerun(epsilon=1)
run.save("a.gif", fsp=3)
run.compare(epsilon=1)
run.explain("role")
run.tune().esp
run.tune().save("a.png", eps=1)
run.why(0).relation
run.stepper().rerun(epsilon=1)
sd.grade(print).verdikt
sd.exercise(sead=1)
"""


@pytest.mark.slow
def test_mypy_passes_right_code_and_the_docs_and_flags_each_wrong_line():
    programs = {"right.py": RIGHT, "wrong.py": WRONG}
    for page in ROOT / "README.md", *(ROOT / "docs").glob("*.md"):
        blocks = re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
        programs |= {f"{page.stem}_{n}.py".replace("-", "_"): code for n, code in enumerate(blocks)}
    for name, code in programs.items():
        Path(name).write_text(code, "utf-8")
    # As with an installed package, errors in the library itself are not the user's.
    settings = f"mypy_path = {ROOT}\nfollow_imports = silent\nignore_missing_imports = True"
    Path("mypy.ini").write_text(f"[mypy]\n{settings}\ncache_dir = {ROOT / '.mypy_cache/users'}\n")
    done = subprocess.run([sys.executable, "-m", "mypy", *programs], capture_output=True, text=True)
    flagged = set(re.findall(r"^(\S+):(\d+): error", done.stdout, re.MULTILINE))
    wrong = {("wrong.py", str(line)) for line in range(2, WRONG.count("\n") + 1)}
    assert flagged == wrong, done.stdout + done.stderr
