"""Finding the line to blame for `strict-eps`, where there can be no doubt of it."""

import ast
import sys
from collections.abc import Iterator
from itertools import pairwise
from types import FrameType
from typing import Any

from stepdbscan.programs.code_file import trees_of
from stepdbscan.programs.guessing import role_of
from stepdbscan.programs.program import Program
from stepdbscan.programs.trivial import Case


def strict_test_of(program: Program, case: Case) -> tuple[str, int] | None:
    """Its file and line, if the program compares with eps only there, and leaves out a tie."""
    ran = _lines_run(program, case)
    tests = [
        ((name, node.lineno), is_strict)
        for name, tree in trees_of(program.files)
        for node in ast.walk(tree)
        if isinstance(node, ast.Compare) and (name, node.lineno) in ran
        for is_strict in _tests_of_eps(node)
    ]
    return tests[0][0] if len(tests) == 1 and tests[0][1] else None


def _lines_run(program: Program, case: Case) -> set[tuple[str, int]]:
    """A file may hold drafts and other programs, whose tests are not to blame."""
    ran = set()

    def note(frame: FrameType, _: str, __: Any) -> Any:
        ran.add((frame.f_code.co_filename, frame.f_lineno))
        return note if frame.f_code.co_filename in program.files else None

    program.reply(case, on_start=lambda _: sys.settrace(note))
    return ran


def _tests_of_eps(node: ast.Compare) -> Iterator[bool]:
    """For each comparison with eps, whether a tie goes with the far points.

    One with a constant, such as `eps <= 0`, only checks an argument.
    """
    for operator, (left, right) in zip(
        node.ops, pairwise([node.left, *node.comparators]), strict=True
    ):
        if _has_eps(right) and not isinstance(left, ast.Constant):
            yield isinstance(operator, ast.Lt | ast.GtE)
        elif _has_eps(left) and not isinstance(right, ast.Constant):
            yield isinstance(operator, ast.Gt | ast.LtE)


def _has_eps(side: ast.expr) -> bool:
    """A call is not looked into, since `len(near(p, eps)) < min_samples` compares a count."""
    if isinstance(side, ast.BinOp):
        return _has_eps(side.left) or _has_eps(side.right)
    return role_of(getattr(side, "id", None) or getattr(side, "attr", "")) == "eps"
