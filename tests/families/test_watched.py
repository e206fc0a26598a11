"""A user's unmodified program, watched as it runs."""

import json
import linecache
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from claims.claims import audit
from pypdf import PdfReader
from support import ROOT, SMALL, film_of, gif_frames, mp4_facts, oracle, partition, texts

import stepdbscan as sd
from stepdbscan.export.player.manifest import manifest
from stepdbscan.families.dbscan.watched import family
from stepdbscan.families.dbscan.watched.failure import failure_film
from stepdbscan.programs.program import Program
from stepdbscan.programs.recording import Recording
from stepdbscan.programs.trivial import Case
from stepdbscan.programs.watching import watch

GROW = """import math


def near(X, p, eps):
    return [q for q in range(len(X)) if math.dist(X[p], X[q]) <= eps]


def grow(X, labels, queue, cluster, eps, min_pts):
    for q in queue:
        if labels[q] == -1:
            labels[q] = cluster
        if labels[q] == 0:
            labels[q] = cluster  # $1$ <b>{n}
            if len(near(X, q, eps)) >= min_pts:
                queue += near(X, q, eps)
"""
SCAN = """def dbscan(X, eps, min_pts):
    labels, cluster = [0] * len(X), 0
    for p in range(len(X)):
        if labels[p] == 0 and len(near(X, p, eps)) < min_pts:
            labels[p] = -1
        if labels[p] == 0:
            labels[p] = cluster = cluster + 1
            grow(X, labels, near(X, p, eps), cluster, eps, min_pts)
    return labels
"""
HOMEWORK = f"{GROW}\n\n{SCAN}"
DEMONSTRATION = "\nopen('ran', 'w').close()\nprint(dbscan(input(), 1, 2))\n"


def written(text=HOMEWORK, name="hw3.py"):
    Path(name).write_text(text, "utf-8")
    return name


def captions(run, **options):
    return [frame.caption for frame in film_of(run, **options).steps]


def in_a_cell(text, scope, monkeypatch):
    """As Jupyter runs a cell: its text is in linecache, under a name that is no file."""
    name = f"/no/such/kernel/{len(scope)}.py"
    monkeypatch.setitem(linecache.cache, name, (len(text), None, text.splitlines(True), name))
    exec(compile(text, name, "exec"), scope)


def test_each_step_says_what_a_line_did_and_lights_it():
    run = sd.load("first-steps", algorithm=written(HOMEWORK + DEMONSTRATION), size=SMALL)
    assert captions(run)[:5] == [
        "hw3.py runs, and we watch the labels that it keeps in “labels”.",
        "Line 22 labels A as noise.",
        "Line 24 begins cluster 1 with B.",
        "Line 11 moves A from noise to cluster 1.",
        "Line 13 puts C in cluster 1.",
    ]
    assert {"13", HOMEWORK.splitlines()[12].strip(), "1 (3)"} <= set(texts(run.figure(4)))
    assert not any(frame.moments[0].ball for frame in film_of(run).steps)
    assert set(run.roles) == {"member", "noise"} and set(run.state(0).roles) == {"unlabelled"}
    assert (set(run.labels), run.check().verdict) == ({-1, 1, 2}, "same")
    assert not Path("ran").exists()
    audit(lambda: run, [run], labels=True)


def test_every_format_comes_from_one_run(cli, monkeypatch, caplog):
    runs = []
    monkeypatch.setattr(family, "watch", lambda *given: runs.append(1) or watch(*given))
    names = [f"a.{suffix}" for suffix in ("gif", "mp4", "png", "pdf", "html", "pptx", "srt")]
    options = "--algorithm", written(), "--size", "320x180", "--duration", 2
    cli("render", "first-steps", *options, "--steps", "0-3", *(f"-o{name}" for name in names))
    assert (len(runs), caplog.text.count("Called as `dbscan(X, eps, min_samples)`")) == (1, 1)
    assert mp4_facts("a.mp4")["frames"] == 60 and len(list(gif_frames("a.gif"))) > 5
    assert "labels[q] = cluster" in PdfReader("a.pdf").pages[3].extract_text()
    assert "Line 22 labels A as noise." in Path("a.srt").read_text("utf-8")


def test_a_bug_is_shown_judged_and_compared(cli):
    buggy = written(HOMEWORK.replace(">= min_pts", ">= 1"))
    assert "0,1,member,A" in cli("labels", "first-steps", "--algorithm", buggy).out
    assert "have the label 1" in cli("check", "first-steps", "--algorithm", buggy, status=1).out
    other = "algorithm=hw3.py,call=dbscan(X, min_pts=min_samples, eps=eps)"
    cli("compare", "first-steps", "--vs", other, "-o", "a.srt")
    assert "2 clusters merge into 1" in Path("a.srt").read_text("utf-8")


