import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_moons
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from support import grid_cases, on_a_line, oracle, partition, scatter

import stepdbscan as sd

GRID = np.random.default_rng(3).integers(22, size=(150, 2))


def homework(points, eps, min_samples, bug):
    """DBSCAN as a student writes it, with one bug."""
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    near = distances < eps if bug == "strict-eps" else distances <= eps
    core = near.sum(axis=1) - (bug == "self-not-counted") >= min_samples
    labels, cluster = {}, -1
    for seed in range(len(points)):
        if seed in labels or not core[seed]:
            labels.setdefault(seed, -1)
            continue
        labels[seed] = cluster = cluster + 1
        queue = [seed]
        for point in queue:
            for other in np.flatnonzero(near[point]):
                free = other not in labels or (labels[other] < 0 and bug != "noise-not-reclaimed")
                if free and (core[other] or bug != "borders-dropped"):
                    labels[other] = cluster
                    queue += [other] if core[other] or bug == "grew-through-border" else []
    return [labels[point] for point in range(len(points))]


@pytest.mark.parametrize(
    "bug",
    [
        "strict-eps",
        "self-not-counted",
        "noise-not-reclaimed",
        "grew-through-border",
        "borders-dropped",
    ],
)
@pytest.mark.parametrize("seed", range(4))
def test_each_usual_bug_is_named(bug, seed):
    points = np.random.default_rng(seed).permutation(GRID)
    found = sd.trace(points, 2, 6).check(homework(points, 2, 6, bug))
    assert (found.verdict, found.cause) == ("wrong", bug)
    assert bug in str(found)


@pytest.mark.parametrize(
    ("points", "eps"),
    [(on_a_line(0.1, 0.2, 0.3, 0.4), 0.1), (on_a_line(1700000000, 1700000001, 1700000009), 2)],
)
def test_scikit_learns_own_rounding(points, eps):
    found = sd.trace(points, eps, 2).check(
        DBSCAN(eps=eps, min_samples=2, algorithm="brute").fit(points).labels_
    )
    assert (found.verdict, found.cause) == ("legal", "rounding")


@pytest.mark.parametrize("label", [-1, 1, 9])
def test_one_wrong_core_is_found_and_not_explained_away(label):
    run = sd.load("two-blobs")
    labels = run.labels
    labels[17] = label
    found = run.check(labels)
    assert (found.verdict, found.cause, found.points) == ("wrong", "unknown", [17])


@given(grid_cases(150), st.integers(0, 99))
def test_any_shuffled_run_is_same_or_legal_with_an_order_that_gives_it(case, seed):
    points, eps, min_samples = case
    order = np.random.default_rng(seed).permutation(len(points))
    theirs = oracle(points[order], eps, min_samples).labels_[np.argsort(order)]
    run = sd.trace(*case)
    found = run.check(theirs)
    assert found.verdict == ("same" if partition(theirs) == partition(run.labels) else "legal")
    assert partition(run.rerun(order=found.order).labels) == partition(theirs)


def test_legal_labels_that_no_order_gives():
    run = sd.load("watermelon")
    labels = run.labels
    labels[3], labels[6], labels[22] = 2, 0, 1
    found = run.check(labels)
    assert (found.verdict, found.order) == ("legal", None)
    assert "No row order" in str(found)


@pytest.mark.parametrize(
    "save",
    [
        lambda labels: np.savetxt("theirs", labels),
        lambda labels: Path("theirs").write_text(str(labels)),
        lambda labels: Path("theirs").write_text(str(labels.tolist())),
        lambda labels: Path("theirs").write_text("\r\n".join(map(str, labels)), "utf-16"),
        lambda labels: pd.Series(labels).to_csv("theirs"),
        lambda labels: pd.Series(labels).to_csv("theirs", index=False),
        lambda labels: pd.DataFrame({"label": labels}).to_csv("theirs", index=False),
        lambda labels: pd.DataFrame({"x": 0.5, "Label": labels}).to_csv("theirs", sep=";"),
        lambda labels: pd.DataFrame({"point": range(30), "label": labels})[::-1].to_csv("theirs"),
        lambda labels: (np.save("t.npy", labels), Path("t.npy").rename("theirs")),
    ],
)
def test_labels_as_people_save_them(cli, save):
    save(sd.load("watermelon").labels)
    assert cli("check", "watermelon", "theirs").out.startswith("same")


