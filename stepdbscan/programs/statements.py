"""Which of a file's top-level statements a piece of it needs.

Students' files mix their definitions with a demonstration that reads data, draws, or waits for a
key. So a file is never run whole. Each top-level statement is compiled alone, its bytecode says
which names it reads and binds, and only those that the wanted names depend on are run.
"""

import __future__

import ast
import dis
import re
import warnings
from collections.abc import Collection, Iterable, Iterator
from itertools import takewhile
from types import CodeType

from stepdbscan.programs.code_file import CodeFile
from stepdbscan.programs.constants import make_settable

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

    def __init__(self, node: ast.stmt, file: str) -> None:
        self.node = node
        settable = make_settable(node) if isinstance(node, DEFINITIONS) else set()
        # Annotations stay unevaluated, so that they need no imports.
        flags = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        with warnings.catch_warnings(action="ignore"):
            self.code = compile(ast.Module([node], []), file, "exec", flags, dont_inherit=True)
        self.reads = _names(nested(self.code), "LOAD_NAME", "LOAD_GLOBAL") | settable
        self.binds = _names([self.code], "STORE_NAME", "STORE_GLOBAL")
        self.changes = set() if isinstance(node, DEFINITIONS) else set(_changed(node))

    def is_a(self, *kinds: type) -> bool:
        return isinstance(self.node, kinds)


def _changed(statement: ast.stmt) -> Iterator[str]:
    """The names under whose items or attributes it stores, or whose methods it calls."""
    for node in ast.walk(statement):
        stores = isinstance(getattr(node, "ctx", None), ast.Store)
        base = node.func if isinstance(node, ast.Call) else node if stores else None
        if isinstance(base, ast.Attribute | ast.Subscript):
            while isinstance(base, ast.Attribute | ast.Subscript):
                base = base.value
            if isinstance(base, ast.Name):
                yield base.id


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
        try:
            self.all = [Statement(node, file.name) for node in _top_level(file.tree.body)]
        except SyntaxError as error:
            # The parser lets some mistakes pass, such as a `return` outside a function.
            raise file.not_python(error) from None
        self.defined = {name: s for s in self.all if s.is_a(*DEFINITIONS) for name in s.binds}
        """Each function and class, by its last definition."""
        self.classes = [name for name, s in self.defined.items() if s.is_a(ast.ClassDef)]
        self.imported = {name for s in self.all if s.is_a(*IMPORTS) for name in s.binds}
        self.borrowed = {name for s in self.all if _imports_dbscan(s) for name in s.binds}
        """The names under which it imports scikit-learn's DBSCAN."""
        self.borrowed -= self.defined.keys()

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
        return [s for s in self.all if s in chosen]

    def variables_of(self, names: Iterable[str]) -> set[str]:
        """The global variables that these definitions read, themselves or through others."""
        variables = {name for s in self.all for name in s.reads} - self.imported - {*self.defined}
        reads = (s.reads for s in self.needed_for(names, given=variables - {*names}))
        return variables & set().union(*reads)

    def script(self, settings: Collection[str], given: Collection[str]) -> list[Statement]:
        """The loops and assignments that depend on the `settings`, with all that they need.

        It ends before a statement that starts its results afresh, as a second trial does.
        """
        body = [s for s in self.all if s.is_a(*LOOPS, *ASSIGNMENTS, ast.Expr)]
        body = [s for s in body if s.is_a(*LOOPS) or not s.binds & {*given}]
        body = list(self._without_borrowed(body))
        affected, filled, chosen = set(settings), set[str](), []
        for statement in body:
            if not statement.is_a(*LOOPS) and statement.binds & filled:
                break
            if self._reach(statement) & affected and not self._only_shows(statement):
                chosen.append(statement)
                affected |= statement.binds | self._changes(statement)
                filled |= self._changes(statement) - statement.binds
        wanted = set().union(*map(self._reach, chosen))
        for statement in reversed(body[: body.index(chosen[-1])] if chosen else []):
            if (statement.binds | self._changes(statement)) & wanted - {*given}:
                chosen.append(statement)
                wanted |= self._reach(statement)
        definitions = self.needed_for(wanted & {*self.imported, *self.defined}, given)
        return [s for s in self.all if s in chosen or s in definitions]

    def _without_borrowed(self, body: list[Statement]) -> Iterator[Statement]:
        """A script often compares itself with scikit-learn, whose labels are not its own."""
        borrowed = set(self.borrowed)
        for statement in body:
            if self._reach(statement) & borrowed:
                borrowed |= statement.binds
            else:
                borrowed -= statement.binds
                yield statement

    def _reach(self, statement: Statement) -> set[str]:
        return statement.reads | self.variables_of(statement.reads & self.defined.keys())

    def _changes(self, statement: Statement) -> set[str]:
        return statement.changes - self.imported

    def _only_shows(self, statement: Statement) -> bool:
        """Neither a score nor a bare call of a library, such as a plot, changes a result."""
        bare = statement.is_a(ast.Expr) and not statement.reads & self.defined.keys()
        libraries = statement.reads & self.imported
        scores = any(name.endswith(("score", "metrics")) for name in libraries)
        return bare or (scores and not statement.is_a(*LOOPS))


def _imports_dbscan(statement: Statement) -> bool:
    pattern = r"from sklearn[\w.]* import (cluster|dbscan)\b|import sklearn"
    return statement.is_a(*IMPORTS) and bool(re.match(pattern, ast.unparse(statement.node), re.I))


def _prepares_imports(statement: Statement) -> bool:
    """What `import *` binds cannot be known, and `sys.path` decides what any import finds."""
    if isinstance(statement.node, ast.ImportFrom):
        return statement.node.names[0].name == "*"
    return statement.is_a(ast.Expr) and ast.unparse(statement.node).startswith("sys.path.")
