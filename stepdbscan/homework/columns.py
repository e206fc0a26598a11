"""Telling a program that was written for the plane from one that drops a column by mistake."""

import ast
from collections.abc import Iterator, Mapping

from stepdbscan.homework.trial import Trial
from stepdbscan.programs.code_file import CodeFile, trees_of
from stepdbscan.programs.program import Program

SECOND_NAMES = (1, "y", "Y")
"""How a program names the second coordinate: `p[1]`, `p.y` or `p["y"]`."""


def is_for_two_columns(trial: Trial, program: Program) -> bool:
    """Whether it stops on a third column, or fails on it and spells out x and y."""
    if trial.failure != "labels":
        return trial.failure in ("exception", "wrong-shape")
    needs_names = program.call.is_for_the_plane
    return needs_names or any(map(_spells_out_a_distance, _functions(program.files)))


def _functions(files: Mapping[str, CodeFile | None]) -> Iterator[ast.AST]:
    """With each file's own statements too, since a script may have no functions."""
    for _, tree in trees_of(files):
        yield from (n for n in ast.walk(tree) if isinstance(n, ast.FunctionDef))
        yield from (n for n in tree.body if not isinstance(n, ast.FunctionDef | ast.ClassDef))


def _spells_out_a_distance(function: ast.AST) -> bool:
    nodes = list(ast.walk(function))
    called = (ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call))
    subtracts = any(isinstance(node, ast.Sub) for node in nodes)
    return any(map(_is_y, nodes)) and (subtracts or any("dist" in name for name in called))


def _is_y(node: ast.AST) -> bool:
    if isinstance(node, ast.Subscript) and not ast.unparse(node.value).endswith("shape"):
        last = node.slice.elts[-1] if isinstance(node.slice, ast.Tuple) else node.slice
        return isinstance(last, ast.Constant) and last.value in SECOND_NAMES
    return isinstance(node, ast.Attribute) and node.attr in SECOND_NAMES
