"""Programs in the styles that students write, watched as they run.

In tests/programs/styles, each line that labels a point ends with the comment `# labels`.
"""

import json
import re
import sys
import threading
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from sklearn.cluster import DBSCAN

from stepdbscan.programs.program import Program
from stepdbscan.programs.recording import NOISE, UNLABELLED
from stepdbscan.programs.trivial import Case
from stepdbscan.programs.watching import watch
from stepdbscan.settings import limits
from stepdbscan.settings.errors import InputError

STYLES = Path(__file__).parent / "styles"
VARIABLES = {
    "plain_function": "labels",
    "class_with_data": "self.assigned",
    "groups_of_rows": "clusters",
    "groups_of_points": "clusters",
    "dict_of_labels": "owner",
    "point_objects": "points[i].cluster",
    "data_frame": "df['cluster']",
    "recursive": "self.labels_",
    "vectorised": "labels",
    "script": "labels",
    "label_column": "table[i][-1]",
}
# Row 0 is a border point that is met before its cores, and row 5 is noise.
CASE = Case.of([(x, 0) for x in (0, 1, 20, 2, 21, 50, 3, 22, 4, 23)], 1.2, 3)
CLUSTERS = [0, 0, 1, 0, 1, NOISE, 0, 1, 0, 1]
SIXTY = Case.of([(x, 0) for x in range(60)], 1.2, 3)


@cache
def styled(style):
    return Program(str(STYLES / f"{style}.py"), None, 5)


def edited(style, *swaps, seconds=5):
    text = (STYLES / f"{style}.py").read_text()
    for old, new in swaps:
        assert old in text
        text = text.replace(old, new)
    Path("mine.py").write_text(text)
    return Program("mine.py", None, seconds)


def replayed(recording, count):
    labels = [UNLABELLED] * count
    for change in recording.changes:
        assert labels[change.row] != change.cluster
        labels[change.row] = change.cluster
    return [max(label, NOISE) for label in labels]


def lines(program, recording):
    texts = {name: file.text.split("\n") for name, file in program.files.items()}
    return [texts[change.file][change.line - 1].strip() for change in recording.changes]


def story(recording):
    return [(change.row, change.cluster) for change in recording.changes]


@pytest.mark.parametrize("style", VARIABLES)
def test_each_style_has_a_history_of_the_lines_that_label(style):
    recording = watch(styled(style), CASE)
    assert (recording.variable, recording.fault) == (VARIABLES[style], None)
    assert replayed(recording, 10) == recording.result == CLUSTERS
    assert all(line.endswith("# labels") for line in lines(styled(style), recording))


@pytest.mark.parametrize("style", VARIABLES)
def test_on_random_points_the_history_ends_in_scikit_learns_clusters(style):
    case = Case.of(np.random.default_rng(3).uniform(0, 6, (55, 2)), 0.7, 4)
    recording = watch(styled(style), case)
    oracle = DBSCAN(eps=case.eps, min_samples=case.min_samples).fit(case.points)
    assert replayed(recording, 55) == recording.result == oracle.labels_.tolist()
    assert all(line.endswith("# labels") for line in lines(styled(style), recording))


def test_changes_come_in_the_order_of_the_program():
    recording = watch(styled("plain_function"), CASE)
    first = [(0, NOISE), (1, 0), (0, 0), (3, 0), (6, 0), (8, 0)]
    assert story(recording) == [*first, (2, NOISE), (4, 1), (2, 1), (7, 1), (9, 1), (5, NOISE)]
    assert recording.names == ["1", "2"]


def test_a_cluster_that_is_added_whole_is_seen_to_grow_beside_the_list_of_noise():
    grouped = watch(styled("groups_of_rows"), CASE)
    assert story(grouped) == story(watch(styled("plain_function"), CASE))


def test_a_point_that_keeps_its_first_value_is_not_changed_though_it_ends_as_noise():
    recording = watch(styled("class_with_data"), CASE)
    assert {change.row for change in recording.changes} == set(range(10)) - {5}
    assert recording.result[5] == NOISE


