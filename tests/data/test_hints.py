"""A mistaken name or place gets the hint that fits it."""

from pathlib import Path

import numpy as np
import pytest

import stepdbscan as sd


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("n_clusters", "k"),
        ("n_cluster", "k"),
        ("minPts", "min_samples"),
        ("MinPoints", "min_samples"),
        ("min_points", "min_samples"),
        ("epsilon", "eps"),
        ("radius", "eps"),
        ("random_state", "seed"),
        ("min_clustersize", "min_cluster_size"),
    ],
)
def test_the_usual_name_of_an_option_leads_to_ours(cli, given, meant):
    with pytest.raises(sd.InputError, match=f"Did you mean '{meant}'"):
        sd.trace([[0, 0]], **{given: 2})
    Path("s.toml").write_text(f"points = [[0, 0]]\n{given} = 2")
    assert f"Did you mean '{meant}'" in cli("labels", "s.toml", status=2).err
    flag = meant.replace("_", "-")
    assert f"'--{flag}'" in cli("labels", "smiley", f"--{given}=2", status=2).err


@pytest.mark.parametrize("line", ["eps = 0.3", 'theme = "dark"', 'algorithm = "graph"', "k = 2"])
@pytest.mark.parametrize(
    "head", ["points = [[0, 0]]", 'source = "moons"\n[[chapter]]\ntitle = "A"']
)
def test_an_option_under_wording_is_to_be_moved(cli, head, line):
    Path("s.toml").write_text(f"{head}\n[wording]\n{line}")
    assert "Move it above the table" in cli("render", "s.toml", "-o", "a.srt", status=2).err


def test_source_in_a_scene_leads_to_file_or_a_chapter(cli):
    Path("s.toml").write_text('source = "moons"')
    told = cli("render", "s.toml", "-o", "a.srt", status=2).err
    assert "file =" in told and "[[chapter]]" in told


@pytest.mark.parametrize(
    ("options", "named", "unnamed"),
    [
        ({"twists": ["tie"], "eps": 1.5, "min_samples": 4}, "such as sqrt(2)", "min_samples"),
        ({"twists": ["contested"], "min_samples": 3}, "contested at min_samples = 3", "tie"),
        ({"min_samples": 2}, "needs a border point", "eps"),
        ({"eps": 40}, "eps = 40 does not suit", "min_samples"),
    ],
)
def test_an_impossible_exercise_names_its_one_cause(options, named, unnamed):
    with pytest.raises(sd.InputError) as error:
        sd.exercise(seed=1, **options)
    assert named in str(error.value) and unnamed not in str(error.value)


def test_a_drowned_column_is_noticed_among_three():
    lakes = np.random.default_rng(0).normal(size=(60, 3)) * [300, 20, 1]
    assert "as far as column 3, and drowns it" in str(sd.trace(lakes, 50).tune())
