"""Comparisons take keywords, and their messages say which variation they are about."""

import pytest
from support import scatter

import stepdbscan as sd


def test_keywords_are_one_more_variation():
    run = sd.load("arch")
    assert repr(run.compare(eps=1)) == repr(run.compare({"eps": 1}))
    lines = repr(run.compare({"eps": 2}, eps=1, min_samples=2)).splitlines()
    assert len(lines) == 3 and "eps = 2," in lines[1] and "eps = 1, min_samples = 2" in lines[2]
    with pytest.raises(sd.InputError, match=r"Variation 1 .*Did you mean 'metric'"):
        run.compare(metrik="cosine")


def test_a_refused_variation_is_named_with_the_option_that_it_inherits(cli):
    run = sd.trace(scatter(30), 20, metric="haversine")
    kmeans = {"algorithm": "kmeans", "k": 2}
    with pytest.raises(sd.InputError, match=r"^Variation 2 \(algorithm=kmeans, k=2\).*set metric"):
        run.compare({"eps": 9}, kmeans)
    assert len(repr(run.compare(kmeans | {"metric": "euclidean"})).splitlines()) == 2
    with pytest.raises(sd.InputError, match=r"Variation 1 .*Euclidean") as refusal:
        run.compare(kmeans | {"metric": "manhattan"})
    assert "inherits" not in str(refusal.value)
    command = "compare arch --metric manhattan --vs algorithm=kmeans,k=2"
    assert "as metric=euclidean." in cli(*command.split(), status=2).err


def test_a_notice_names_its_variation_and_is_not_repeated(caplog):
    sd.trace(scatter(60)).compare({"order": "reverse"}, min_samples=3)
    first, second = (each for each in caplog.messages if "No eps was given" in each)
    assert first.startswith("No eps") and second.startswith("Variation 2 (min_samples=3): No eps")
