"""A quiz's answers, against distances worked out by brute force."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from support import film_of

import stepdbscan as sd


def questions(run):
    return [each.question for each in film_of(run, quiz=True).asides() if each.question]


@given(
    st.integers(0, 10**6), st.integers(1, 6), st.sampled_from(["classic", "cores-first", "graph"])
)
def test_every_answer_is_true(seed, min_samples, algorithm):
    xy = np.random.default_rng(seed).random((35, 2))
    run = sd.trace(xy, 0.17, min_samples, algorithm=algorithm, order="random", seed=seed)
    near = cdist(xy, xy) <= 0.17
    core = near.sum(axis=1) >= min_samples
    for question in questions(run):
        (moment,), prompt = question.frame.moments, question.frame.caption
        point, state = (*moment.marked, moment.ball.point)[0], run.state(moment.k)
        assert f"#{point}" in prompt
        answer = question.choices[question.answer[0]] if question.choices else None
        if prompt.endswith("a core?"):
            assert (answer == "Yes") == core[point]
        elif prompt.endswith("stay noise?"):
            assert (answer == "Yes") == (not core[near[point]].any())
        elif "Who gets" in prompt:
            assert answer == f"cluster {run.labels[point]}"
        else:
            met = {getattr(e, "point", None) for e in run.events[: moment.k]}
            new = state.labels < 0 if algorithm != "classic" else ~np.isin(range(35), list(met))
            expected = set(np.flatnonzero(near[point] & new)) - set(state.queue)
            assert set(question.answer) == expected <= set(question.candidates)


def test_first_steps_has_all_four_kinds():
    prompts = " ".join(each.frame.caption for each in questions(sd.load("first-steps")))
    assert all(kind in prompts for kind in ("a core?", "the queue?", "Who gets", "stay noise?"))


def test_a_quiz_with_no_questions_is_refused():
    for thing in sd.load("no-bridge", algorithm="kmeans", k=2), sd.load("no-bridge").tune():
        with pytest.raises(sd.InputError, match="Leave out `quiz`"):
            thing.save("a.html", quiz=True)
