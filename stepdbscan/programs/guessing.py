"""All the guessing: which definition is the DBSCAN, and which argument is which.

A guess is a line of Python in terms of `X`, `eps` and `min_samples`, just like the one that a user
can give with --call. `Program` tries the guesses in turn on a trivial input.
"""

import inspect
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from inspect import Parameter
from itertools import islice, permutations
from typing import Any

ROLES = {
    "min_samples": r".*min.*(pt|point|sample|neigh|size|num|count|pop|dens).*"
    r"|min_?([nkp]|nr)|m_?pts|density|(n|nr|num|k|pts?|points?)_?min",
    "eps": r"(.*_)?(eps|epsilon|episilon|radius|radio)(_.*)?|max_?dist.*|ε",
    "X": r"x|x_train|df|db|arr|pts|(input|my|all|list)?_?"
    r"(data.*|points?_?(list|set|array)|points|samples|coord\w*|features|vectors)",
}
"""The names that leave no doubt about an argument or a global variable."""
LIKELY = {
    "eps": r"[re]|rad|.*threshold|.*distance.*|(max|min)_?d",
    "min_samples": r"[mk]|min.*|.*neigh.*",
}
"""Names that are tried for a variable that holds a number, if no other has that role."""
SETTINGS = r"args|opts?|options|config|cfg|conf|params|parameters|settings"
COUNT = r"n|size|length|n(um|o|umber)?_?(of)?_?(points|samples|pts)"
OUTSIDE = {
    "X": r"\b(read_\w+|load\w*|genfromtxt|make_\w+|gen\w*_\w+|(read|get|import)_?[dD]ata\w*)\(",
    "eps": r"\binput\(|\bargv\[",
    "min_samples": r"\binput\(|\bargv\[",
}
"""How a program fetches each input for itself."""
EXTRAS = {
    r".*dist.*mat.*|distances": ("cdist(X, X)",),
    r"dist.*|.*dist(ance)?_?f.*|.*metric.*|similarity|measure": ("math.dist", "'euclidean'"),
    r".*dim.*|n_features": ("len(X[0])",),
    COUNT: ("len(X)",),
    SETTINGS: ("settings",),
    r"y|y_train|.*(title|name|colou?rs?|ax|screen)": ("None",),
    r"verbose|debug|.*(plot|show|draw|visual|anim).*": ("False",),
    r"labels?|ids": ("[0] * len(X)", "list(range(len(X)))"),
    r".*col(umn)?s": ("list(range(X.shape[1]))",),
    r"euclid.*": ("True",),
}
"""What is passed for other arguments that have no default."""
WORKERS = r"fit_predict|fit|.*dbscan.*|run|train|scan|perform|.*cluster.*|start|execute|__call__"
GETTERS = r".*(label|result|predict|get_cluster).*"
SHOWERS = r".*(plot|show|draw|print|visual|load|save|read|write|main|anim|test).*"
MOST_CALLS = 12
LOCAL = " (a constant in its code)"
"""It ends the name of a setting that `constants.py` lets us set like a global variable."""


def _matches(pattern: str, name: str) -> bool:
    return bool(re.fullmatch(pattern, name.strip("_"), re.IGNORECASE))


def role_of(name: str) -> str | None:
    name = name.removesuffix(LOCAL)
    return next((role for role, pattern in ROLES.items() if _matches(pattern, name)), None)


def variable_roles(
    names: Collection[str], numbers: Collection[str], parsed: Collection[str] = ()
) -> dict[str, str]:
    """What to set each variable to. `settings` is an object that holds both eps and min_samples."""
    roles = {name: role for name in sorted(names) if (role := role_of(name))}
    for role, pattern in LIKELY.items():
        if role not in roles.values():
            free = [n for n in sorted(numbers) if n not in roles and _matches(pattern, n)]
            roles |= dict.fromkeys(free[:1], role)
    if not covers_settings(roles.values()):
        roles |= {name: "settings" for name in names if name in parsed or _matches(SETTINGS, name)}
    return roles


def covers_settings(roles: Collection[str]) -> bool:
    return "settings" in roles or {"eps", "min_samples"} <= {*roles}


def brings_in(role: str, code: str) -> bool:
    """Whether the code fetches that input from a file, the keyboard or a generator of data."""
    return bool(re.search(OUTSIDE[role], code))


def is_a_setting(code: str) -> bool:
    """Whether the code is one or more positive numbers, or asks the user for a value."""
    return bool(re.fullmatch(r"[\d., ()]*[1-9][\d., ()]*", code)) or brings_in("eps", code)


def coordinates(names: Iterable[str]) -> dict[str, str]:
    """Two of the names that hold the points' columns, as `xs` and `ys` do, each with its column."""
    names = list(names)
    for x in (name for name in names if _matches(r"x(s|_?\w*)?", name)):
        if (y := x.replace("x", "y", 1).replace("X", "Y", 1)) in names:
            return {x: "X[:, 0]", y: "X[:, 1]"}
    return {}


def is_count(name: str) -> bool:
    return _matches(COUNT, name)


def is_result(name: str) -> bool:
    return _matches(".*(label|cl[ua]st|assign|class|group).*", name) and not _matches(
        ".*(id|idx|index|num|number|count|core.*)", name
    )


def shows(name: str) -> bool:
    """Whether a definition is named for drawing, printing or files, and not for clustering."""
    return _matches(SHOWERS, name) and not _matches(".*dbscan|main", name)


