"""The calls that are worth trying for a file, a function or a class."""

import inspect
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from stepdbscan.programs import guessing
from stepdbscan.programs.calling import Call, names_in
from stepdbscan.programs.code_file import CodeFile, NotRun, split_reference
from stepdbscan.programs.forms import PLAIN_FORMS, Form, object_forms
from stepdbscan.programs.loading import Loader
from stepdbscan.programs.scripts import Script
from stepdbscan.programs.statements import IMPORTS, Statement, nested
from stepdbscan.programs.timing import Hang, limited
from stepdbscan.settings.errors import InputError, unknown

LOADING_SECONDS = 30
MOST_OPENED = 4
"""How many functions have their bodies tried as scripts."""
SCRIPT = "the script"
Rank = dict[str, Iterator[Call]]
"""Some entry points that are equally likely, each with its calls, the likeliest first."""


class ObjectOffers:
    """For a function or a class that the caller holds."""

    def __init__(self, thing: Any, code: str | None) -> None:
        name = getattr(thing, "__name__", "")
        self._thing, self._code = thing, code
        self._name = self.title = name if name.isidentifier() else "program"
        self.files: dict[str, CodeFile | None] = dict.fromkeys(_files_of(thing))
        self.failures: dict[str, str] = {}
        self.named = True

    def ranks(self) -> Iterator[Rank]:
        yield {self._name: self._calls()}

    def _calls(self) -> Iterator[Call]:
        scope: dict[str, Any] = next((each.__globals__ for each in _functions_of(self._thing)), {})
        named = [name for name in names_in(self._code or "") if name in scope]
        objects = {name: scope[name] for name in named} | {self._name: self._thing}
        own = {n: it for n, it in scope.items() if _is_class_of(it, scope.get("__name__"))}
        forms = [*PLAIN_FORMS, *_point_forms(own, self._name)]
        guesses = (code for code, _ in guessing.calls(self._name, self._thing, ()))
        for code in [self._code] if self._code else guesses:
            yield from (Call(code, form, objects=objects) for form in forms)


def _functions_of(thing: Any) -> list[Any]:
    thing = inspect.unwrap(getattr(thing, "func", thing))
    kind = thing if isinstance(thing, type) else type(thing)
    members = [thing, *(member for base in kind.__mro__ for member in vars(base).values())]
    found = (getattr(each, "__func__", each) for each in members)
    return [each for each in found if inspect.isfunction(each)]


def _files_of(thing: Any) -> Iterator[str]:
    """In a notebook, each cell that defines one of its helpers is a file of its own."""
    for function in _functions_of(thing):
        yield function.__code__.co_filename
        for other in list(function.__globals__.values()):
            if _is_class_of(other, function.__module__) or inspect.isfunction(other):
                own = (f for f in _functions_of(other) if f.__globals__ is function.__globals__)
                yield from (each.__code__.co_filename for each in own)


def _is_class_of(thing: Any, module: str | None) -> bool:
    return isinstance(thing, type) and thing.__module__ == module


def _point_forms(classes: dict[str, Any], entry: str) -> Iterator[Form]:
    for name, kind in classes.items():
        if name != entry and "scan" not in name.lower():
            yield from object_forms(name, kind)


