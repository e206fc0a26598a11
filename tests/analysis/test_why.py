import json
import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from support import grid_cases, texts

import stepdbscan as sd


@given(grid_cases(40))
def test_every_chain_runs_from_the_seed_through_cores(case):
    run = sd.trace(*case)
    seeds = {e.cluster: e.point for e in run.events if isinstance(e, sd.ClusterOpened)}
    for point, label in enumerate(run.labels):
        why = run.why(point)
        assert why.chain[:1] + why.chain[-1:] == ([seeds[label], point] if label >= 0 else [])
        assert why.count == len(why.neighbours) + 1
        for a, b in pairwise(why.chain):
            assert run.roles[a] == "core"
            assert np.linalg.norm(case[0][a] - case[0][b]) <= case[1] * 1.000001


@pytest.mark.parametrize(
    ("a", "b", "relation", "forward", "backward", "chain"),
    [
        ("B", "A", "directly density-reachable", "directly density-reachable", "none", "BA"),
        ("F", "B", "density-reachable", "none", "density-reachable", "BDF"),
        ("D", "E", "directly density-reachable", *["directly density-reachable"] * 2, "DE"),
        ("A", "G", "density-connected", "none", "none", "ABEG"),
        ("G", "N", "density-connected", "none", "none", "GHKLN"),
        ("B", "H", "none", "none", "none", ""),
    ],
)
def test_relations(a, b, relation, forward, backward, chain):
    run = sd.load("first-steps")
    found = run.why(a, b)
    assert (found.relation, found.forward, found.backward) == (relation, forward, backward)
    names = "".join(run.names[point] for point in found.chain)
    assert (len(names), names[:2], names[-1:]) == (len(chain), chain[:2], chain[-1:])


def test_noise_is_told_how_near_it_came(cli):
    assert (
        "The nearest core, x18, is 0.1737 away: 0.0637 too far."
        in cli("why", "watermelon", "x11").out
    )
    assert json.loads(cli("why", "watermelon", "x11", "--json").out)["role"] == "noise"


def test_it_is_drawn():
    run = sd.load("first-steps")
    assert any("a chain of cores reaches it" in text for text in texts(run.why("F").figure()))
    assert "F is density-reachable from B." in texts(run.why("F", "B").figure())


def test_an_unknown_point(cli):
    assert "Did you mean 'x30'" in cli("why", "watermelon", "x300", status=2).err


def test_a_tie_is_called_a_tie_and_former_noise_is_mentioned():
    assert "cores tie" in str(sd.load("contested-border", border="nearest").why("G"))
    assert "has the nearest" in str(sd.load("first-steps", border="nearest").why("G"))
    assert ["at first" in str(sd.load("first-steps").why(name)) for name in "ABC"] == [
        True,
        False,
        False,
    ]


@given(grid_cases(12))
def test_the_eps_that_would_make_a_core_works_when_typed(case):
    run = sd.trace(*case)
    for point in np.flatnonzero(run.roles == "noise").tolist():
        for typed in re.findall(r"from eps = (.*)\.$", str(run.why(point))):
            assert run.rerun(eps=typed).roles[point] == "core"


def test_no_rounded_number_contradicts_the_words():
    run = sd.trace([[0], [0.9999999]], 0.9999996, 3, weight=[2.9999996, 1])
    assert "are 1 apart; eps is 0.9999996" in str(run.why(0, 1))
    assert "a weight of 2.9999996 within" in str(run.why(0))


def test_a_point_related_to_itself_says_nothing_twice():
    run = sd.trace([[0], [1], [2], [9]], 1, 3)
    for point, connected in enumerate([True, True, True, False]):
        lines = str(run.why(point, point)).splitlines()
        assert len(set(lines)) == len(lines) and ("not" not in lines[-1]) == connected
