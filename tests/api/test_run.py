"""What a run and its reports offer in Python."""

import pytest

import stepdbscan as sd


@pytest.mark.parametrize(("eps", "advice"), [(0.001, "raise eps"), (99, "lower eps")])
def test_advice_on_eps_is_printed_and_reading_labels_is_quiet(eps, advice, cli, caplog):
    run = sd.load("arch", eps=eps)
    assert len(set(run.labels)) == 1 and not caplog.messages
    assert advice in str(run)
    cli("labels", "arch", "--eps", eps)
    assert advice in caplog.text


def test_what_an_algorithm_lacks_is_none_or_names_the_one_that_has_it():
    run = sd.load("arch", algorithm="kmeans", k=2)
    assert (run.eps, run.min_samples, run.algorithm.name) == (None, None, "kmeans")
    assert run.rerun(algorithm="hdbscan", min_samples=3).min_samples == 3
    for name, owner in ("ordering", "optics"), ("core_distances", "hdbscan"), ("linkage", "agglom"):
        with pytest.raises(AttributeError, match=f"kmeans has no {name}.*{owner}"):
            getattr(run, name)


def test_each_report_is_of_its_public_class_and_survives_being_drawn():
    run = sd.load("arch")
    reports = {
        sd.BordersReport: run.borders(),
        sd.ShufflesReport: run.borders(2),
        sd.WhyReport: run.why(0),
        sd.RelationReport: run.why(0, 1),
        sd.CheckReport: run.check(run),
        sd.TuningReport: run.tune(),
    }
    for kind, report in reports.items():
        before = report.to_dict()
        assert type(report) is kind and report.figure(size="320x180", theme="dark").axes
        assert report.to_dict() == before and report._options.theme == "light"
