"""The stepper's controls, described as data so that the browser needs to know no algorithm.

An algorithm gets a control for each shared option that it `uses` and for each of its own
`options`. The option's metavar decides the kind: `a|b` is a menu, an empty one is a switch, `N` is
a number with arrows, `P,P` (a list of points) gets no control, and any other is a text field.
Whatever is typed is parsed by the kernel.

A control's label is the wording `player_option_NAME`, and an entry in its menu is
`player_option_NAME_CHOICE`. Where there is no such wording, the name or the choice is shown.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Literal

from stepdbscan.film.family import Family
from stepdbscan.film.setup import Setup
from stepdbscan.notebook.sketch import lists_points
from stepdbscan.settings.options import SHARED, Spec

SHARED_FIELDS: tuple[str, ...] = ("eps", "min_samples")
ORDERS, STEP_UNITS = ("rows", "reverse", "random"), ("event", "point", "wave", "cluster")


@dataclass(frozen=True)
class Control:
    """One option as `static/settings.js` shows it. A change reruns the stepper with that option."""

    name: str
    kind: Literal["menu", "switch", "number", "text"]
    label: str
    tooltip: str
    value: str | bool
    """The value in effect. It is empty if the option has none, as eps when k cuts the tree."""
    choices: tuple[tuple[str, str], ...] = ()
    """A menu's values, each with its label."""
    unlisted: str = ""
    """What a menu shows while its value is none of the choices."""
    slider: bool = False
    """Whether a slider beside the field scales the value."""


def controls_of(setup: Setup, step_unit: str) -> list[Control]:
    """The controls from left to right: eps and MinPts, the family's own, the order, the step."""
    algorithm, words = setup.algorithm, setup.words.starting("player_")
    used = [name for name in SHARED_FIELDS if name in algorithm.uses]
    specs = {name: SHARED[name] for name in used}
    own = algorithm.options.items()
    specs |= {name: spec for name, spec in own if spec.has_control and not lists_points(spec)}
    controls = [
        _control(name, spec, _in_effect(algorithm, name), words) for name, spec in specs.items()
    ]
    if "order" in algorithm.uses:
        order = setup.options.order if isinstance(setup.options.order, str) else ""
        menu = _shared_menu("order", words["order"], order, ORDERS, words)
        controls.append(replace(menu, unlisted=words["chosen"]))
    return [*controls, _shared_menu("step", words["step_by"], step_unit, STEP_UNITS, words)]


def _in_effect(algorithm: Family, name: str) -> Any:
    """An option that was left out has the value that the algorithm keeps under the same name."""
    if name == "eps":
        return algorithm.eps
    if (given := algorithm.settings[name]) is not None:
        return given
    worked_out = getattr(algorithm, name, None)
    return worked_out if isinstance(worked_out, str | Real) else None


def _control(name: str, spec: Spec, value: Any, words: Mapping[str, str]) -> Control:
    label = words.get(f"option_{name}", name.replace("_", " "))
    field = Control(name, "number" if spec.metavar == "N" else "text", label, spec.help, "")
    if not spec.metavar:
        return replace(field, kind="switch", value=bool(value))
    field = replace(field, value=_as_typed(value))
    if "|" in spec.metavar:
        choices = [(c, words.get(f"option_{name}_{c}", c)) for c in spec.metavar.split("|")]
        return replace(field, kind="menu", choices=tuple(choices), unlisted=_as_typed(value))
    return replace(field, slider=name == "eps" and value is not None)


def _shared_menu(
    name: str, label: str, value: str, choices: tuple[str, ...], words: Mapping[str, str]
) -> Control:
    labelled = tuple((choice, words[choice]) for choice in choices)
    return Control(name, "menu", label, SHARED[name].help, value, labelled)


def _as_typed(value: Any) -> str:
    if isinstance(value, tuple):
        return ",".join(map(_as_typed, value))
    if isinstance(value, float):
        return f"{value:.6g}"
    return "" if value is None else str(value)