def test_clusters_have_the_names_under_which_they_were_built():
    assert watch(styled("dict_of_labels"), CASE).names == ["C1", "C2"]


@pytest.mark.parametrize(("eps", "label"), [(0.1, NOISE), (100, 0)])
@pytest.mark.parametrize("style", ["plain_function", "point_objects", "script", "groups_of_rows"])
def test_one_label_for_all_is_not_taken_for_setting_up(style, eps, label):
    recording = watch(styled(style), CASE._replace(eps=eps))
    assert sorted(story(recording)) == [(row, label) for row in range(10)]


def test_a_notebook_is_watched_across_its_cells():
    sources = ["%matplotlib inline", *(STYLES / "plain_function.py").read_text().split("\n\n\n")]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    Path("mine.ipynb").write_text(json.dumps({"cells": cells}))
    program = Program("mine.ipynb", None, 5)
    recording = watch(program, CASE)
    assert replayed(recording, 10) == CLUSTERS
    assert all(line.endswith("# labels") for line in lines(program, recording))


def test_a_class_with_no_file_is_watched():
    scope = {"__name__": "typed"}
    exec(compile((STYLES / "recursive.py").read_text(), "<stdin>", "exec"), scope)
    recording = watch(Program(scope["DBSCAN"], None, 5), CASE)
    assert replayed(recording, 10) == CLUSTERS
    assert {change.file for change in recording.changes} == {"<stdin>"}


@pytest.mark.parametrize(
    "write",
    [
        "labels[ring] = cluster",
        "labels += ring * (cluster + 1)",
        "np.putmask(labels, ring, cluster)",
        "np.maximum(labels, ring * (cluster + 1) - 1, out=labels)",
    ],
)
def test_every_way_to_write_to_an_array_is_seen_at_its_line(write):
    program = edited("vectorised", ("labels = np.where(ring, cluster, labels)", write))
    recording = watch(program, CASE)
    assert replayed(recording, 10) == CLUSTERS
    assert set(lines(program, recording)) == {f"{write}  # labels"}


@pytest.mark.parametrize("setter", ["put", "relay"])
def test_a_change_in_a_setter_is_put_down_to_the_line_that_calls_it(setter):
    text = (STYLES / "plain_function.py").read_text()
    text = re.sub(r"(\w+)\[(\w+)\] = (.+)  #", rf"{setter}(\1, \2, \3)  #", text)
    text += "def put(held, row, label):\n    held[row] = label\n"
    text += "def relay(held, row, label):\n    put(held, row, label)\n"
    Path("mine.py").write_text(text)
    program = Program("mine.py", None, 5)
    recording = watch(program, CASE)
    assert story(recording) == story(watch(styled("plain_function"), CASE))
    assert all(line.startswith(f"{setter}(") for line in lines(program, recording))


def test_a_list_of_rows_is_not_taken_for_the_labels_when_all_is_noise():
    def dbscan(X, eps, min_samples):
        labels, seen = [None] * len(X), []
        for p in range(len(X)):
            labels[p] = -1
            seen.append(p)
        return labels

    assert watch(Program(dbscan, None, 5), CASE).variable == "labels"


def test_a_wrapper_of_a_library_has_a_result_and_no_history():
    def wrapper(X, eps, min_samples):
        model = DBSCAN(eps=eps, min_samples=min_samples)
        labels = model.fit_predict(X)
        return labels.tolist()

    recording = watch(Program(wrapper, None, 20), CASE)
    assert (recording.changes, recording.variable, recording.result) == ([], None, CLUSTERS)


def test_an_exception_keeps_the_history_so_far():
    program = edited(
        "plain_function", ("cluster += 1", "cluster += 1 // (data[p, 0] != 21).item()")
    )
    recording = watch(program, CASE)
    assert (recording.fault, recording.result) == ("exception", None)
    assert "ZeroDivisionError" in recording.detail
    assert story(recording) == story(watch(styled("plain_function"), CASE))[:7]