def entries(names: Iterable[str]) -> list[list[str]]:
    """The definitions that may be the DBSCAN, in ranks. Within a rank none is likelier."""
    ranks: list[list[str]] = [[], [], [], []]
    for name in names:
        if not _matches(SHOWERS, name) or _matches(".*dbscan", name):
            plain = name.lower().replace("_", "")
            ranks[
                0 if name == "dbscan" else 1 if plain == "dbscan" else 2 + ("scan" not in plain)
            ].append(name)
    return [rank for rank in ranks if rank]


def parameters(function: Any, skip: int = 0) -> list[Parameter]:
    """`*args` stands for those of the function that it wraps, or else for the usual three."""
    try:
        found = list(inspect.signature(function).parameters.values())[skip:]
    except (TypeError, ValueError):
        return []
    if [each.kind for each in found[:1]] == [Parameter.VAR_POSITIONAL]:
        held = inspect.getclosurevars(function).nonlocals if inspect.isfunction(function) else {}
        wrapped = [each for each in held.values() if inspect.isfunction(each)]
        wrapped = [each for each in wrapped if each.__code__.co_argcount > 2 and each != function]
        if len(wrapped) == 1:
            return parameters(wrapped[0], skip)
        return [Parameter(name, Parameter.POSITIONAL_ONLY) for name in ("X", "eps", "min_samples")]
    return [each for each in found if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]


def calls(name: str, thing: Any, in_globals: Collection[str]) -> Iterator[tuple[str, set[str]]]:
    """Each with the roles that it passes. The roles `in_globals` may go to global variables."""
    steps = [(name, parameters(thing))]
    if not isinstance(thing, type):
        yield from _filled(steps, in_globals)
        return
    methods = [n for n in dir(thing) if inspect.isroutine(getattr(thing, n, None))]
    methods = [n for n in methods if (n[0] != "_" or n == "__call__") and not _matches(SHOWERS, n)]
    own = {n: parameters(getattr(thing, n), _takes_self(thing, n)) for n in methods}
    patterns = [*WORKERS.split("|"), ".*"]
    methods.sort(key=lambda n: next(i for i, each in enumerate(patterns) if _matches(each, n)))
    getters = [n for n in methods if _matches(GETTERS, n) and not _required(own[n])]
    for method in methods:
        for call, roles in _filled([*steps, (f"; model.{method}", own[method])], in_globals):
            yield f"model = {call}", roles
            yield from (
                (f"model = {call}; model.{each}()", roles) for each in getters if each != method
            )
    yield from _filled(steps, in_globals)


def _takes_self(kind: type, name: str) -> bool:
    return inspect.isfunction(inspect.getattr_static(kind, name))


def _required(found: Sequence[Parameter]) -> list[Parameter]:
    return [each for each in found if each.default is each.empty]


def _filled(
    steps: Sequence[tuple[str, list[Parameter]]], in_globals: Collection[str]
) -> Iterator[tuple[str, set[str]]]:
    """Roles go by name. Those left over go to the other parameters, in the usual order first."""
    every = [each for _, found in steps for each in found]
    named: dict[str, str] = {}
    for _, found in steps:
        for each in _required(found) + found:
            role = role_of(each.name)
            if role and role not in (named.get(other.name) for other in found):
                named[each.name] = role
    yield from _with_the_rest(steps, named, in_globals)
    if columns := coordinates(each.name for each in every):
        yield from _with_the_rest(steps, named | columns, in_globals)


def _with_the_rest(
    steps: Sequence[tuple[str, list[Parameter]]], named: dict[str, str], in_globals: Collection[str]
) -> Iterator[tuple[str, set[str]]]:
    every = [each for _, found in steps for each in found]
    passed = {role.partition("[")[0] for role in named.values()}
    left = [role for role in ("X", "eps", "min_samples") if role not in passed]
    if "settings" in in_globals or any(_matches(SETTINGS, each.name) for each in every):
        in_globals = [*in_globals, "eps", "min_samples"]
    free = list(dict.fromkeys(p.name for p in _required(every) + every if p.name not in named))
    if any(role in in_globals for role in left):
        choices = [[role for role in left if role not in in_globals], left]
    else:
        choices = [left]
    found_calls = (
        (call, {*passed, *roles})
        for roles in choices
        for chosen in permutations(free[:5], len(roles))
        for call in _spelled(steps, named | dict(zip(chosen, roles, strict=True)))
    )
    yield from islice(found_calls, MOST_CALLS)


def _spelled(steps: Sequence[tuple[str, list[Parameter]]], values: dict[str, str]) -> Iterator[str]:
    for each in (p for _, found in steps for p in _required(found) if p.name not in values):
        offers = (
            v for pattern, some in EXTRAS.items() if _matches(pattern, each.name) for v in some
        )
        for offer in offers:
            yield from _spelled(steps, values | {each.name: offer})
        return
    yield "".join(f"{head}({', '.join(_arguments(found, values))})" for head, found in steps)
    # A default of None often stands for a choice that the caller must make, such as the metric.
    for each in (p for _, found in steps for p in found if p.default is None):
        if each.name not in values and _matches(".*metric.*", each.name):
            yield from _spelled(steps, values | {each.name: "'euclidean'"})


def _arguments(found: Sequence[Parameter], values: dict[str, str]) -> Iterator[str]:
    in_order = True
    for each in found:
        in_order = in_order and each.name in values and each.kind != each.KEYWORD_ONLY
        if each.name in values:
            yield values[each.name] if in_order else f"{each.name}={values[each.name]}"
