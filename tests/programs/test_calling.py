"""Each style is a thin dress on one right DBSCAN, so only the calling and reading are on trial."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest
from support import oracle

from stepdbscan.programs.code_file import NotRun
from stepdbscan.programs.program import Program
from stepdbscan.programs.trivial import Case, is_right

CORE = "from core import _labels, _groups\n"
CORE_FILE = """
def _labels(rows, eps, least):
    from sklearn.cluster import DBSCAN
    return DBSCAN(eps=eps, min_samples=int(least)).fit_predict([list(p) for p in rows]).tolist()
def _groups(*given):
    found = _labels(*given)
    return [[i for i, c in enumerate(found) if c == k] for k in range(max(found) + 1)]
"""
STYLES = {
    "unnamed arguments in another order": "def dbscan(a, b, c): return _labels(a, c, b)",
    "keywords only": "def run(*, minPts, radius, data): return _labels(data, radius, minPts)",
    "a distance to pass": "def dbscan(D, distFunc, eps, minPts): return _labels(D, eps, minPts)",
    "groups and noise": "def dbscan(X, eps, m): return _groups(X, eps, m), 'done'",
    "groups of places": """
def dbscan(X, eps, m):
    return [{X[i] for i in group} for group in _groups(X, eps, m)]""",
    "an iterator": "def dbscan(X, eps, m): yield from _labels(X, eps, m)",
    "a count first": "def dbscan(X, eps, m): return 3, [c + 1 for c in _labels(X, eps, m)]",
    "a data frame": """
def dbscan(df, eps, m):
    df['cluster'] = _labels(df[['x', 'y']].values, eps, m)""",
    "columns": "def dbscan(m, eps, min_points): return _labels(m.T, eps, min_points)",
    "a class with a getter": """
class Scanner:
    def __init__(self, data, min_pts, epsilon): self._given = data, epsilon, min_pts
    def plot(self): raise SystemExit
    def run(self): self._get = lambda: _labels(*self._given)
    def get_labels(self): return self._get()""",
    "objects": """
class Point:
    def __init__(self, x, y): self.x, self.y, self.cluster = x, y, None
def dbscan(points, eps, m):
    for p, c in zip(points, _labels([(p.x, p.y) for p in points], eps, m)): p.cluster = c""",
    "globals": """
EPS, MIN_PTS = 0.001, 99
def dbscan(data):
    global labels
    labels = _labels(data, EPS, MIN_PTS)""",
    "a script": """
import numpy as np
from sklearn.metrics import adjusted_rand_score
data, truth = np.loadtxt('gone.txt'), np.loadtxt('truth.txt')
eps = 0.001
min_samples = 99
labels = []
for c in _labels(data, eps, min_samples): labels.append(c)
score = adjusted_rand_score(truth, labels)""",
    "state that is sized from the data": """
import numpy as np
arr = np.zeros((5, 2))
found = np.empty(len(arr))
found.fill(1)
found = found.tolist()
def dbscan(arr, e, minPoint):
    for c in _labels(arr, e, minPoint): found.append(c + found.pop(0))
dbscan(arr, 1, 2)
found.clear()""",
    "settings written into it": """
def dbscan(points):
    minPts = 99
    eps = 60
    return _labels(points, eps, minPts)""",
    "a tolerance that is called epsilon": """
def dbscan(X, radius, m):
    epsilon = 1e-12
    return _labels(X, radius + epsilon, m)""",
    "a metric to choose": """
def dbscan(X, eps, m, metric=None): return {'euclidean': _labels}[metric](X, eps, m)""",
    "points and their distances": """
def dbscan(X, eps, m, dist_matrix): return _labels(X, eps + dist_matrix[0, 0], m)""",
    "a matrix": """
def dbscan(distances, eps, m):
    from sklearn.cluster import DBSCAN
    return DBSCAN(eps, min_samples=m, metric='precomputed').fit_predict(distances)""",
    "a decorator": """
