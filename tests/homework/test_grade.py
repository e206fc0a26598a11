import csv
import io
import json
import threading
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
from PIL import Image
from scipy.spatial.distance import cdist
from support import ROOT, oracle

import stepdbscan as sd
from stepdbscan.homework.grade import GradeReport
from stepdbscan.homework.marking import Request, findings_of_program
from stepdbscan.programs.timing import limited

RIGHT = (
    f"import runpy\ndbscan = runpy.run_path({str(ROOT / 'tests/students/queued.py')!r})['right']\n"
)


PLAIN = """import math, os, subprocess, sys
def dbscan(X, eps, min_samples):
    near = [[j for j, q in enumerate(X) if math.dist(p, q) <= eps] for p in X]
    labels = [-1] * len(X)
    for i in range(len(X)):
        stack = [i] if labels[i] < 0 and len(near[i]) >= min_samples else []
        while stack:
            if labels[j := stack.pop()] < 0:
                labels[j] = i
                stack += near[j] if len(near[j]) >= min_samples else []
    return labels
"""


def starting_with(statement):
    return PLAIN.replace("    near =", f"    {statement}\n    near =", 1)


def graded_here(reference):
    """Without the second that a child process takes to start."""
    return GradeReport(findings_of_program(reference, Request(0, 3, None, False)))


def labels_of(points, eps, min_samples):
    return sd.trace(points, eps, min_samples).labels


@pytest.mark.parametrize(
    "convention",
    [
        lambda labels: labels + 1,
        lambda labels: [None if each < 0 else 99 - each for each in labels.tolist()],
        lambda labels: ["Noise" if each < 0 else f"C{each}" for each in labels],
        lambda labels: np.where(labels < 0, np.nan, labels)[:, None],
        lambda labels: dict(enumerate(np.where(labels < 0, -2, labels))),
    ],
)
def test_any_numbering_and_the_usual_noise_pass(convention):
    assert sd.grade(lambda *case: convention(labels_of(*case))).verdict == "right"


def test_any_legal_border_a_model_and_a_program_for_lists_pass():
    def for_lists(points, eps, min_samples):
        return labels_of([points[points.index(each)] for each in points], eps, min_samples)

    def backwards(points, eps, min_samples):
        return oracle(points[::-1], eps, min_samples).labels_[::-1]

    for program in for_lists, backwards, oracle:
        assert sd.grade(program).to_dict()["verdict"] == "right"


def spins(points, eps, min_samples):
    while min_samples == 4:
        pass
    return labels_of(points, eps, min_samples)


def centres(points, eps, min_samples):
    points -= points[0] + 1
    return labels_of(points, eps, min_samples)


def divides(points, eps, min_samples):
    labels = labels_of(points, eps, min_samples)
    print("mean size", 1 / int(labels.max() + 1))
    return labels


def leaves(points, eps, min_samples):
    return labels_of(points, eps, min_samples) if len(points) > 1 else exit()


def forgets_one(points, eps, min_samples):
    return labels_of(points, eps, min_samples)[min_samples == 1 :]


@pytest.mark.parametrize(
    ("program", "cause", "words"),
    [
        (spins, "hang", f"loop at test_grade.py, line {spins.__code__.co_firstlineno + 1}."),
        (centres, "changed-input", "changes X"),
        (divides, "exception", "test_grade.py, line"),
        (leaves, "exception", "SystemExit"),
        (forgets_one, "wrong-shape", "one label for each"),
    ],
)
def test_a_fault_is_a_finding(program, cause, words, capsys):
    threads = threading.active_count()
    found = sd.grade(program, time_limit=0.5)
    assert (found.verdict, found.cause) == ("wrong", cause) and words in str(found)
    assert len(found.points) <= 8 and not capsys.readouterr().out
    assert threading.active_count() == threads
    assert found.passed or cause == "changed-input"


@pytest.mark.parametrize(
    ("program", "words"),
    [
        (lambda *case: exit(), "SystemExit"),
        (lambda *case: None, "returns None"),
        (lambda *case: [[0]] * 2 * len(case[0]), "[[0], [0]"),
        (lambda points: [], "takes the points, eps and min_samples"),
    ],
)
def test_a_program_that_cannot_be_called_has_no_mark(program, words):
    found = sd.grade(program)
    assert (found.verdict, found.passed, found.cause) == ("not-run", None, None)
    assert words in found.reason and "call" in str(found)


