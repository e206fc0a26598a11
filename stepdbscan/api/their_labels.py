"""Reading the labels that `run.check` is given to judge, which may come inside a fitted model."""

from dataclasses import replace
from typing import Any

from stepdbscan.api.dbscan import dbscan_to_check
from stepdbscan.data.labels import Labelling, read_labels
from stepdbscan.data.models import model_of
from stepdbscan.families.dbscan.reports.differences import model_differences, run_differences
from stepdbscan.film.setup import Setup


def readings_of(
    theirs: Any, setup: Setup, noise_label: object, label_column: str | int | None
) -> list[Labelling]:
    """Each way in which `theirs` can be read as labels for the points of `setup`.

    A model, or another run's `Setup`, also tells its settings. Those that differ from ours are
    noted in each reading, since they are the likeliest reason for other labels.
    """
    solution = dbscan_to_check(setup).solution
    unlike: tuple[str, ...] = ()
    known_noise = -1 if noise_label is None else noise_label
    if isinstance(theirs, Setup):
        unlike = tuple(run_differences(theirs.algorithm, solution))
        theirs, noise_label = theirs.history.result.labels, known_noise
    elif (model := model_of(theirs)) is not None:
        unlike = tuple(model_differences(model, solution))
        theirs, noise_label = model.labels_, known_noise
    table, points, options = setup.source.table, setup.points, setup.options
    readings = read_labels(theirs, table, points, options, noise_label, label_column)
    return [replace(each, differences=unlike) for each in readings]