def timed(function):
    def wrapper(*given): return function(*given)
    return wrapper
@timed
def dbscan(min_pts, eps, data): return _labels(data, eps, min_pts)""",
    "all in main": """
import sys
def main():
    points = []
    for line in open(sys.argv[1]): points.append(tuple(map(float, line.split())))
    if not points: return
    e, m = float(sys.argv[2]), int(input())
    found = _labels(points, e, m)
    print(found)
main()""",
    "a function that only prints": """
def dbscan(X, eps, min_pts=4):
    found = _labels(X, eps, min_pts)
    print(found)""",
    "arguments from the command line": """
import argparse
args = argparse.ArgumentParser().parse_args()
def dbscan(data): return _labels(data, args.epsilon, args.min_pts)""",
    "a dict of settings": "def dbscan(X, config): return _labels(X, config['r'], config['k'])",
    "a file to read": """
import csv
def dbscan(path, eps, m):
    return _labels([map(float, row) for row in list(csv.reader(open(path)))[1:]], eps, m)""",
    "a class that reads its own file": """
import numpy as np
class DBSCAN:
    def __init__(self): self.data, self.eps, self.min_pts = np.loadtxt('gone.txt'), 3, 99
    def fit(self): return _labels(self.data, self.eps, self.min_pts)""",
    "numbered rows": "def dbscan(X, eps, m): return _labels(X[:, 1:], eps, m)",
    "a last column of classes": "def dbscan(X, eps, m): return _labels(X[:, :-1], eps, m)",
    "x and y apart": "def dbscan(xs, ys, eps, m): return _labels(zip(xs, ys), eps, m)",
    "stages with their numbers written in": """
import numpy as np
def prepare(rows, eps): return rows, eps
def finish(ready, min_pts): return _labels(*ready, min_pts)
moons = np.loadtxt('gone.txt')
ready = prepare(moons, 0.001)
found = finish(ready, min_pts=99)""",
    "a script whose report stops": """
n, eps, min_pts = 200, 0.001, 99
x, y, names = [1] * n, [2] * n, ['a']
labels = _labels([(x[i], y[i]) for i in range(n)], eps, min_pts)
table = dict(zip(names, labels, strict=True))""",
    "a script that draws in too few colours": """
data, eps, min_pts = [], 0.001, 99
found = _labels(data, eps, min_pts)
colours = ['rgb'[c] for c in found]""",
    "a script that adjusts its settings": """
data, eps = [], 0.5
min_pts = int(input()) - 1
eps = 2 * eps
found = _labels(data, eps / 2, min_pts + 1)""",
    "globals that are adjusted, and again for a second trial": """
eps, min_pts = 0.5, 4
eps *= eps
def dbscan(X): return _labels(X, eps ** 0.5, min_pts)
dbscan([])
eps += 5""",
    "a setting that is squared as it is fetched": """
def dbscan(X, m):
    eps = float(input()) ** 2
    return _labels(X, eps ** 0.5, m)""",
    "arguments that are parsed in main": """
import argparse
def main():
    a = argparse.ArgumentParser().parse_args()
    data = load(a.path)
    tags = _labels(data, a.eps, a.min_pts)""",
    "a score that one cluster has not": """
from sklearn.metrics import silhouette_score
def dbscan(X, eps, m):
    print(silhouette_score(X, [0] * len(X)))
    return _labels(X, eps, m)""",
    "globals that one function fills for another": """
import numpy as np
data, eps, min_pts = np.loadtxt('gone.txt'), 0.001, 99
rows, found = [], []
def prepare(given): rows.extend(given)
def dbscan(): found.extend(_labels(rows, eps, min_pts))
prepare(data)
dbscan()""",
    "labels on the class": """
class DBSCAN:
    labels = []
    def fit(self, X, eps, m): self.labels.extend(_labels(X, eps, m))""",
    "a demonstration": """