def test_a_program_that_never_ends_on_any_input_is_a_hang_with_its_history():
    program = edited("plain_function", ("queue.pop(0)", "queue[0]"), seconds=0.2)
    recording = watch(program, CASE)
    assert (recording.fault, recording.variable) == ("hang", "labels")
    assert story(recording) == [(0, NOISE), (1, 0), (0, 0)]


def test_a_cluster_that_was_being_gathered_at_an_exception_is_kept():
    fails = ("taken.add(q)", "taken.add(q // ((len(near), q) != (10, 6)))")
    recording = watch(edited("groups_of_rows", fails), CASE)
    assert recording.fault == "exception"
    assert story(recording) == [(0, NOISE), (1, 0), (0, 0), (3, 0)]


def test_a_program_that_changes_labels_for_ever_has_a_short_history():
    line = "self.labels_[p] = cluster  # labels"
    flips = f"{line}\n        while len(X) == 10: self.labels_[p] = 1 - self.labels_[p]"
    recording = watch(edited("recursive", (line, flips), seconds=0.2), CASE)
    assert (recording.fault, len(recording.changes)) == ("hang", 100)


def test_a_mark_for_a_core_point_is_not_noise_even_if_it_is_minus_one():
    marks = "self.assigned[self.near.sum(axis=1) >= self.min_pts] = -1"
    program = edited(
        "class_with_data",
        ("def run(self):", f"def run(self):\n        {marks}"),
        ("not self.assigned[p]", "self.assigned[p] < 0"),
        ("not self.assigned[q]", "self.assigned[q] <= 0"),
    )
    assert story(watch(program, CASE)) == story(watch(styled("class_with_data"), CASE))


@pytest.mark.parametrize(
    ("table", "cell", "column"),
    [
        ("np.zeros((len(data), 5))", "[row, 2]", "[:, 2]"),
        ("np.zeros((3, len(data)))", "[2, row]", "[2]"),
        ("np.matrix(np.zeros((len(data), 2)))", "[row, 0]", ".A[:, 0]"),
    ],
)
def test_labels_are_found_inside_a_table_that_is_not_returned(table, cell, column):
    program = edited(
        "label_column",
        ("np.column_stack([data, np.zeros(len(data))])", table),
        *((f"[{row}, -1]", cell.replace("row", row)) for row in "pq"),
        ("return table", f"return table{column}.tolist()"),
    )
    assert story(watch(program, CASE)) == story(watch(styled("label_column"), CASE))


KEEPER = """import math
import numpy as np
class Shared:
    held = None
def dbscan(X, eps, min_samples):
    n, done, c = len(X), set(), 0
    near = [[j for j in range(n) if math.dist(p, X[j]) <= eps] for p in X]
    {start}
    for seed in (s for s in range(n) if s not in done and len(near[s]) >= min_samples):
        todo, group, c = [seed], set(), c + 1
        for i in todo:
            {write}  # labels
            done.add(i)
            todo += [j for j in near[i] if len(near[i]) >= min_samples and j not in todo]
        {close}
    return [{read} for i in range(n)]
"""
KEYS = [
    *("str(i)", "i + 1", "f'P{i + 1}'", "str(X[i])", "str(list(X[i]))", "X[i].tobytes()"),
    *("tuple(X[i].round(3))", "(i, tuple(X[i]))", "complex(*X[i])"),
]
IN_GROUPS = "next((k for k, group in enumerate(L) if {}), -1)"


