"""What runs that are shown together are called, in titles and in captions."""

from collections.abc import Sequence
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
    return "" if value is None else run.setup.words("compare_option", **_fields(run, name))


def _fields(run: Named, name: str) -> dict[str, str]:
    """An option's name and value, in the run's language."""
    points, value = run.setup.algorithm.points, run.setup.algorithm.settings[name]
    if name == "order" and isinstance(value, tuple):
        value = tuple(run.setup.words.point(points, points.find(each)) for each in value)
    value = getattr(value, "__name__", value)
    text = ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)
    translated = run.setup.words.language.text
    return {"option": translated(name), "value": translated(text)}


def run_names(runs: Sequence[Named]) -> list[str]:
    """Each run's own title or, failing that, the options in which it differs from the first.

    A suggested eps follows from the other options, so it is named only if they do not suffice.
    """
    telling = _telling(runs)
    short = [
        [name for name in names if name != "eps" or run.setup.options.eps is not None] or names
        for run, names in zip(runs, telling, strict=True)
    ]
    names = list(map(_name, runs, short))
    if len(set(names)) < len(names):
        names = list(map(_name, runs, telling))
    return [
        run.title if run.given_title != runs[0].given_title else name
        for run, name in zip(runs, names, strict=True)
    ]


def _telling(runs: Sequence[Named]) -> list[list[str]]:
    """For each run, the options that tell it from the others."""
    first = runs[0]
    specs = {name: spec for run in runs for name, spec in run.setup.options.specs.items()}
    varied = [
        name
        for name in dict.fromkeys(["algorithm", *specs])
        if specs[name].group != PICTURE and len({setting(run, name) for run in runs} - {None}) > 1
    ]
    found = []
    for run in runs:
        own = [
            name
            for name in varied
            if run is first or name == "algorithm" or setting(run, name) != setting(first, name)
        ]
        # The heading shows the first run's parameters only.
        unshown = [name for name in run.parameters() if name not in first.parameters()]
        names = dict.fromkeys([*own[:1], *unshown, *own])
        found.append([name for name in names if setting(run, name)] or ["algorithm"])
    return found


def _name(run: Named, options: Sequence[str]) -> str:
    """A phrase that comes first gets a capital, since it is a title and it starts captions."""
    name = ", ".join(
        dict.fromkeys(filter(None, (_phrase(run, it) or setting(run, it) for it in options)))
    )
    return name[:1].upper() + name[1:] if _phrase(run, options[0]) else name


def _phrase(run: Named, name: str) -> str | None:
    """A teacher's words for an option, such as "scanning backwards", if there are any."""
    words = run.setup.words
    if not words.starting(f"run_{name}_"):
        return None
    value = run.setup.algorithm.settings[name]
    key = f"run_{name}_{'given' if isinstance(value, tuple) else value}"
    return words(key, **_fields(run, name))


def shared_parameters(runs: Sequence[Named]) -> dict[str, str]:
    """The first run's parameters in which no other differs."""
    shown = runs[0].parameters().items()
    return {name: text for name, text in shown if {setting(r, name) for r in runs} <= {text, None}}