def test_it_gets_scaled_complete_rows_in_the_visiting_order():
    points = np.insert(sd.load("first-steps").points * (1, 100), 3, np.nan, axis=0)
    np.savetxt("a.csv", points, delimiter=",", header="x,y", comments="")
    run = sd.load("a.csv", eps=0.3, algorithm=written(), scale="minmax", order="reverse")
    rows = np.delete(np.arange(len(points)), 3)[::-1]
    assert partition(run.labels[rows]) == partition(oracle(run.points[rows], 0.3, 5).labels_)
    assert (run.roles[3], run.events[0].point) == ("skipped", rows[0])


def test_a_long_run_is_summarised_truly():
    run = sd.load("moons", algorithm=written())
    said = [cue for cue, *_ in audit(lambda: run, [run]).schedule(10, 50).cues()]
    assert len(said) < 20 and "Line 13 adds points to cluster 2." in said


def test_lines_are_named_as_their_author_finds_them(monkeypatch):
    written(GROW, "helpers.py")
    cells = [{"cell_type": "code", "source": text} for text in ("%matplotlib inline", GROW, SCAN)]
    scope = {"__name__": "__main__"}
    for text in GROW, SCAN:
        in_a_cell(text, scope, monkeypatch)
    for algorithm, first, second in [
        (written(f"from helpers import grow, near\n{SCAN}"), "Line 6", "Line 11 of helpers.py"),
        (
            written(json.dumps({"cells": cells}), "hw3.ipynb"),
            "Line 5 of code cell 3",
            "Line 11 of code cell 2",
        ),
        (scope["dbscan"], "Line 5", "Line 11 of the cell that defines near"),
    ]:
        run = sd.load("first-steps", algorithm=algorithm, size=SMALL)
        said = captions(run)
        assert said[1].startswith(f"{first} labels") and said[3].startswith(f"{second} moves")
        assert "if labels[q] == -1:" in texts(run.figure(3))
        audit(lambda run=run: run, [run])


def test_clusters_keep_names_that_are_no_numbers():
    run = sd.load("first-steps", algorithm=written(HOMEWORK.replace("cluster + 1", "cluster - 9")))
    assert "Line 24 begins cluster -18 with H." in captions(run)
    assert "-9 (7)" in texts(run.figure(size=SMALL)) and set(run.labels) == {-1, 0, 1}
    film = film_of(run)
    told = manifest(film, film.canvas(SMALL), np.arange(3), [])
    assert told["chapters"][0]["plots"][0]["clusters"][:2] == ["-9", "-18"]


def test_the_film_ends_on_what_is_returned():
    run = sd.load("first-steps", algorithm=written(HOMEWORK.replace("labels[p] = -1", "continue")))
    assert captions(run)[-2] == "In the program's result, P is noise."
    assert (run.state(-2).roles[-1], run.roles[-1]) == ("unlabelled", "noise")


def test_with_no_history_it_says_so_and_shows_the_result():
    def borrowed(X, eps, min_samples):
        return oracle(X, eps, min_samples).labels_

    run = sd.load("first-steps", algorithm=borrowed)
    assert run.check().verdict == "same"
    assert captions(run)[-1].startswith("No history of labels was found in borrowed")
    audit(lambda: run, [run], labels=True)


def test_a_program_may_call_this_package():
    def wrapper(X, eps, min_samples):
        return sd.trace(X, eps, min_samples).labels

    run = sd.load("first-steps")
    assert run.rerun(algorithm=wrapper).labels.tolist() == run.labels.tolist()


def test_a_class_and_a_call_in_the_stepper(caplog):
    shutil.copy(ROOT / "tests/programs/styles/class_with_data.py", "scanner.py")
    call = "model = Scanner(X, min_samples, eps); model.run()"
    run = sd.load("first-steps", algorithm="scanner.py", call=call, size=SMALL)
    stepper = run.stepper()
    assert stepper.until(sd.PointAssigned).point == 1
    stepper.rerun(eps=5)
    assert set(stepper.run.labels) == {1}
    stepper._session.undo()
    assert set(stepper.run.labels) == {-1, 1, 2} and caplog.text.count("Called as") == 1
    assert run.rerun(algorithm=written()).check().verdict == "same"


