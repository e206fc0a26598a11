"""Every film of DBSCAN says only what is true."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import scatter

import stepdbscan as sd
from claims.claims import audit, checkers, english
from claims.tables import examples, tables
from claims.truth import Truth
from stepdbscan.families.dbscan.films.narration import DbscanNarrator
from stepdbscan.story.shots import Clock

FORMS = st.fixed_dictionaries(
    {
        "algorithm": st.sampled_from(["classic", "classic", "cores-first", "graph"]),
        "border": st.sampled_from(["first", "nearest", "none"]),
        "order": st.sampled_from(["rows", "random"]),
    }
)
LOOKS = st.fixed_dictionaries(
    {
        "step": st.sampled_from(["auto", "auto", "event", "point", "wave", "cluster"]),
        "duration": st.sampled_from([None, None, 8, 25]),
    }
)
VARIATIONS = st.sampled_from(
    [
        {"eps": 0.9},
        {"eps": 1.5},
        {"eps": 2.3},
        {"min_samples": 2},
        {"min_samples": 5},
        {"eps": 2.3, "min_samples": 9},
        {"order": "reverse"},
        {"algorithm": "classic", "border": "none"},
        {"algorithm": "graph", "border": "nearest"},
        {"metric": "chebyshev"},
        {"scale": "standard"},
        {"weight": None},
    ]
)


def test_every_line_has_a_checker_or_claims_nothing():
    # The notes of the players are put together in the browser; test_notes.py checks their facts.
    lines = {key for key in english() if not key.startswith("player_")}
    assert sorted(lines - checkers().keys()) == []
    assert sorted(checkers().keys() - english().keys()) == []


def test_a_false_caption_is_caught(monkeypatch):
    monkeypatch.setattr(DbscanNarrator, "_so_far", lambda _, key: key)
    run = sd.trace([0, 1, 2], 1.2, 3, border="nearest")
    with pytest.raises(AssertionError, match=r"False: .*complete"):
        audit(lambda: run, [run])


@examples(0.3)
@given(tables(), FORMS, LOOKS)
def test_a_run(table, form, looks):
    run = sd.trace(table[0], **table[1], **form)
    audit(lambda: run, [run], quiz=True, **looks)


@pytest.mark.parametrize("algorithm", ["classic", "cores-first", "graph"])
@pytest.mark.parametrize("border", ["first", "nearest"])
def test_the_panels_of_a_run(algorithm, border):
    run = sd.load(
        "stolen-border" if border == "first" else "first-steps", algorithm=algorithm, border=border
    )
    audit(lambda: run, [run], labels=True, quiz=True)


@examples(0.2)
@given(
    tables(metrics=("euclidean", "manhattan")),
    FORMS,
    st.lists(VARIATIONS, min_size=1, max_size=2, unique_by=str),
)
def test_a_comparison(table, form, variations):
    run = sd.trace(table[0], **table[1], **form)
    others = [run.rerun(**each) for each in variations]
    titled = [each | {"title": f"run {n}"} for n, each in enumerate(variations, 1)]
    audit(lambda: run.compare(*titled), [run, *others])


def test_the_panels_of_a_comparison():
    run = sd.load("watermelon")
    others = [run.rerun(eps=0.08), run.rerun(algorithm="kmeans", k=2)]
    audit(lambda: run.compare(*others), [run, *others], labels=True)


@examples(0.3)
@given(tables(), FORMS, st.randoms(use_true_random=False))
def test_the_reports(table, form, random):
    run = sd.trace(table[0], **table[1], **form)
    a, b = (random.randrange(len(table[0])) for _ in "ab")
    for report in run.borders(), run.why(a), run.why(a, b), run.borders(shuffles=1 + a % 2):
        audit(lambda report=report: report, [run], moving=False)


@pytest.mark.parametrize("border", ["first", "nearest", "none"])
def test_the_close_ups_of_contested_points(border):
    run = sd.trace(scatter(1500), 0.024, 5, border=border)
    assert len(audit(run.borders, [run], labels=True, moving=False).still().moments) == 5


@pytest.mark.parametrize("scene", ["watermelon", "stolen-border", "contested-border"])
@pytest.mark.parametrize("border", ["first", "nearest"])
def test_a_race(scene, border):
    run = sd.load(scene, border=border)
    rival = run.borders()._made(True).chapters[0].story.narrators[1].history.algorithm.settings
    audit(run.borders, [run, run.rerun(order=rival.order)])


def test_a_race_among_specks_keeps_the_camera_on_each_point_that_it_names():
    film = sd.trace(scatter(1500), 0.024, 5).borders()._made(True)
    shots = film.chapters[0].story.shots(Clock(10, moving=True))
    last_frames = {shot.frames[-1].caption: shot.frames[-1] for shot in shots}
    takings = [frame for caption, frame in last_frames.items() if "gets to" in caption]
    home = film.canvas((640, 360)).picture(0).plots[0].viewport
    assert takings
    for frame in takings:
        moment = frame.moments[0]
        assert set(moment.marked) <= set(home.through(moment.camera).seen(0).tolist())
        assert f"gets to #{moment.marked[0]} " in frame.caption


def careless(more, steals, grows_all):
    """A user's generator, with any of three bugs."""

    def mine(points, neighbours, min_samples):
        label, cluster = {}, -1
        for p in points:
            if p in label:
                continue
            yield sd.NeighboursCounted(p, len(neighbours(p)) - more)
            if len(neighbours(p)) < min_samples + more:
                label[p] = -1
                yield sd.NoiseAssigned(p)
                continue
            label[p] = cluster = cluster + 1
            yield sd.ClusterOpened(p, cluster)
            for q, core in (queue := [(p, p)]):
                yield sd.PointVisited(q, "take")
                if len(neighbours(q)) < min_samples + more and not grows_all:
                    yield sd.BorderAssigned(q, cluster, core)
                    continue
                yield sd.CoreMarked(q, cluster)
                for r in neighbours(q):
                    if label.get(r, -1) == -1 or (steals and label[r] != cluster):
                        label[r] = cluster
                        queue.append((r, q))
                        yield sd.PointEnqueued(r, cluster, q)
            yield sd.ClusterClosed(cluster, 99)

    return mine