import not_installed, matplotlib.pyplot as plt
def dbscan(X, eps, m):
    plt.show()
    return _labels(X, eps, m)
while True: dbscan(not_installed.data(input()), 1, 2)""",
}
POINTS = np.random.RandomState(3).randint(0, 14, (40, 2))
CASE, WANTED = Case.of(POINTS, 1.5, 2), oracle(POINTS, 1.5, 2).labels_


def program_of(text, code=None, name="hw.py"):
    Path("core.py").write_text(CORE_FILE)
    Path(name.partition(":")[0]).write_text(text)
    return Program(name, code, 3)


@pytest.mark.parametrize("style", STYLES)
def test_a_program_is_called_and_read_as_it_was_written(style):
    assert len(np.unique(POINTS, axis=0)) < len(POINTS)
    program = program_of(CORE + STYLES[style])
    assert is_right(program.reply(CASE).labels, WANTED)


def test_equal_points_share_the_group_that_lists_one_of_them():
    text = """
def dbscan(X, eps, m):
    return [list(dict.fromkeys(X[i] for i in group)) for group in _groups(X, eps, m)]"""
    assert is_right(program_of(CORE + text).reply(CASE).labels, WANTED)


def test_a_notebook_imports_the_file_beside_it_and_leaves_no_module_behind():
    Path("beside.py").write_text(CORE_FILE + "print(1 / 0)")
    cells = ["%matplotlib inline\n!ls", "scrap (", "from beside import _labels"]
    cells += ["def dbscan(X, eps, m): pass", "%%bash\nls -", "%%time\n" + STYLES["columns"]]
    text = json.dumps({"cells": [{"cell_type": "code", "source": [each]} for each in cells]})
    program = program_of(text, name="hw.ipynb")
    assert is_right(program.reply(CASE).labels, WANTED) and "beside" not in sys.modules
    assert "a point in each column" in program.calling


def test_a_program_for_points_is_not_given_distances_because_it_stops_less_on_them():
    text = """
def dbscan(X, eps, m):
    assert len(X) > 10 or len(X[0]) > 2
    return _labels(X, eps, m)"""
    assert "as an array." in program_of(CORE + text).calling


@pytest.mark.parametrize("call", ["_labels(X, 15, min_pts)", "_labels(X, radius, 4)"])
def test_a_setting_that_is_only_drawn_is_not_taken_for_the_real_one(call):
    text = f"radius, min_pts = 5, 3\ndef dbscan(X):\n    print(radius, min_pts)\n    return {call}"
    with pytest.raises(NotRun, match="does not depend on"):
        program_of(CORE + text)


def test_a_form_that_makes_a_program_hang_is_not_believed_if_another_lets_it_end():
    text = "def dbscan(X, eps, m):\n    while isinstance(X, list): pass"
    with pytest.raises(NotRun, match="no clustering was found"):
        Path("hw.py").write_text(text)
        Program("hw.py", None, 0.1)


def test_a_file_in_a_project_imports_from_the_folder_above():
    Path("src").mkdir()
    Path("src/near.py").write_text(CORE)
    text = "from src.near import _labels\n" + STYLES["columns"]
    assert is_right(program_of(text, name="src/hw.py").reply(CASE).labels, WANTED)


def test_a_missing_library_is_not_got_round_by_another_form_of_the_points():
    text = "import gone\ndef dbscan(X, e, m): return gone if len(X[0]) != 3 else _labels(X, e, m)"
    with pytest.raises(NotRun, match="Install gone"):
        program_of(CORE + text)


def test_a_program_that_saves_its_result_harms_no_file():
    (mine := Path("points.csv")).write_text("precious")
    text = """