def test_the_noise_label_and_the_exit_status(cli):
    labels = sd.load("watermelon").labels
    np.savetxt("r.txt", labels + 1, "%d")
    assert "Noise was taken to be 0" in cli("check", "watermelon", "r.txt").out
    told = cli("check", "watermelon", "r.txt", "--json", "--noise-label", -1, status=1)
    assert json.loads(told.out)["verdict"] == "wrong"
    found = json.loads(cli("check", "watermelon", "r.txt", "--json", "--noise-label", 0).out)
    assert (found["verdict"], found["cause"]) == ("same", None)
    assert (
        sd.load("watermelon")
        .check([f"C{k}" if k >= 0 else "Noise" for k in labels], "noise")
        .verdict
        == "same"
    )
    assert "30 labels for 14 points" in cli("check", "first-steps", "r.txt", status=2).err


def test_a_shuffled_table_is_matched_by_its_coordinates():
    table = pd.DataFrame(sd.load("watermelon").points * (1, 1000), columns=["a", "b"])
    table.loc[30] = [0.5, None]
    table.to_csv("data.csv", index=False)
    shuffled = table.dropna().sample(frac=1, random_state=0)
    shuffled["label"] = sd.trace(shuffled, 0.75, 5, scale="standard").labels
    shuffled.to_csv("theirs.csv", index=False)
    run = sd.load("data.csv", eps=0.75, scale="standard")
    assert len(set(run.labels)) > 2
    assert {run.check(each).verdict for each in ("theirs.csv", shuffled)} <= {"same", "legal"}


def test_offending_points_are_shown_in_their_numbering():
    labels = 7 - sd.load("two-blobs").labels
    labels[200], labels[17] = -1, 6
    assert "17     6      core of cluster 7" in str(sd.load("two-blobs").check(labels))


@pytest.mark.slow
def test_two_clusters_merged_into_one_are_wrong():
    run = sd.trace(make_moons(5000, noise=0.03, random_state=1)[0], 0.2, 5)
    assert run.check(np.zeros(5000)).verdict == "wrong"


def is_legal(points, eps, min_samples, labels, border):
    """The definition, pair by pair."""
    near = np.linalg.norm(points[:, None] - points, axis=2) <= eps * (1 + 1e-9)
    core = near.sum(axis=1) >= min_samples
    joined = near[core][:, core]
    for _ in range(7):
        joined = joined @ joined
    if (labels[core] < 0).any() or (joined != (labels[core, None] == labels[core])).any():
        return False
    allowed = [set(labels[row & core]) if border != "none" else set() for row in near[~core]]
    return all(label in (each or {-1}) for label, each in zip(labels[~core], allowed, strict=True))


def damaged(labels, how, rng):
    labels, (a, b) = labels.copy(), rng.integers(len(labels), size=2)
    if how == "merge":
        labels[labels == labels[a]] = labels[b]
    elif how == "split":
        labels[(labels == labels[a]) & (rng.random(len(labels)) < 0.5)] = labels.max() + 1
    elif how == "swap":
        labels[[a, b]] = labels[[b, a]]
    else:
        labels[a] = rng.integers(-1, labels.max() + 2)
    return labels


