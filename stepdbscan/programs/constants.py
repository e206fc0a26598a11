"""Making an input that is written into a program, as in `eps = 60`, one that we can set.

Such a value is compiled to look first for a global of ours, whose name no program can have. It is
set only for a call that has no other way to pass that input, and the report says so.
"""

import ast
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeGuard

from stepdbscan.programs.guessing import LOCAL, brings_in, role_of

SETTING_ROLES = "eps", "min_samples"
Signatures = Mapping[str, Sequence[str]]
"""The parameters of each of a file's functions, classes and methods, by its name."""


def signatures_in(tree: ast.Module) -> Signatures:
    found = {}
    for parent in ast.walk(tree):
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.FunctionDef):
                name = getattr(parent, "name", "") if node.name == "__init__" else node.name
                found[name] = [each.arg for each in node.args.args if each.arg != "self"]
    return found


def settable_assignments(definition: ast.stmt) -> set[str]:
    """Change those within a function or a class in place, and give the names of our globals."""
    names: set[str] = set()
    for node in list(ast.walk(definition)):
        if isinstance(node, ast.Assign):
            target, value = node.targets[0], node.value
            if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
                for place, each in enumerate(target.elts[: len(value.elts)]):
                    value.elts[place] = _settable(_last_name(each), value.elts[place], names)
            else:
                node.value = _settable(_last_name(target), value, names)
    return names


def settable_arguments(statement: ast.stmt, signatures: Signatures) -> set[str]:
    """The same for a script's calls of its own definitions, as in `neighbours(points, 0.3)`."""
    names: set[str] = set()
    for call, parameters in list(_own_calls(statement, signatures)):
        for place, parameter in enumerate(parameters[: len(call.args)]):
            call.args[place] = _settable(parameter, call.args[place], names)
        for keyword in call.keywords:
            keyword.value = _settable(keyword.arg or "", keyword.value, names)
    return names


def _own_calls(node: ast.AST, signatures: Signatures) -> Iterator[tuple[ast.Call, Sequence[str]]]:
    for call in ast.walk(node):
        if isinstance(call, ast.Call) and _last_name(call.func) in signatures:
            yield call, signatures[_last_name(call.func)]


def as_an_adjustment(statement: ast.stmt) -> None:
    """Turn `eps = float(input()) ** 2` into `eps = eps ** 2`, to act on the value that we set."""
    match statement:
        case ast.Assign([ast.Name(name)], value) if (
            _is_adjusted(value) and role_of(name) in SETTING_ROLES
        ):
            value.left = ast.copy_location(ast.Name(name, ast.Load()), value.left)


def _is_adjusted(value: ast.expr) -> TypeGuard[ast.BinOp]:
    """Whether it works on a setting that it has just fetched, or squares a number."""
    if not isinstance(value, ast.BinOp):
        return False
    squares = isinstance(value.left, ast.Constant) and ast.unparse(value).endswith(" ** 2")
    return squares or brings_in("eps", ast.unparse(value.left))


def _last_name(node: ast.expr) -> str:
    return getattr(node, "id", None) or getattr(node, "attr", "")


def _settable(name: str, value: ast.expr, names: set[str]) -> ast.expr:
    """The value as it is or, if it fixes an input, a look-up that is noted in `names`."""
    role, text = role_of(name), ast.unparse(value)
    if role in SETTING_ROLES and _is_adjusted(value):
        value.left = _settable(name, value.left, names)
        return value
    is_number = isinstance(value, ast.Constant) and type(value.value) in (int, float)
    if not role or not (brings_in(role, text) or (is_number and role != "X")):
        return value
    names.add(ours := name + LOCAL)
    lookup = f"globals()[{ours!r}] if {ours!r} in globals() else {text}"
    changed = ast.parse(lookup, mode="eval").body
    for part in ast.walk(changed):
        ast.copy_location(part, value)
    return changed
