"""Telling code that was written for this package from a program that is to be watched.

The difference decides how a file is loaded. A family or a generator of events is run whole, as a
module is. Any other program may have a demonstration round it, which must not run.
"""

import ast
import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from stepdbscan.families.dbscan.own.grammar import GRAMMAR
from stepdbscan.film.family import Family
from stepdbscan.programs import guessing
from stepdbscan.programs.code_file import CodeFile, NotRun, split_reference
from stepdbscan.programs.offers import FileOffers
from stepdbscan.programs.statements import Statements, nested

EVENT_NAMES = frozenset(kind.__name__ for kind in GRAMMAR)
OUR_NAMES = re.compile(rf"\b({'|'.join([*EVENT_NAMES, 'Family'])})\b")


def is_family(thing: Any) -> bool:
    return isinstance(thing, type) and issubclass(thing, Family)


def yields_events(thing: Any) -> bool:
    """Whether a callable is meant as a generator of events, even if it is a faulty one."""
    if isinstance(thing, type) or not callable(thing):
        return False
    functions = list(_functions_behind(thing, set()))
    codes = (code for function in functions for code in nested(function.__code__))
    if any(EVENT_NAMES.intersection(code.co_names) for code in codes):
        return True
    names = [each.name for each in guessing.parameters(thing)]
    if len(names) < 3 or "eps" in map(guessing.role_of, names[:3]):
        return False
    return names[1] in ("neighbours", "neighbors") or any(
        _calls(f, names[1]) for f in functions[:1]
    )


def _functions_behind(thing: Any, seen: set[int]) -> Iterator[Any]:
    """The function that a callable stands for, and the others that it names or wraps."""
    thing = getattr(thing, "func", thing)
    function = getattr(thing, "__func__", thing if inspect.isfunction(thing) else None)
    function = function or inspect.getattr_static(type(thing), "__call__", None)
    if not inspect.isfunction(function) or id(function) in seen:
        return
    seen.add(id(function))
    yield function
    names = {name for code in nested(function.__code__) for name in code.co_names}
    others = [function.__globals__.get(name) for name in names]
    for cell in function.__closure__ or ():
        with suppress(ValueError):
            others.append(cell.cell_contents)
    for other in others:
        if inspect.isfunction(other):
            yield from _functions_behind(other, seen)


def _calls(function: Any, parameter: str) -> bool:
    """Whether a generator calls that argument, as it would `neighbours` under any name."""
    try:
        source = inspect.getsource(function)
    except OSError:
        source = ""
    return inspect.isgeneratorfunction(function) and bool(re.search(rf"\b{parameter}\(", source))


def is_written_for_us(reference: str) -> bool:
    """Whether FILE[:NAME] is a family or a generator of events. No demonstration is run."""
    file, name = split_reference(reference)
    try:
        statements = Statements(CodeFile(Path(file).expanduser()))
    except NotRun:
        # It cannot be read or parsed, so running it whole does nothing but report that.
        return bool(name) and file.endswith(".py")
    is_bound = any(name in statement.binds for statement in statements.all)
    needed = statements.needed_for([name]) if name and is_bound else statements.all
    text = "\n".join(ast.unparse(statement.node) for statement in needed)
    if "stepdbscan" in text and OUR_NAMES.search(text):
        return True
    thing = FileOffers(reference, None).load(name) if name else None
    return is_family(thing) or yields_events(thing)
