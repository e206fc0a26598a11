"""A user's own generator."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from pypdf import PdfReader
from support import SMALL, film_of, gif_frames, grid_cases, mp4_facts, oracle, texts

import stepdbscan as sd

MINE = """import stepdbscan as sd


def mine(points, neighbours, min_samples):
    '''With no counts, no visits to queued points, no contests and no closings.'''
    label, cluster = {}, 0
    for p in points:
        if p in label:
            continue
        yield sd.PointVisited(p)
        if len(neighbours(p)) < min_samples:
            label[p] = -1
            yield sd.NoiseAssigned(p)
            continue
        label[p] = cluster = cluster + 1
        yield sd.ClusterOpened(p, cluster)
        yield from grow(p, cluster, label, neighbours, min_samples)


def grow(seed, cluster, label, neighbours, min_samples):
    queue = [(seed, seed)]
    for q, core in queue:
        if len(neighbours(q)) < min_samples:
            yield sd.BorderAssigned(q, cluster, core)
            continue
        yield sd.CoreMarked(q, cluster)
        for r in neighbours(q):
            if label.get(r) == -1:
                label[r] = cluster
                yield sd.NoiseReclaimed(r, cluster, q)
            elif r not in label:
                label[r] = cluster
                queue.append((r, q))
                yield sd.PointEnqueued(r, cluster, q)
"""


def written(text=MINE):
    Path("mine.py").write_text(text)
    return "mine.py:mine"


@given(grid_cases())
def test_its_labels_come_from_its_events_and_every_step_has_a_caption(case):
    run = sd.trace(*case, algorithm=written())
    labels = oracle(*case).labels_
    assert run.labels.tolist() == (labels + (labels >= 0)).tolist()
    assert (run.check().verdict, run.state(-1).queue) == ("same", [])
    assert all(frame.caption.endswith(".") for frame in film_of(run).steps)
    assert len(film_of(run).steps) == len(case[0]) + 2


@pytest.mark.slow
def test_every_format_shows_its_source(cli):
    names = [f"a.{suffix}" for suffix in ("gif", "mp4", "pdf", "html", "svg", "pptx", "vtt")]
    options = "--algorithm", written(), "--size", "640x360", "--duration", 3
    cli("render", "first-steps", *options, *(f"-o{name}" for name in names))
    assert mp4_facts("a.mp4")["frames"] == 90
    assert len(list(gif_frames("a.gif"))) > 5
    # Slides follow the film, and in three seconds it has no beat for a reclaimed point.
    cli("render", "first-steps", *options[:4], "-oa.pdf")
    pages = [page.extract_text() for page in PdfReader("a.pdf").pages]
    assert any("yield sd.NoiseReclaimed(r, cluster, q)" in page for page in pages)
    assert not any("With no counts" in page for page in pages)
    assert json.loads(cli("events", "first-steps", *options[:2]).out.splitlines()[0])["point"] == 0


def test_the_line_that_yielded_is_lit_and_in_view():
    run = sd.load("first-steps", algorithm=written(), size=SMALL)
    for number, event in enumerate(run.events, 1):
        (line,) = film_of(run, step="event").steps[number].moments[0].lines
        source = MINE.splitlines()[int(line) - 1].strip()
        assert type(event).__name__ in source
        assert number > 8 or source in texts(run.figure(number))
    assert run.stepper().until(sd.NoiseReclaimed) == sd.NoiseReclaimed(0, 1, 1)


def test_a_bug_is_drawn_as_it_behaves_and_is_judged(cli):
    buggy = written(MINE.replace("< min_samples", "<= min_samples"))
    run = sd.load("first-steps", algorithm=buggy)
    assert (run.roles[3], run.check().cause) == ("border", "self-not-counted")
    captions = [frame.caption for frame in film_of(run).steps]
    assert any("The code makes D a border point" in caption for caption in captions)
    assert "self-not-counted" in cli("check", "first-steps", "--algorithm", buggy, status=1).out


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("yield 3", "line 4: yielded 3"),
        ("yield sd.PointVisited", "line 4: yielded <class"),
        ("yield sd.PointVisited(99)", "line 4: PointVisited cannot have point = 99"),
        ("yield sd.PointVisited(-1)", "line 4: PointVisited cannot have point = -1"),
        ("yield sd.PointVisited(1.5)", "line 4: PointVisited cannot have point = 1.5"),
        ("yield sd.CoreMarked(0, 0)", "line 4: CoreMarked is impossible.*ClusterOpened first"),
        ("yield sd.NoiseReclaimed(0, 0, 1)", "line 4.*point 0 is unvisited, and must be noise"),
        ("yield sd.ClusterClosed(0, 3)", "line 4.*not yet opened"),
        ("yield sd.CoreMarked(0)", "line 4: TypeError"),
        ("yield 1 / 0", "line 4: ZeroDivisionError"),
        ("yield neighbours(77)", "line 4: neighbours.. takes one of the points, not 77"),
        ("yield exit()", "line 4: SystemExit"),
        ("while True: yield sd.PointVisited(0)", "line 4: still yielding.*endless loop"),
        ("yield from mine(points, neighbours, 1)", "line 4: RecursionError"),
        ("return [0]", "line 2: the function must yield"),
        ("yield (", "line 4: SyntaxError"),
    ],
)
def test_a_fault_is_one_line_with_the_users_line_number(cli, body, message):
    written(
        f"import stepdbscan as sd\ndef mine(points, neighbours, min_samples):\n  pass\n  {body}\n"
    )
    with pytest.raises(sd.InputError, match=f"^mine.py, {message}"):
        _ = sd.load("first-steps", algorithm="mine.py:mine").labels
    assert (
        cli("labels", "first-steps", "--algorithm", "mine.py:mine", status=2).err.count("\n") == 1
    )


@pytest.mark.parametrize("line", ['algorithm = "mine.py:mine"', 'vs = [{algorithm = "mine.py:f"}]'])
def test_a_scene_never_runs_code(line):
    written("open('ran', 'w').close()")
    Path("a.toml").write_text(f"points = [[0, 0]]\neps = 1\n{line}")
    with pytest.raises(sd.InputError, match="never runs code"):
        sd.load("a.toml").compare()
    assert not Path("ran").exists()