@given(
    grid_cases(),
    st.lists(st.sampled_from(["merge", "split", "swap", "change"]), max_size=2),
    st.sampled_from(["first", "nearest", "none"]),
    st.integers(0, 999),
)
def test_the_verdict_is_the_definitions(case, damages, border, seed):
    # In whole numbers, where rounding excuses nothing.
    case, rng = ((case[0] * 10).round(), case[1] * 10, case[2]), np.random.default_rng(seed)
    run = sd.trace(*case, border=border, order="random", seed=seed)
    theirs = run.rerun(seed=seed + 1).labels
    for how in damages:
        theirs = damaged(theirs, how, rng)
    theirs = np.append(rng.permutation(theirs.max() + 1), -1)[theirs]
    same = partition(theirs) == partition(run.labels)
    expected = "same" if same else "legal" if is_legal(*case, theirs, border) else "wrong"
    with pytest.MonkeyPatch.context() as patch:
        # The search for a cause would take most of the time, and has tests of its own.
        patch.setattr("stepdbscan.families.dbscan.reports.bugs.BUGS", {})
        found = run.check(theirs, noise_label=-1)
    assert (found.verdict, bool(found.points)) == (expected, not same)


def test_a_fitted_model():
    points = scatter(200) * (1, 50)
    assert sd.trace(points, 1).check(DBSCAN(1).fit(points)).verdict == "same"
    scaled = make_pipeline(StandardScaler(), DBSCAN(0.25)).fit(points)
    assert sd.trace(points, 0.25, scale="standard").check(scaled).verdict == "same"
    with pytest.raises(sd.InputError, match="Fit it first"):
        sd.trace(points, 1).check(DBSCAN())


@pytest.mark.parametrize(
    ("scaler", "eps", "scale"), [(MinMaxScaler, 0.07, "minmax"), (StandardScaler, 0.25, "standard")]
)
def test_scaled_columns_are_named(scaler, eps, scale):
    points = scatter(200) * (1, 50)
    found = sd.trace(points, eps).check(DBSCAN(eps).fit(scaler().fit_transform(points)))
    assert (found.verdict, found.cause) == ("wrong", f"scaled-{scale}")
    assert f'scale="{scale}"' in str(found)


def test_a_models_noise_is_never_guessed_and_its_settings_are_compared():
    points = on_a_line(0, 9, 18, 50, 50.5)
    run = sd.trace(points, 1, 2)
    for theirs in DBSCAN(10, min_samples=2).fit(points), run.rerun(eps=10):
        found = run.check(theirs)
        assert (found.verdict, found.differences) == ("wrong", ["eps = 10, not 1"])
    found = run.check(DBSCAN(1, min_samples=2, metric="minkowski", p=1).fit(points))
    assert found.verdict == "same" and "metric = manhattan, not euclidean" in str(found)
    assert run.check(DBSCAN(1, metric="l2").fit(points)).differences == ["min_samples = 5, not 2"]


def test_all_zeros_are_one_cluster_unless_said_to_be_noise():
    run = sd.trace(on_a_line(0, 9, 18), 1, 2)
    found = run.check([0, 0, 0])
    assert found.verdict == "wrong" and "If it is noise" in str(found)
    assert run.check([0, 0, 0], noise_label=0).verdict == "same"


@pytest.mark.parametrize("algorithm", ["hdbscan", "optics", "kmeans", "agglomerative"])
def test_another_algorithm_is_refused_before_eps_is_asked_for(cli, algorithm):
    Path("d.csv").write_text("x\n0\n1\n2\n10\n11\n12\n")
    told = cli("check", "d.csv", "l.txt", "--algorithm", algorithm, status=2).err
    assert f"not those of {algorithm}" in told


@pytest.mark.parametrize("key", ["chapters", "Chapter", "chaptre"])
def test_a_misspelt_chapter_is_named(cli, key):
    Path("t.toml").write_text(f"source = 'moons'\n[[{key}]]\ntitle = 'A'\n")
    assert "Did you mean 'chapter'" in cli("render", "t.toml", "-o", "a.srt", status=2).err


def test_radians_are_named():
    places, eps = scatter(200) + np.array([50, 10]), 6 / 6371.0088
    theirs = DBSCAN(eps, metric="haversine").fit(np.radians(places))
    assert sd.trace(places, 6, metric="haversine").check(theirs).verdict == "same"
    assert sd.trace(places, eps, metric="haversine").check(theirs.labels_).cause == "eps-in-radians"
    assert sd.trace(np.radians(places), 6, metric="haversine").check(theirs).cause == "radians"
