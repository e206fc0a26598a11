import csv
import io
import json
import threading
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import ROOT, oracle

import stepdbscan as sd

RIGHT = (
    f"import runpy\ndbscan = runpy.run_path({str(ROOT / 'tests/students/queued.py')!r})['right']\n"
)


def labels_of(points, eps, min_samples):
    return sd.trace(points, eps, min_samples).labels


@pytest.mark.parametrize(
    "convention",
    [
        lambda labels: labels + 1,
        lambda labels: [None if each < 0 else 9 - each for each in labels.tolist()],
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
    while len(points) > 3:
        pass
    return labels_of(points, eps, min_samples)


def centres(points, eps, min_samples):
    points -= points[0] + 1
    return labels_of(points, eps, min_samples)


def divides(points, eps, min_samples):
    labels = labels_of(points, eps, min_samples)
    print("mean size", 1 / int(labels.max() + 1))
    return labels


@pytest.mark.parametrize(
    ("program", "cause", "words"),
    [
        (spins, "hang", "does not finish"),
        (centres, "changed-input", "changes X"),
        (divides, "exception", "test_grade.py, line"),
        (lambda *case: exit(), "exception", "SystemExit"),
        (lambda *case: None, "wrong-shape", "returns None"),
        (lambda *case: labels_of(*case)[1:], "wrong-shape", "one label for each"),
        (lambda *case: [[0]] * 2 * len(case[0]), "wrong-shape", "a list of"),
        (lambda points: [], "exception", "TypeError"),
    ],
)
def test_a_fault_is_a_finding(program, cause, words, capsys):
    threads = threading.active_count()
    found = sd.grade(program, time_limit=0.5)
    assert (found.verdict, found.cause) == ("wrong", cause) and words in str(found)
    assert len(found.points) <= 8 and not capsys.readouterr().out
    assert threading.active_count() == threads


def test_one_program_gets_a_report_and_a_picture(cli):
    reference = f"{ROOT}/tests/students/recursive.py:flood_fill"
    found = json.loads(cli("grade", reference, "--json", "-o", "a.png", status=1).out)
    assert (found["verdict"], found["cause"]) == ("wrong", "grew-through-border")
    assert found["witness"] and found["eps"] and found["min_samples"] and found["points"]
    assert Image.open("a.png").size == (1920, 1080)


def test_many_files_give_one_table_whose_names_stay_text(cli):
    files = {
        "=1+1.py": RIGHT,
        "dies.py": "import os\ndef dbscan(*_): os._exit(3)",
        "json.py": "def dbscan(:",
        "prompts.py": "input()",
    }
    for name, text in files.items():
        Path(name).write_text(text)
    cli("grade", "*.py:dbscan", "-o", "marks.csv", status=1)
    rows = list(csv.DictReader(io.StringIO(Path("marks.csv").read_text())))
    assert [(row["file"], row["mark"], row["cause"]) for row in rows] == [
        ("'=1+1.py", "100", ""),
        *((name, "0", "exception") for name in list(files)[1:]),
    ]
    assert {path.name for path in Path().iterdir()} == {*files, "marks.csv"}
    assert cli("grade", "=1+1.py").out.startswith("right")
    assert "no Python file gone.py" in cli("grade", "gone.py:f", status=2).err


def test_a_file_that_hangs_as_it_loads_is_killed(cli, monkeypatch):
    monkeypatch.setattr("stepdbscan.homework.child.START", 1)
    Path("a.py").write_text("while True: pass")
    found = json.loads(cli("grade", "a.py", "--time-limit", 0.01, "--json", status=1).out)
    assert found["cause"] == "hang"