@examples(0.2)
@given(tables(weights=False), st.integers(-1, 1), st.booleans(), st.booleans(), LOOKS)
def test_a_users_generator(table, more, steals, grows_all, looks):
    run = sd.trace(table[0], **table[1], algorithm=careless(more, steals, grows_all))
    audit(lambda: run, [run], **looks)


@examples(0.2)
@given(tables(), FORMS)
def test_a_badge_compares_only_a_whole_count(table, form):
    run = sd.trace(table[0], **table[1], **form)
    counts, shots = (
        Truth(run).counts,
        run._made(True).chapters[0].story.shots(Clock(10, moving=True)),
    )
    frames = [s.motion(t) for s in shots if s.motion for t in (0.1, 0.5, 0.9, 1)]
    for ball in filter(None, (frame.moments[0].ball for frame in frames)):
        if ball.count and ball.count.complete:
            assert np.isclose(ball.count.so_far, counts[ball.point])


def test_another_run_is_compared_if_it_has_the_same_rows():
    run = sd.trace([0, 1, 2, 4, 5, 6], 1.2, 2)
    assert (
        "2 clusters merge into 1"
        in run.compare(sd.trace(run.points, 2.2, 2))._made(False).still().caption
    )
    with pytest.raises(sd.InputError, match="same rows"):
        run.compare(sd.trace(run.points[::-1], 1.2, 2))
    with pytest.raises(sd.InputError, match="runs or dicts"):
        run.compare([{"eps": 2}])


CROSSES = [[0, 0], [0, 1], [-1, 0], [0, -1], [1, 0], [2, 0], [2, 1], [3, 0], [2, -1], [9, 9]]


def captions(film):
    shots = film.chapters[0].story.shots(Clock(10, moving=True))
    return "\n".join(shot.frames[-1].caption for shot in shots)


def test_neighbouring_stretches_are_counted_together():
    run = sd.trace([[x, 0] for x in (0, 3, 9, 12, 15, 19, 25, 30)], eps=1, min_samples=1)
    assert "more clusters grow" in captions(audit(lambda: run, [run]))


def test_no_link_is_claimed_where_none_is_made():
    run = sd.trace(CROSSES, 1, 4, algorithm="graph")
    assert "so nothing merges" in captions(audit(lambda: run, [run]))


def test_a_comparison_says_where_the_points_of_new_and_lost_clusters_go():
    wide, narrow = sd.trace(CROSSES, 1, 4), sd.trace(CROSSES, 0.5, 1)
    found = audit(lambda: wide.compare(narrow), [wide, narrow]).still().caption
    assert "8 new clusters appear and 7 points leave their clusters for new ones" in found
    lost = audit(lambda: narrow.compare(wide), [narrow, wide]).still().caption
    assert "8 clusters vanish and 7 points go over to the remaining clusters" in lost
