"""Which lines of a function can change a collection, as told by its bytecode.

Looking at the labels after every line would take most of the time, and few lines can change them.
The bytecode is used because a function that was typed at a prompt has no source to read.
"""

import dis
import re
from collections import defaultdict
from dataclasses import dataclass, field
from types import CodeType

WRITING_OPERATIONS = ("STORE_SUBSCR", "STORE_SLICE", "STORE_ATTR", "DELETE_SUBSCR", "DELETE_ATTR")
WRITING_CALLS = re.compile(
    r"append(left)?|extend(left)?|add|insert|\w*update|setdefault|remove|discard|pop\w*|clear"
    r"|sort|reverse|fill\w*|put\w*|place|copyto|itemset|setattr|__set\w+__|heappush|insort"
)
WRITING_KEYWORDS = ("out", "inplace")
VARIABLE_OPERATION = re.compile(r"(LOAD|STORE)_(FAST|NAME|GLOBAL|DEREF)\w*")
SETTER_LINES = 3
"""The longest body that a setter has."""


@dataclass
class Line:
    """What one line does, as far as the tracer needs to know."""

    writes: bool = False
    """It sets an item or an attribute, or calls something like `append`."""
    in_place: bool = False
    """It has an operator like `+=`, which changes a list but not a number."""
    binds: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)


def lines_of(code: CodeType) -> dict[int, Line]:
    """By line number."""
    lines: dict[int, Line] = defaultdict(Line)
    for step in dis.get_instructions(code):
        if step.positions and step.positions.lineno:
            _note(step, code, lines[step.positions.lineno])
    return dict(lines)


def is_setter(code: CodeType) -> bool:
    """Whether it is a short function with no branch or loop, so that its caller decides for it."""
    steps = list(dis.get_instructions(code))
    numbers = {step.positions.lineno for step in steps if step.positions}
    body = numbers - {None, code.co_firstlineno}
    return len(body) <= SETTER_LINES and not any(step.is_jump_target for step in steps)


def _note(step: dis.Instruction, code: CodeType, line: Line) -> None:
    value = code.co_consts[step.arg or 0] if step.opname == "KW_NAMES" else step.argval
    # Newer Pythons join two operations on variables into one, which then has both names.
    words = value if isinstance(value, tuple) else (value,)
    words = tuple(word for word in words if isinstance(word, str))
    if VARIABLE_OPERATION.fullmatch(step.opname):
        line.names.update(words)
        line.binds.update(words[: step.opname.count("STORE")])
    if step.opname == "BINARY_OP":
        line.in_place |= step.argrepr.endswith("=")
    elif step.opname in ("LOAD_ATTR", "LOAD_METHOD", "LOAD_GLOBAL", "LOAD_NAME"):
        line.writes |= any(map(WRITING_CALLS.fullmatch, words))
    elif step.opname in ("KW_NAMES", "LOAD_CONST") and isinstance(value, tuple):
        line.writes |= any(word in WRITING_KEYWORDS for word in words)
    else:
        line.writes |= step.opname in WRITING_OPERATIONS