class FileOffers:
    """For FILE or FILE:NAME."""

    def __init__(self, reference: str, code: str | None) -> None:
        file, self._name = split_reference(reference)
        if not (path := Path(file).expanduser()).is_file():
            raise NotRun(f"Cannot load {reference}. Check the path.")
        self._loader, self._code, self.title = Loader(path), code, path.name
        self._statements = self._loader.statements
        self.named = bool(self._name or code)
        """Whether the user has said which definition is the program."""
        self.files, self.failures = self._loader.files, self._loader.failures

    def load(self, name: str) -> Any:
        """What a name is bound to, with only what that needs run. None if that fails."""
        return self._run(self._statements.needed_for([name], self._variables([name]))).get(name)

    def _run(self, statements: list[Statement]) -> dict[str, Any]:
        try:
            return limited(lambda: self._loader.run(statements, {}), LOADING_SECONDS)
        except (Hang, SystemExit):
            raise NotRun(
                f"{self.title} does not finish loading. Look for a loop or an exit() in a value "
                "that its functions use."
            ) from None

    def ranks(self) -> Iterator[Rank]:
        bound = {name for statement in self._statements.all for name in statement.binds}
        if (result := self._code or self._name or "") in bound and self._is_a_result(result):
            yield {result: self._scripts(result)}
        elif self._code:
            names = [name for name in names_in(self._code) if name in bound]
            names = [name for name in names if name not in ("X", "eps", "min_samples", "settings")]
            yield {self._code: self._in_each_form(self._code, names, self._variables(names))}
        elif self._name and self._name not in bound and self._is_a_local(self._name):
            yield {self._name: self._scripts(self._name)}
        elif self._name and self._name not in bound:
            error = unknown("function or class", self._name, defined := self._statements.defined)
            error = error if defined else InputError(f"{self._name} is not defined there.")
            raise self._loader.file.broken or NotRun(f"{self.title}: {error}")
        elif self._name:
            yield {self._name: self._calls(self._name)}
        else:
            yield from ({name: self._calls(name) for name in rank} for rank in self._entries(bound))
            yield {SCRIPT: self._scripts()}
            if self._loader.file.broken:
                raise self._loader.file.broken

    def _is_a_local(self, name: str) -> bool:
        codes = (code for s in self._statements.defined.values() for code in nested(s.code))
        return any(name in (*code.co_varnames, *code.co_cellvars) for code in codes)

    def _is_a_result(self, name: str) -> bool:
        """Whether the name is a script's variable, and not something to call."""
        statements = self._statements
        return name not in {*statements.defined, *statements.imported} and not callable(
            self.load(name)
        )

    def _entries(self, bound: set[str]) -> list[list[str]]:
        """A wrapper of scikit-learn's DBSCAN is often there to compare with, so it comes last."""
        defined = self._statements.defined
        borrowed = self._statements.borrowed
        wrappers = [name for name in defined if defined[name].reads & borrowed]
        own = [name for name in defined if name not in wrappers]
        assigned = [["dbscan"]] if "dbscan" in bound - defined.keys() and not defined else []
        return [*guessing.entries(own), *guessing.entries(wrappers), *assigned]

    def borrows(self, call: Call) -> bool:
        """Whether the call rests on scikit-learn's DBSCAN, which a marker would want to know."""
        names = self._statements.needed_for(names_in(call.code)) if call.code else call.statements
        return any(statement.reads & self._statements.borrowed for statement in names)

    @property
    def defined(self) -> list[str]:
        return list(self._statements.defined)

    def calls_on(self, name: str, others: list[str]) -> bool:
        """Whether one definition only wraps one of the others."""
        needed = self._statements.needed_for([name])
        return any(other != name and other in s.binds for s in needed for other in others)

    def _variables(self, names: list[str]) -> dict[str, str]:
        """The globals that stand for an input. The data may also be used to size other globals."""
        statements = self._statements
        direct = statements.roles(statements.variables_of(names))
        others = set().union(*(s.reads for s in statements.needed_for(names, direct)))
        others -= {*statements.imported, *statements.defined}
        return direct | {name: "X" for name in others if guessing.role_of(name) == "X"}

    def _calls(self, name: str) -> Iterator[Call]:
        if callable(thing := self.load(name)):
            variables = self._variables([name])
            for code, passed in guessing.calls(name, thing, variables.values()):
                # Beside an argument, a global called EPSILON is more likely a tolerance.
                used = {
                    n: role
                    for n, role in variables.items()
                    if role not in passed or (role == "X" and n.isidentifier())
                }
                yield from self._in_each_form(code, [name], used)

    def _in_each_form(
        self, code: str, names: list[str], variables: dict[str, str]
    ) -> Iterator[Call]:
        statements = self._statements.needed_for(names, variables)
        for name in self._loader.file.unfinished.keys() & {
            n for s in statements for n in s.reads | s.binds
        }:
            raise self._loader.file.unfinished[name]
        yield from (Call(code, form, variables, statements, self._loader) for form in PLAIN_FORMS)
        classes = self._classes
        statements = self._statements.needed_for([*names, *classes], variables)
        for form in _point_forms(classes, names[0] if names else ""):
            yield Call(code, form, variables, statements, self._loader)

    @cached_property
    def _classes(self) -> dict[str, Any]:
        """Those of the file, and of the files beside it that it imports."""
        statements = self._statements
        beside = [name for name in statements.imported if self._is_beside(name)]
        scopes = [self._run(statements.needed_for([*statements.classes, *beside]))]
        scopes += map(vars, self._loader.siblings.values())
        found = (each for scope in scopes for each in scope.items())
        return {name: kind for name, kind in found if _is_class_of(kind, __package__)}

    def _is_beside(self, name: str) -> bool:
        return self._loader.file.path.with_name(f"{name}.py").is_file()

    def _scripts(self, result: str = "") -> Iterator[Call]:
        """`result` is the variable that holds the clustering, if the user has named it."""
        statements = self._statements
        yield from self._runs_of(Script(statements), result)
        likely = [name for rank in guessing.entries(statements.defined)[:3] for name in rank]
        for name in [*statements.defined.keys() & {"main"}, *likely][:MOST_OPENED]:
            if script := Script.inside(statements, name):
                yield from self._runs_of(script, result)

    def _runs_of(self, script: Script, result: str) -> Iterator[Call]:
        """The whole script first. If that stops in its report, the part before may still run."""
        for given in script.inputs():
            for wanted in [result] if result else ["", *script.results(given)]:
                chosen = script.cut(given, wanted)
                self._run([s for s in chosen if s.is_a(*IMPORTS)])
                writers = script.last_writers(chosen)
                used = {n: given[n] for n in given if any(n in s.reads for s in chosen)}
                for form in [*PLAIN_FORMS, *_point_forms(self._classes, "")]:
                    yield Call(wanted, form, used, chosen, self._loader, last_writers=writers)
