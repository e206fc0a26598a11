"""Which of a file's top-level statements a piece of it needs.

Students' files mix their definitions with a demonstration that reads data, draws, or waits for a
key. So a file is never run whole. Each top-level statement is compiled alone, its bytecode says
which names it reads and binds, and only those that the wanted names depend on are run.
"""

import __future__

import ast
import builtins
import dis
import re
import warnings
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import takewhile
from types import CodeType
from typing import Self

from stepdbscan.programs.code_file import CodeFile
from stepdbscan.programs.constants import (
    SETTING_ROLES,
    Signatures,
    as_an_adjustment,
    settable_arguments,
    settable_assignments,
    signatures_in,
)
from stepdbscan.programs.guessing import is_a_setting, role_of, shows, variable_roles

DEFINITIONS = ast.FunctionDef, ast.ClassDef
IMPORTS = ast.Import, ast.ImportFrom
LOOPS = ast.For, ast.While
ASSIGNMENTS = ast.Assign, ast.AnnAssign, ast.AugAssign


def nested(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of every function and class within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def _names(codes: Iterable[CodeType], *operations: str) -> set[str]:
    steps = (step for code in codes for step in dis.get_instructions(code))
    return {step.argval for step in steps if step.opname in operations}


class Statement:
    """One top-level statement, with the global names that it reads, binds and changes in place."""

    def __init__(self, node: ast.stmt, file: str, signatures: Signatures) -> None:
        self.node, defines = node, isinstance(node, DEFINITIONS)
        as_an_adjustment(node)
        settable = settable_assignments(node) if defines else settable_arguments(node, signatures)
        # Annotations stay unevaluated, so that they need no imports.
        flags = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        with warnings.catch_warnings(action="ignore"):
            self.code = compile(ast.Module([node], []), file, "exec", flags, dont_inherit=True)
        self.reads = _names(nested(self.code), "LOAD_NAME", "LOAD_GLOBAL") | settable
        self.binds = _names([self.code], "STORE_NAME", "STORE_GLOBAL")
        self.changes = set() if defines else set(changed_in(node))
        only_itself = self.is_a(*ASSIGNMENTS) and self.reads - {"int", "float"} == self.binds
        self.adjusts = self.binds if only_itself else set()
        """The variable that it changes by a formula, as `eps = eps * eps` does."""
        self.sets = _names(nested(self.code), "STORE_GLOBAL")
        """The globals that a function binds when it is called."""

    @cached_property
    def text(self) -> str:
        return ast.unparse(self.node)

    def is_a(self, *kinds: type) -> bool:
        return isinstance(self.node, kinds)


def changed_in(statement: ast.stmt) -> Iterator[str]:
    """The names under whose items or attributes it stores, or whose methods it calls."""
    for node in ast.walk(statement):
        # To change the members of a list, as in `for p in points: p.label = 0`, changes the list.
        if isinstance(node, ast.For) and _variables(node.target) & {
            name for inner in node.body for name in changed_in(inner)
        }:
            yield from _variables(node.iter) - vars(builtins).keys()
        stores = isinstance(getattr(node, "ctx", None), ast.Store)
        base = node.func if isinstance(node, ast.Call) else node if stores else None
        if isinstance(base, ast.Attribute | ast.Subscript):
            while isinstance(base, ast.Attribute | ast.Subscript):
                base = base.value
            if isinstance(base, ast.Name):
                yield base.id


def _variables(node: ast.expr) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _top_level(nodes: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """With the `__main__` block opened up, and one statement for each imported name."""
    for node in nodes:
        if isinstance(node, ast.If) and "__name__" in ast.unparse(node.test):
            yield from _top_level(node.body)
        elif isinstance(node, IMPORTS) and getattr(node, "module", "") != "__future__":
            for alias in node.names:
                one = type(node)(**{**dict(ast.iter_fields(node)), "names": [alias]})
                yield ast.copy_location(one, node)
        else:
            yield node


class Statements:
    """A file's statements, from which the loader takes those that some names need."""

    def __init__(self, file: CodeFile) -> None:
        self._file, self._signatures = file.name, signatures_in(file.tree)
        try:
            self.all = [self.compiled(node) for node in _top_level(file.tree.body)]
        except SyntaxError as error:
            # The parser lets some mistakes pass, such as a `return` outside a function.
            raise file.not_python(error) from None
        self.indexed()

    def compiled(self, node: ast.stmt) -> Statement:
        return Statement(node, self._file, self._signatures)

    def indexed(self) -> Self:
        """Note what the statements in `all` define and import."""
        self.defined = {name: s for s in self.all if s.is_a(*DEFINITIONS) for name in s.binds}
        """Each function and class, by its last definition."""
        self.classes = [name for name, s in self.defined.items() if s.is_a(ast.ClassDef)]
        self.imported = {name for s in self.all if s.is_a(*IMPORTS) for name in s.binds}
        self.borrowed = {name for s in self.all if _imports_dbscan(s) for name in s.binds}
        """The names under which it imports scikit-learn's DBSCAN."""
        self.borrowed -= self.defined.keys()
        return self

    def _sources(self, name: str) -> list[Statement]:
        """A later assignment is taken to be the demonstration's, as in `dbscan = DBSCAN()`."""
        if name in self.defined:
            return [self.defined[name]]
        binders = [s for s in self.all if name in s.binds and not s.is_a(*LOOPS, ast.With)]
        if name in self.imported:
            return [s for s in binders if s.is_a(*IMPORTS)]
        filling = [s for s in self.all if s.is_a(*ASSIGNMENTS) and name in s.changes - s.binds]
        # Until a definition is first called, a statement such as `labels.fill(-1)` prepares for it.
        early = takewhile(lambda s: s.is_a(*DEFINITIONS) or not s.reads & {*self.defined}, self.all)
        preparing = [
            s
            for s in early
            if (s.is_a(ast.Expr) and name in s.changes) or (s in binders and name in s.reads)
        ]
        return [*binders[:1], *(s for s in filling if not s.binds), *preparing]

    def needed_for(self, names: Iterable[str], given: Collection[str] = ()) -> list[Statement]:
        """In the file's order. The names `given` are set by the caller, and so need nothing."""
        chosen = {s for s in self.all if _prepares_imports(s)}
        seen, waiting = set(given), [*names, *(name for s in chosen for name in s.reads)]
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                chosen.update(sources := self._sources(name))
                waiting += (read for source in sources for read in source.reads)
        read = set().union(*(s.reads for s in chosen))
        chosen.update(self.adjustments(read & {*given}))
        return [s for s in self.all if s in chosen]

    def adjustments(self, names: Collection[str]) -> Iterator[Statement]:
        """What is done to these settings before their first use. Later ones are new trials."""
        for name in (name for name in names if role_of(name) in SETTING_ROLES):
            for statement in (s for s in self.all if not s.is_a(*DEFINITIONS)):
                used = self.definitions_for(statement.reads)
                if name in statement.adjusts:
                    yield statement
                elif name in statement.reads.union(*(s.reads for s in used)) and (
                    used or not statement.is_a(ast.Expr)
                ):
                    break

    def variables_of(self, names: Iterable[str]) -> set[str]:
        """The global variables that these definitions read, themselves or through others."""
        variables = {name for s in self.all for name in s.reads} - self.imported - {*self.defined}
        reads = (s.reads for s in self.needed_for(names, given=variables - {*names}))
        return variables & set().union(*reads)

    def roles(self, names: Collection[str]) -> dict[str, str]:
        """Those of the variables that are the program's inputs, each with what to set it to."""
        parsed = {
            n for s in self.all if s.is_a(ast.Assign) and "parse_args(" in s.text for n in s.binds
        }
        return variable_roles(names, self.numbers(names), parsed)

    def numbers(self, names: Collection[str]) -> set[str]:
        """Those of the variables that are set to a number, which is written there or asked for."""
        assignments = [s for s in self.all if s.is_a(ast.Assign) and s.binds & {*names}]
        numbers = (s.binds for s in assignments if is_a_setting(s.text.partition("=")[2]))
        return {*names} & set().union(*numbers)

    def definitions_for(self, names: Iterable[str]) -> list[Statement]:
        """Those among the names, and all the others that they use."""
        found = {*names} & self.defined.keys()
        while more := self.defined.keys() - found & {
            r for n in found for r in self.defined[n].reads
        }:
            found |= more
        return [self.defined[name] for name in sorted(found)]

    def calls_a_method(self, statement: Statement) -> bool:
        """Whether it calls, for its effect, something that may be one of the file's own methods."""
        called = (n.func for n in ast.walk(statement.node) if isinstance(n, ast.Call))
        names = {each.attr for each in called if isinstance(each, ast.Attribute)}
        return not all(map(shows, names & self._signatures.keys()))


def _imports_dbscan(statement: Statement) -> bool:
    pattern = r"from sklearn[\w.]* import (cluster|dbscan)\b|import sklearn"
    return statement.is_a(*IMPORTS) and bool(re.match(pattern, statement.text, re.I))


def _prepares_imports(statement: Statement) -> bool:
    """What `import *` binds cannot be known, and `sys.path` decides what any import finds."""
    if isinstance(statement.node, ast.ImportFrom):
        return statement.node.names[0].name == "*"
    return statement.is_a(ast.Expr) and statement.text.startswith("sys.path.")