def test_generators_are_told_apart_by_what_they_yield():
    def labels(X, eps, min_samples):
        yield from oracle(X, eps, min_samples).labels_

    def events(a, b, c, extra=0):
        for point in a:
            yield sd.NoiseAssigned(point)

    assert sd.load("first-steps", algorithm=labels).check().verdict == "same"
    for each in events, partial(events, extra=1), lambda *given: events(*given):
        assert sd.load("first-steps", algorithm=each).events[0] == sd.NoiseAssigned(0)


def test_a_bug_that_leaves_no_cluster_is_not_blamed_on_eps():
    program = written(HOMEWORK.replace("< min_pts", "< 2 * min_pts"))
    said = str(sd.load("first-steps", algorithm=program))
    assert "look for a bug" in said and "raise eps" not in said
    assert "raise eps" in str(sd.load("first-steps", algorithm=program, eps=0.01))


def test_the_replay_of_a_hang_ends_on_the_loop_and_not_on_a_function_that_it_calls():
    text = HOMEWORK.replace("        if labels[q] == 0:", "        if True:")
    run, program = sd.load("first-steps"), Program(written(text), None, 0.2)
    recording = watch(program, Case.of(run.points, run.eps, run.min_samples))
    end = failure_film(run._setup, recording, list(program.files), "!").still()
    assert end.moments[0].lines == {f"{Path('hw3.py').resolve()}:9"}


ONLY_HERE = "min_pts == 7"


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (("", ""), ["--metric", "manhattan"], "Use --metric euclidean"),
        (("", ""), ["--weight", 1], "takes no weights"),
        (("", ""), ["--call", "dbscan(X"], "--call is not Python"),
        (("import math", "import nothing as math"), [], "Install nothing"),
        (("import math", "return"), [], "line 1: SyntaxError"),
        (("    return labels", "    return ("), [], "line 26: SyntaxError"),
        (("return labels", f"return labels[99] if {ONLY_HERE} else labels"), [], "line 26: Index"),
        (("    return labels", f"    while {ONLY_HERE}: pass\n    return labels"), [], "line 26."),
    ],
)
def test_what_cannot_be_watched_is_a_short_error(cli, monkeypatch, change, options, message):
    monkeypatch.setattr(family, "TRIAL_SECONDS", 0.5)
    Path("a.csv").write_text("w,x,y\n1,0,0\n1,1,1\n")
    given = (
        "a.csv",
        "--eps",
        1,
        "--min-samples",
        7,
        "--algorithm",
        written(HOMEWORK.replace(*change)),
    )
    assert message in cli("labels", *given, *options, status=2).err.splitlines()[-1]


@pytest.mark.parametrize("keys", ['algorithm = "a.ipynb"', 'call = "f()"', 'vs = [{call = "f()"}]'])
@pytest.mark.parametrize("start", ["points = [[0, 0]]", 'source = "moons"\n[[chapter]]'])
def test_no_scene_or_lesson_names_code(start, keys):
    with pytest.raises(sd.InputError, match="never runs code"):
        sd.load(written(f"{start}\n{keys}", "a.toml"), algorithm=written())


@pytest.mark.parametrize(
    ("change", "line", "last_step", "proof"),
    [
        ((">= min_pts", ">= 1"), 13, "puts H in cluster 1. That label stays", "Cores E and H"),
        (("< min_pts", "< 6"), 22, "labels B as noise. That label stays", "B has 5 points"),
        (("== -1", "== -5"), 22, "labels P as noise.", "The program has ended. A is 1.34"),
        (
            ("return labels", "return min_pts == 4 and X[0][1] < 9 and 1 / 0 or labels"),
            26,
            "P",
            "!",
        ),
    ],
)
def test_the_replay_of_a_failure_ends_on_its_line_and_its_proof(change, line, last_step, proof):
    run, program = sd.load("first-steps"), Program(written(HOMEWORK.replace(*change)), None, 3)
    recording = watch(program, Case.of(run.points, run.eps, run.min_samples))
    film = failure_film(run._setup, recording, list(program.files), "!")
    *_, step, end = film.steps
    assert last_step in step.caption and end.caption.startswith(proof) and end == film.still()
    assert end.moments[0].lines == {f"{Path('hw3.py').resolve()}:{line}"}
    assert list(film.schedule(10, 50))[-1][0] == end


def test_a_replay_lights_the_line_that_raised_before_any_label():
    said = "The program stops: hw3.py, line 5: TypeError: no."
    recording = Recording([], [], None, None, "exception", said)
    film = failure_film(sd.load("first-steps")._setup, recording, [written()], said)
    last, _ = list(film.schedule(10, 50))[-1]
    assert (last.caption, last.moments[0].lines) == (said, {"hw3.py:5"})
    assert "def near(X, p, eps):" in texts(film.figure())
