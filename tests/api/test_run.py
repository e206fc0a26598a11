"""What a run and its reports offer in Python."""

import pytest

import stepdbscan as sd


@pytest.mark.parametrize(("eps", "advice"), [(0.001, "raise eps"), (99, "lower eps")])
def test_advice_on_eps_is_printed_and_reading_labels_is_quiet(eps, advice, cli, caplog):
    run = sd.load("arch", eps=eps)
    assert len(set(run.labels)) == 1 and not caplog.messages
    assert advice in str(run)
    assert advice in cli("labels", "arch", "--eps", eps).err
