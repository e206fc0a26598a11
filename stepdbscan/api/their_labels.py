"""Reading the labels that `run.check` is given to judge, which may come inside a fitted model."""

from dataclasses import replace
from types import SimpleNamespace
from typing import Any

from stepdbscan.api.dbscan import dbscan_to_check
from stepdbscan.data.labels import Labelling, read_labels
from stepdbscan.data.models import differences, model_of
from stepdbscan.engine.algorithm import ball_eps
from stepdbscan.film.setup import Setup
from stepdbscan.space.metrics.haversine import EARTH_RADIUS_KM


def readings_of(
    theirs: Any, setup: Setup, noise_label: object, label_column: str | int | None
) -> list[Labelling]:
    """Each way in which `theirs` can be read as labels for the points of `setup`.

    A model, or another run's `Setup`, also tells its settings. Those that differ from ours are
    noted in each reading, since they are the likeliest reason for other labels.
    """
    eps = dbscan_to_check(setup).space.eps
    model = _as_model(theirs) if isinstance(theirs, Setup) else model_of(theirs)
    unlike: tuple[str, ...] = ()
    if model is not None:
        theirs, noise_label = model.labels_, -1 if noise_label is None else noise_label
        unlike = tuple(differences(model, setup.options, eps, EARTH_RADIUS_KM))
    table, points, options = setup.source.table, setup.points, setup.options
    readings = read_labels(theirs, table, points, options, noise_label, label_column)
    return [replace(each, differences=unlike) for each in readings]


def _as_model(setup: Setup) -> SimpleNamespace:
    """A run, with the attributes that a fitted scikit-learn model has."""
    settings = {name: setup.options[name] for name in ("min_samples", "metric", "p")}
    eps = ball_eps(setup.algorithm)
    return SimpleNamespace(labels_=setup.history.result.labels, eps=eps, **settings)