def by_distances(distances, eps, min_samples):
    return sd.trace(distances, eps, min_samples, metric="precomputed").labels


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        (lambda *case: np.minimum(labels_of(*case), 7), "clusters-capped"),
        (lambda *case: np.where((found := labels_of(*case)) < 16, found, -1), "clusters-capped"),
        (lambda X, eps, m: labels_of(X, eps, min(m, 5)), "min-samples-capped"),
        (lambda X, eps, m: labels_of(X, eps, min(m, 10)), "min-samples-capped"),
        (lambda X, eps, m: by_distances(cdist(X, X).round(3), eps, m), "rounded-distance"),
        (lambda X, eps, m: labels_of(X.round(4), eps, m), "rounded-distance"),
    ],
)
def test_a_program_that_is_right_only_on_easy_inputs_is_caught(program, cause):
    assert sd.grade(program).cause == cause


@pytest.mark.parametrize(
    ("distance", "verdict", "two_columns"),
    [
        ("math.dist(p, q)", "right", False),
        ("math.hypot(p[0] - q[0], p[1] - q[1])", "right", True),
        ("abs(complex(*p) - complex(*q))", "right", True),
        ("math.dist(p[:2], q[:2])", "wrong", False),
    ],
)
def test_a_program_for_the_plane_is_told_so_and_not_failed(distance, verdict, two_columns):
    Path("a.py").write_text(PLAIN.replace("math.dist(p, q)", distance))
    found = graded_here("a.py")
    assert (found.verdict, found.two_columns) == (verdict, two_columns)
    assert ("two columns, so" in str(found)) == two_columns
    assert found.cause == (None if verdict == "right" else "third-column-ignored")


def test_a_program_that_asks_for_the_columns_x_and_y_is_for_the_plane():
    found = sd.grade(lambda df, eps, m: labels_of(df[["x", "y"]].values, eps, m))
    assert (found.verdict, found.two_columns) == ("right", True)


def test_the_cause_on_show_is_named_although_another_bug_spoils_other_inputs():
    def two_bugs(X, eps, min_samples):
        labels = labels_of(X, eps, min_samples + 1)
        return labels[::-1] if len(X) > 20 else labels

    assert sd.grade(two_bugs).cause == "self-not-counted"


@pytest.mark.parametrize("body", ["pass", "sum(range(5000))"])
def test_a_hang_is_waited_for_in_full_only_once_and_its_loop_is_named(monkeypatch, body):
    def noted(work, seconds):
        allowed.append(seconds)
        return limited(work, min(seconds, 0.1) if seconds == 2 else seconds)

    allowed = []
    monkeypatch.setattr("stepdbscan.programs.program.limited", noted)
    Path("a.py").write_text(starting_with(f"while True:\n        {body}"))
    found = GradeReport(findings_of_program("a.py", Request(0, 2, None, False)))
    assert (found.passed, allowed.count(2), max(allowed)) == (0, 1, 2)
    assert found.witness.endswith("It was stopped in the loop at a.py, line 3.")


def test_a_call_that_waits_is_not_a_hang():
    def dozes(X, eps, min_samples):
        time.sleep(0.5 * (len(X) == 1))
        return labels_of(X, eps, min_samples)

    assert sd.grade(dozes, time_limit=0.25).verdict == "right"


def test_one_program_gets_a_report_and_a_picture(cli):
    reference = f"{ROOT}/tests/students/recursive.py:flood_fill"
    found = json.loads(
        cli("grade", reference, "--json", "-o", "a.png", "--size", "640x360", status=1).out
    )
    assert (found["verdict"], found["cause"]) == ("wrong", "grew-through-border")
    assert found["witness"] and found["eps"] and found["min_samples"] and found["points"]
    assert Image.open("a.png").size == (640, 360)
    assert "size must be" in cli("grade", reference, "--size", "big", status=2).err