@pytest.mark.parametrize(
    ("variable", "start", "write", "read"),
    [
        *(("L", "L = {}", f"L[{key}] = c", f"L.get({key}, -1)") for key in KEYS),
        ("L", "L = [-1] * 99", "L[i + 1] = c", "L[i + 1]"),
        ("Shared.held", "Shared.held = [-1] * n", "Shared.held[i] = c", "Shared.held[i]"),
        ("L[i][-1]", "L = [None] * n", "L[i] = 'in', c", "L[i][1] if L[i] else -1"),
        ("L[i]['c']", "L = {}", "L[i] = {'c': c}", "L[i]['c'] if i in L else -1"),
        ("L", "L = []", "L.append((c, i))", "{j: c for c, j in L}.get(i, -1)"),
        ("L['c']", "L = np.zeros(n, [('c', int)])", "L['c'][i] = c", "L['c'][i]"),
        ("L", "L = [np.zeros(n, bool) for _ in X]", "L[c][i] = True", IN_GROUPS.format("group[i]")),
        ("L", "L = set()", "group.add(i)", IN_GROUPS.format("i in group")),
    ],
)
def test_labels_are_found_under_made_up_keys_and_inside_records(variable, start, write, read):
    close = "L.add(frozenset(group))" if "set()" in start else "pass"
    Path("mine.py").write_text(KEEPER.format(start=start, write=write, close=close, read=read))
    places = np.random.default_rng(3).uniform(0, 0.1, (17, 2))
    places[:15, 0] += 10 * (np.arange(15) // 3)
    places[15:, 1] += 20, 40
    program = Program("mine.py", None, 5)
    recording = watch(program, Case.of(places, 1, 3))
    assert recording.variable == variable
    assert story(recording) == [(row, row // 3) for row in range(15)]
    assert all(line.endswith("# labels") for line in lines(program, recording))


@pytest.mark.parametrize("close", ["yield group", "yield sorted(group)"])
def test_a_cluster_that_is_yielded_is_seen_to_grow(close):
    text = KEEPER.format(start="pass", write="group.add(i)", close=close, read="")
    Path("mine.py").write_text(text[: text.index("    return")])
    program = Program("mine.py", None, 5)
    recording = watch(program, CASE)
    assert replayed(recording, 10) == recording.result == CLUSTERS
    assert set(lines(program, recording)) == {"group.add(i)  # labels"}


def test_a_scripts_objects_are_followed_through_their_setter():
    Path("mine.py").write_text("""import math
class Point:
    def __init__(self, x, y): self.x, self.y, self.cluster = x, y, -1
    def join(self, cluster): self.cluster = cluster
points = []
eps = 1
min_pts = 2
def near(p): return [q for q in points if math.hypot(p.x - q.x, p.y - q.y) <= eps]
for number, seed in enumerate(points):
    todo = [seed] if len(near(seed)) >= min_pts else []
    while todo:
        if (p := todo.pop()).cluster < 0:
            p.join(number)
            todo += near(p) if len(near(p)) >= min_pts else []
""")
    program = Program("mine.py", None, 5)
    recording = watch(program, CASE)
    assert replayed(recording, 10) == CLUSTERS
    assert set(lines(program, recording)) == {"p.join(number)"}


def test_too_many_points_are_refused():
    with pytest.raises(InputError, match="501, and the limit is 500"):
        watch(styled("plain_function"), Case.of(np.zeros((501, 2)), 1, 3))


@pytest.mark.parametrize(
    ("limit", "cause"), [("WATCHED_LINES", "more than 20 lines"), ("WATCHED_CHANGES", "20 times")]
)
def test_a_long_run_is_refused_with_its_cause(monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 20)
    with pytest.raises(InputError, match=f"{cause}.*Use fewer points"):
        watch(styled("recursive"), SIXTY)


def test_a_debugger_is_left_as_it_was_found():
    def debugger(frame, event, argument):
        seen.append(frame.f_code.co_name)

    def marker():
        pass

    seen, before = [], (sys.gettrace(), threading.gettrace())
    sys.settrace(debugger)
    threading.settrace(debugger)
    try:
        recording = watch(styled("plain_function"), CASE)
        marker()
        after = sys.gettrace(), threading.gettrace()
    finally:
        sys.settrace(before[0])
        threading.settrace(before[1])
    assert after == (debugger, debugger)
    assert "marker" in seen
    assert replayed(recording, 10) == CLUSTERS
