"""Running a program that is a script, on our points and with our settings.

The variables that hold its inputs are set by us, and the statements that would set them are left
out. What remains is cut down to the loops and assignments that depend on the settings, with all
that those need. A function that reads its own points, or that only prints its labels, is run in
the same way: its body is taken for a script.
"""

import ast
import builtins
import copy
import re
from collections.abc import Collection, Iterator

from stepdbscan.programs import guessing
from stepdbscan.programs.statements import ASSIGNMENTS, LOOPS, Statement, Statements, changed_in

MOST_DATA, MOST_RESULTS = 5, 4
"""How many variables are tried as the points, and as the result."""
Variables = dict[str, str]
"""Some of a program's variables, each with what we set it to, such as `eps` or `len(X)`."""


class Script:
    """A file's top-level statements, or those of one function, from which runs are cut."""

    def __init__(self, statements: Statements) -> None:
        self._file = statements
        kinds = *LOOPS, *ASSIGNMENTS, ast.Expr, ast.If, ast.With
        self._body = [s for s in statements.all if s.is_a(*kinds)]

    @classmethod
    def inside(cls, statements: Statements, function: str) -> "Script | None":
        """The function's body. None if it cannot stand alone, as when a loop returns."""
        definition = statements.defined[function]
        if not isinstance(definition.node, ast.FunctionDef):
            return None
        try:
            body = [statements.compiled(node) for node in _opened(definition.node)]
        except SyntaxError:
            return None
        own = set().union(*(s.binds for s in body), (a.arg for a in definition.node.args.args))
        opened = copy.copy(statements)
        opened.all = [*statements.needed_for(definition.reads - own - {function}), *body]
        return cls(opened.indexed())

    def inputs(self) -> Iterator[Variables]:
        """Each way to give it the points and the settings, the likeliest first."""
        file = self._file
        names = {name for s in file.all for name in s.reads} - file.imported - file.defined.keys()
        roles = file.roles(names)
        settings = {name: role for name, role in roles.items() if role != "X"}
        if not guessing.covers_settings(settings.values()):
            return
        settings |= {name: "len(X)" for name in file.numbers(names) if guessing.is_count(name)}
        for data in self._data(names, [name for name in roles if roles[name] == "X"]):
            yield settings | data

    def _data(self, names: set[str], named: list[str]) -> Iterator[Variables]:
        """Of several variables that may hold the points, later ones may be made from the first."""
        bound = [name for s in self._body for name in sorted(s.binds & names)]
        named = sorted(named, key=lambda name: bound.index(name) if name in bound else -1)
        assignments = (s for s in self._body if s.is_a(ast.Assign))
        loaded = [s for s in assignments if guessing.brings_in("X", ast.unparse(s.node))]
        others = [name for s in loaded for name in sorted(s.binds & names)]
        # The parameters of a function are bound by nothing in its body.
        others += sorted(names - {*bound} - vars(builtins).keys() - self._file.roles(names).keys())
        yield from ({name: "X"} for name in list(dict.fromkeys(named + others))[:MOST_DATA])
        if len(named) > 1:
            yield dict.fromkeys(named, "X")
        if columns := guessing.coordinates(bound):
            yield columns

    def results(self, given: Variables) -> list[str]:
        """The variables that are named for a clustering, the last one to be filled first."""
        filled = (n for s in reversed(self._affected(given)) for n in sorted(self._writes(s)))
        return [name for name in dict.fromkeys(filled) if guessing.is_result(name)][:MOST_RESULTS]

    def cut(self, given: Variables, result: str = "") -> list[Statement]:
        """What depends on the settings or, if a `result` is named, only what leads up to that."""
        body, affected = self._without_inputs(given), self._affected(given)
        chosen = [] if result else list(affected)
        wanted = set().union({result}, *map(self._reach, chosen))
        for statement in reversed(body[: body.index(affected[-1]) + 1] if affected else []):
            if self._writes(statement) & wanted - {*given} and statement not in chosen:
                chosen.append(statement)
                wanted |= self._reach(statement)
        file = self._file
        variables = wanted - file.imported - file.defined.keys()
        definitions = file.needed_for(wanted - variables, variables)
        chosen += [*definitions, *file.adjustments(wanted & {*given})]
        return [s for s in file.all if s in chosen]

    def last_writers(self, chosen: list[Statement]) -> dict[str, Statement]:
        return {name: s for s in chosen if s in self._body for name in self._writes(s)}

    def _affected(self, given: Variables) -> list[Statement]:
        """It ends before a statement that starts its results afresh, as a second trial does."""
        affected = {name for name, role in given.items() if "X" not in role}
        filled, chosen = set[str](), []
        for statement in self._without_inputs(given):
            if not statement.is_a(*LOOPS) and statement.binds & filled:
                break
            if self._reach(statement) & affected and not self._only_shows(statement):
                chosen.append(statement)
                affected |= self._writes(statement)
                filled |= statement.changes - self._file.imported - statement.binds
        return chosen

    def _without_inputs(self, given: Collection[str]) -> list[Statement]:
        """Without the statements that set a given variable, or that append points to it."""
        appends = re.compile(rf"(?<![\w.])({'|'.join(map(re.escape, given))})\.(append|extend)\(")
        body = [
            s
            for s in self._body
            if (s.is_a(*LOOPS) or not s.binds & {*given}) and not appends.search(s.text)
        ]
        return list(self._without_borrowed(body, given))

    def _without_borrowed(
        self, body: list[Statement], given: Collection[str]
    ) -> Iterator[Statement]:
        """A script often compares itself with scikit-learn, whose labels are not its own."""
        borrowed = set(self._file.borrowed)
        for statement in body:
            if self._reach(statement) & borrowed:
                borrowed |= statement.binds - {*given}
            else:
                borrowed -= statement.binds
                yield statement

    def _called(self, statement: Statement) -> list[Statement]:
        """The file's definitions that it uses, itself or through others."""
        return self._file.definitions_for(statement.reads)

    def _reach(self, statement: Statement) -> set[str]:
        """The names that it reads, itself or through the definitions that it uses."""
        return statement.reads.union(*(each.reads for each in self._called(statement)))

    def _writes(self, statement: Statement) -> set[str]:
        """The names that it may bind or change, itself or through the definitions that it uses."""
        if self._only_shows(statement):
            return set()
        written = statement.binds | statement.changes
        for each in self._called(statement):
            changed = set(changed_in(each.node))
            # What it changes that is no global may be one of the arguments.
            written |= each.sets | changed & each.reads
            written |= statement.reads if changed - each.reads else set()
        return written - self._file.imported - self._file.defined.keys()

    def _only_shows(self, statement: Statement) -> bool:
        """Neither a score nor a bare call of a library, such as a plot, changes a result."""
        own = statement.reads & self._file.defined.keys()
        libraries = statement.reads & self._file.imported
        if statement.is_a(ast.Expr):
            return all(map(guessing.shows, own)) and not self._file.calls_a_method(statement)
        scores = any(name.endswith(("score", "metrics")) for name in libraries)
        return scores and not statement.is_a(*LOOPS)


def _opened(function: ast.FunctionDef) -> Iterator[ast.stmt]:
    """Its defaults as assignments, and then its body, up to where it returns."""
    arguments = function.args
    for argument, default in zip(arguments.args[::-1], arguments.defaults[::-1], strict=False):
        assignment = ast.Assign([ast.Name(argument.arg, ast.Store())], default)
        yield ast.fix_missing_locations(ast.copy_location(assignment, default))
    for node in copy.deepcopy(function.body):
        if isinstance(node, ast.Return):
            return
        # An `if` that ends by returning only guards against bad input.
        if not (isinstance(node, ast.If) and isinstance(node.body[-1], ast.Return)):
            yield node