def test_the_film_of_a_failure_plays_the_program_up_to_its_fault(cli):
    Path("a.py").write_text(PLAIN.replace(" if len(near[j]) >= min_samples else []", ""))
    cli("grade", "a.py", "-o", "bug.srt", status=1)
    captions = " ".join(Path("bug.srt").read_text().split())
    assert captions.count("Line 9 ") > 2 and "no right answer allows it" in captions


@pytest.mark.parametrize(
    ("test", "more", "is_named"),
    [
        ("math.dist(p, q) < eps", "", True),
        ("0 < eps and not eps <= math.dist(p, q)", "def draft(gap, eps): return gap <= eps", True),
        ("math.dist(p, q) < eps and abs(p[0] - q[0]) < eps", "", False),
        ("below(math.dist(p, q), eps)", "def below(a, b): return a < b", False),
    ],
)
def test_the_line_of_a_strict_test_is_named_only_if_it_is_certain(test, more, is_named):
    Path("a.py").write_text(PLAIN.replace("math.dist(p, q) <= eps", test) + more)
    found = GradeReport(findings_of_program("a.py", Request(0, 3, None, True)))
    end = found._made(False).still()
    assert found.cause == "strict-eps"
    assert ("That test is at a.py, line 3." in str(found)) == is_named
    assert ("Line 3 leaves out a distance of exactly eps." in end.caption) == is_named
    assert (end.moments[0].lines == {f"{Path('a.py').resolve()}:3"}) == is_named


def test_many_files_give_one_table_whose_names_stay_text(cli):
    files = {
        "=1+1.py": RIGHT,
        "dies.py": "import os\ndef dbscan(*_): os._exit(3)",
        "json.py": "def dbscan(:",
        "later.py": starting_with("if len(X) == 1: os._exit(3)"),
        "writes.py": starting_with("open('json.py', 'w').write('ε'); print('ε')") + "input()",
    }
    for name, text in files.items():
        Path(name).write_text(text, "utf-8")
    cli("grade", "*.py:dbscan", "-o", "marks.csv", status=1)
    rows = list(csv.DictReader(io.StringIO(Path("marks.csv").read_text())))
    assert [(row["file"], row["verdict"], row["mark"], row["cause"]) for row in rows] == [
        ("'=1+1.py", "right", "100", ""),
        ("dies.py", "not-run", "", ""),
        ("json.py", "not-run", "", ""),
        ("later.py", "wrong", "20", "exception"),
        ("writes.py", "right", "100", ""),
    ]
    assert "line 1: SyntaxError" in rows[2]["note"] and "Called as" in rows[0]["calling"]
    assert {path.name: path.read_text("utf-8") for path in Path().glob("*.py")} == files
    assert cli("grade", "json.py", status=2).out.startswith("not-run")
    Path("none.py").write_text("def far(a, b): pass")
    assert "(it defines far)" in (out := cli("grade", "none.py", status=2).out) and "--call" in out
    assert "no Python file gone.py" in cli("grade", "gone.py:f", status=2).err


def test_a_call_that_cannot_be_interrupted_is_ended_and_keeps_its_passes(monkeypatch):
    monkeypatch.setattr("stepdbscan.homework.child.SPARE", 0.5)
    Path("a.py").write_text(starting_with("if len(X) == 1: sum(range(10**18))"))
    found = sd.grade(Path("a.py"), time_limit=0.1)
    assert (found.cause, found.passed, found.points) == ("hang", 17, [[0, 0]])


@pytest.mark.parametrize(("grade", "ending"), [(graded_here, "pass"), (sd.grade, "os._exit(0)")])
def test_no_process_outlives_the_grading(grade, ending):
    # The shell ends at once, so the sleeper is nobody's child, and is in a session of its own.
    command = f"sleep 600 & echo $! > {Path('pid').absolute()}"
    start = f"subprocess.run({command!r}, shell=True, start_new_session=True)"
    Path("a.py").write_text(starting_with(f"if len(X) == 1: {start}; {ending}"))
    grade("a.py")
    sleepers = [each for each in psutil.process_iter() if each.pid == int(Path("pid").read_text())]
    _, alive = psutil.wait_procs(sleepers, timeout=1)
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in alive)
