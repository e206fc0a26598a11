"""The typed keywords repeat the options' Specs, so these tests hold the two equal."""

import inspect
import pydoc
from typing import Literal, get_args, get_origin

import pytest

import stepdbscan as sd
from stepdbscan import families
from stepdbscan.api import keywords
from stepdbscan.api.explanation import Topic
from stepdbscan.families.dbscan.explainers import EXPLAINERS
from stepdbscan.settings.options import CLUSTERING, DATA, PICTURE
from stepdbscan.settings.registry import METRIC_ALIASES, METRICS

SPECS = families.default_options().specs
PICTURE_NAMES = [name for name, spec in SPECS.items() if spec.group == PICTURE]


def choices_in(hint):
    if get_origin(hint) is Literal:
        return set(get_args(hint))
    return {choice for part in get_args(hint) for choice in choices_in(part)}


def test_the_tables_hold_every_option_in_its_group():
    tables = {
        keywords.DataOptions: DATA,
        keywords.DensityOptions: CLUSTERING,
        keywords.ClusteringOptions: CLUSTERING,
        keywords.PictureOptions: PICTURE,
    }
    typed = {name: group for table, group in tables.items() for name in table.__annotations__}
    assert typed == {name: spec.group for name, spec in SPECS.items()}


def test_closed_choices_are_the_same_in_types_and_specs():
    hints = keywords.RunOptions.__annotations__
    typed = {name: found for name, hint in hints.items() if (found := choices_in(hint))}
    assert typed.pop("metric") == {*METRICS, *METRIC_ALIASES, "precomputed"}
    closed = {name: spec.metavar for name, spec in SPECS.items() if "FILE" not in spec.metavar}
    assert typed == {name: set(shown.split("|")) for name, shown in closed.items() if "|" in shown}
    assert get_args(Topic) == tuple(EXPLAINERS)


@pytest.mark.parametrize(
    ("function", "names"),
    [
        *((each, SPECS) for each in (sd.trace, sd.dbscan, sd.load, sd.sketch, sd.exercise)),
        *((each, SPECS) for each in (sd.Run.rerun, sd.Run.stepper, sd.Run.compare)),
        (sd.Stepper.rerun, SPECS),
        *((each, PICTURE_NAMES) for each in (sd.Run.save, sd.Run.figure, sd.Lesson.frames)),
        (sd.WhyReport.player, PICTURE_NAMES),
    ],
)
def test_help_and_completion_show_every_option_with_its_default(function, names):
    text, parameters = pydoc.render_doc(function), inspect.signature(function).parameters
    assert all(f" {name} : " in text and name in parameters for name in names)
    assert parameters["theme"].default == "light"
    assert "layout : Literal['lecture', 'plot'], default 'lecture'" in text