import pathlib, numpy as np
def dbscan(X, eps, m):
    for path in 'points.csv', 'new.csv', {}: np.savetxt(path, X)
    beside = pathlib.Path(__file__).with_name('points.csv')
    open(beside, 'w').write(open(beside).read() * 2)
    return _labels(X, eps, m)"""
    program = program_of(CORE + text.format("'other.csv'"))
    assert is_right(program.reply(CASE).labels, WANTED)
    with pytest.raises(NotRun, match="would write over"):
        program_of(CORE + text.format(repr(str(mine.resolve()))))
    assert mine.read_text() == "precious" and not Path("new.csv").exists()


def test_a_draft_is_not_marked_in_place_of_a_broken_cell():
    cells = [CORE + STYLES["columns"], "def dbscan(X, eps, m)\n    pass"]
    text = json.dumps({"cells": [{"cell_type": "code", "source": each} for each in cells]})
    with pytest.raises(NotRun, match="code cell 2, line 1: SyntaxError"):
        program_of(text, name="hw.ipynb")


@pytest.mark.parametrize("name", ["hw.py", "hw.py:mine"])
def test_a_script_is_not_credited_with_the_labels_that_it_checks_itself_against(name):
    text = (
        STYLES["a script"].replace("labels.append", "mine.append").replace("labels = ", "mine = ")
    )
    check = """
from sklearn.cluster import DBSCAN
labels = DBSCAN(eps=eps * 2, min_samples=min_samples).fit_predict(data)"""
    program = program_of(CORE + text + check, name=name)
    assert is_right(program.reply(CASE).labels, WANTED) and "scikit" not in program.calling


def test_a_wrapper_of_scikit_learn_is_called_one():
    text = """from sklearn import cluster
def dbscan(X, eps, m): return cluster.DBSCAN(eps, min_samples=m).fit_predict(X)"""
    assert "uses scikit-learn's own" in program_of(text).calling


def test_call_settles_what_cannot_be_told():
    text = CORE + "def go(how, rows): return _labels(rows, how['r'], how['k'])"
    with pytest.raises(NotRun, match="how to call it"):
        program_of(text, name="hw.py:go")
    program = program_of(text, "go({'r': eps, 'k': min_samples}, X)")
    assert is_right(program.reply(CASE).labels, WANTED)
    program = program_of(text, "[go({'r': eps, 'k': k}, X) for k in [min_samples]][0]")
    assert is_right(program.reply(CASE).labels, WANTED)


def test_a_class_that_we_drive_wrongly_is_not_blamed():
    text = """
class DBSCAN:
    def __init__(self, X, eps, m):
        self.given, self.labels, self.ready = (X, eps, m), [0] * len(X), 0
    def prepare(self): self.ready = 1
    def run(self):
        if self.ready: self.labels = _labels(*self.given)"""
    with pytest.raises(NotRun, match="no clustering was found"):
        program_of(CORE + text, name="hw.py:DBSCAN")
    program = program_of(CORE + text, "m = DBSCAN(X, eps, min_samples); m.prepare(); m.run(); m")
    assert is_right(program.reply(CASE).labels, WANTED)


@pytest.mark.parametrize(
    ("text", "name", "words"),
    [
        ("def dbscan(X, e, m): return typo if len(X) > 2 else [-1, -1]", "hw.py", "NameError"),
        ("def dbscan(:", "hw.py", "hw.py, line 1: SyntaxError"),
        ("import gone\ndef dbscan(X, e, m): return gone.f(X)", "hw.py", "Install gone"),
        ("def dbscan(X, e, m): pass", "hw.py:dbscam", "dbscan"),
        ("def distance(a, b, c): return a.x", "hw.py", "Found nothing"),
        (
            CORE + "def scan_a(*a): return _labels(*a)\ndef scan_b(*a): return _labels(*a)",
            "hw.py",
            "several programs: scan_a, scan_b",
        ),
    ],
)
def test_what_is_not_run_says_why(text, name, words):
    with pytest.raises(NotRun, match=words):
        program_of(text, name=name)
