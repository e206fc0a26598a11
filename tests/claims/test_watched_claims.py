"""What is said of a recording is true, whatever a program may have done."""

from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from support import grid_cases

import stepdbscan as sd
from claims import claims
from claims.truth import Truth
from claims.watched import fits_a_legal_result
from stepdbscan.families.dbscan.watched.failure import failure_film
from stepdbscan.programs.recording import NOISE, UNLABELLED, LabelChange, Recording

FEWER = settings(max_examples=settings().max_examples // 2 + 1)


def made_up(run, seed):
    """A right result with a few labels spoilt, reached in any order and with some detours."""
    rng, result = np.random.default_rng(seed), run.labels
    count, top = len(result), result.max() + 2
    result[rng.integers(count, size=seed % 3)] = rng.integers(NOISE, top)
    detours = [(rng.integers(count), rng.integers(UNLABELLED, top)) for _ in range(seed % 7)]
    rows = rng.permutation(count)[: count - seed % 4 // 2 * 2]
    held, changes = [UNLABELLED] * count, []
    for row, cluster in [*detours, *zip(rows, result[rows], strict=True)]:
        if held[row] != cluster:
            held[row] = cluster
            changes.append(LabelChange(int(row), int(cluster), __file__, 1 + 2 * int(cluster < 0)))
    return Recording(changes, list(map(str, range(top))), result.tolist(), "labels")


def audit_replay(run, recording, labels=False, strict_test=None):
    """Returns the film, and the run that it draws."""
    run = run.rerun(title="A failure")

    def film(_):
        return failure_film(run._setup, recording, [__file__], "", strict_test)

    drawable = SimpleNamespace(_with=lambda _: SimpleNamespace(_made=film))
    replay = run.rerun(algorithm=type(film(True).chapters[0].story.narrator.algorithm))
    with mock.patch.object(Truth, "given", replay.labels, create=True):
        return claims.audit(lambda: drawable, [replay], labels=labels), replay


@FEWER
@given(grid_cases(16), st.integers(0, 9999))
def test_a_replay_stops_at_the_first_fault_and_proves_it(case, seed):
    run = sd.trace(*case)
    recording = made_up(run, seed)
    film, replay = audit_replay(run, recording)
    is_legal = fits_a_legal_result(Truth(run), dict(enumerate(recording.result)))
    assert bool(film.still().moments[0].marked) != is_legal
    if not any("no right answer" in frame.caption for frame in film.steps):
        assert replay.labels.tolist() == recording.result


def test_a_strict_test_is_lit_when_it_is_named():
    Path("near.py").write_text("is_near = gap < eps\n")
    run = sd.load("first-steps")
    recording = Recording([LabelChange(0, NOISE, "near.py", 1)], [], [NOISE] * 14, "labels")
    film, _ = audit_replay(run, recording, strict_test=("near.py", 1))
    assert film.still().caption.endswith("leaves out a distance of exactly eps.")


def test_the_long_stretches_and_the_panels():
    run = sd.load("moons")
    recording = made_up(run, 42)
    in_turn = sorted(recording.changes, key=lambda change: change.cluster)
    audit_replay(run, recording)
    audit_replay(run, recording._replace(changes=in_turn))
    small = sd.load("first-steps")
    audit_replay(small, made_up(small, 6), labels=True)
