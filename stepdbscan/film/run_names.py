"""What runs that are shown together are called, in titles and in captions."""

from collections.abc import Sequence
from functools import partial
from typing import Protocol

from stepdbscan.film.setup import Setup
from stepdbscan.settings.options import PICTURE, SHARED
from stepdbscan.story.wording import code_key


class Named(Protocol):
    """As much of a `DrawnRun` as its name needs."""

    setup: Setup
    given_title: str | None

    @property
    def title(self) -> str: ...

    def parameters(self) -> dict[str, str]: ...


def setting(run: Named, name: str) -> str | None:
    """An option in words; None if it does not bear on this run."""
    algorithm, parameters = run.setup.algorithm, run.parameters()
    if name == "algorithm":
        return run.setup.words(code_key(run.setup.options.algorithm.name, "title"))
    if name in parameters:
        return parameters[name]
    if name in ("eps", "min_samples", "truth") or not (name in SHARED or name in algorithm.options):
        return None
    value = algorithm.settings[name]
    if name in ("metric", "frontier") and isinstance(value, str):
        return run.setup.words.language.text(value)
    if name == "order" and isinstance(value, tuple):
        value = tuple(map(algorithm.points.name, map(algorithm.points.find, value)))
    value = getattr(value, "__name__", value)
    text = ", ".join(map(str, value)) if isinstance(value, tuple) else value
    option, text = map(run.setup.words.language.text, (name, str(text)))
    return "" if value is None else run.setup.words("compare_option", option=option, value=text)


def run_names(runs: Sequence[Named]) -> list[str]:
    """Each run's own title or, failing that, the options in which it differs from the first."""
    first, specs = (
        runs[0],
        {name: spec for run in runs for name, spec in run.setup.options.specs.items()},
    )
    varied = [
        name
        for name in dict.fromkeys(["algorithm", *specs])
        if specs[name].group != PICTURE and len({setting(run, name) for run in runs} - {None}) > 1
    ]
    names = []
    for run in runs:
        own = [
            name for name in varied if run is first or setting(run, name) != setting(first, name)
        ]
        # The heading shows the first run's parameters only.
        unshown = [name for name in run.parameters() if name not in first.parameters()]
        parts = dict.fromkeys(
            filter(None, map(partial(setting, run), [*own[:1], *unshown, *own] or ["algorithm"]))
        )
        names.append(run.title if run.given_title != first.given_title else ", ".join(parts))
    return names


def shared_parameters(runs: Sequence[Named]) -> dict[str, str]:
    """The first run's parameters in which no other differs."""
    shown = runs[0].parameters().items()
    return {name: text for name, text in shown if {setting(r, name) for r in runs} <= {text, None}}
