"""One way to call a program, and what a call leaves behind."""

import ast
import inspect
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

from scipy.spatial.distance import cdist

from stepdbscan.programs.code_file import NotRun
from stepdbscan.programs.forms import NUMBERED, Form, Rows
from stepdbscan.programs.guessing import variable_roles
from stepdbscan.programs.loading import Loader
from stepdbscan.programs.statements import DEFINITIONS, IMPORTS, Statement, nested
from stepdbscan.programs.trivial import Case

CALL_FILE = "<call>"


class Outcome(NamedTuple):
    """Everything that may hold the clustering after a call."""

    values: dict[str, Any]
    """The globals, with `result`, `model` and `X`."""
    rows: Rows


class Settings:
    """It stands for a program's `args` or `config`, whatever it calls eps and MinPts."""

    def __init__(self, roles: Mapping[str, Any]) -> None:
        self._roles = roles

    def get(self, name: str, default: Any = None) -> Any:
        role = variable_roles([name], [name]).get(name)
        return self._roles[role] if role in ("eps", "min_samples") else default

    def __getattr__(self, name: str) -> Any:
        # These would make it pass for an array or a data frame when the result is looked for.
        if name.startswith("_") or name in ("columns", "iloc", "shape"):
            raise AttributeError(name)
        return self.get(name)

    __getitem__, __iter__ = get, None


@dataclass(frozen=True)
class Call:
    """A line of Python, the form in which it gets `X`, and what must be run before it."""

    code: str
    """Empty for a script, which is all in its statements."""
    form: Form
    variables: Mapping[str, str] = field(default_factory=dict)
    """The program's global variables that are set for it, each with its value, such as `eps`."""
    statements: Sequence[Statement] = ()
    loader: Loader | None = None
    objects: Mapping[str, Any] = field(default_factory=dict)
    """In place of a loader: a function or a class that the caller gave, by name."""
    last_writers: Mapping[str, Statement] = field(default_factory=dict)
    """For each variable of a script, the last statement that may change it."""

    def until_filled(self, place: str) -> "Call":
        """A script without what follows its result. That may draw in too few colours, and stop."""
        names = [name for name in names_in(place) if name in self.last_writers]
        if not names or "X" in names_in(place):
            return self
        end = max(self.statements.index(self.last_writers[name]) for name in names)
        later = [s for s in self.statements[end + 1 :] if s.is_a(*IMPORTS, *DEFINITIONS)]
        return replace(self, statements=[*self.statements[: end + 1], *later])

    @property
    def is_for_the_plane(self) -> bool:
        """Whether the program is given x and y by name, and so can take no third column."""
        return self.form.names_columns or "X[:, 1]" in str(self)

    @property
    def is_script(self) -> bool:
        return "(" not in self.code

    @property
    def settings_by_guess(self) -> set[str]:
        """The settings that reach it through a variable or an object, and perhaps not at all."""
        roles = {*self.variables.values(), *{"settings"} & {*names_in(self.code)}}
        return {"eps", "min_samples"} & roles if "settings" not in roles else {"eps", "min_samples"}

    def __str__(self) -> str:
        pairs = sorted(self.variables.items())
        variables = ", ".join(name + f" = {role}" * (name != role) for name, role in pairs)
        start = f"Called as `{self.code}`" if not self.is_script else "Run as a script"
        return (
            f"{start}, with X as {self.form.name}"
            + f", and its variables set: {variables}" * bool(variables)
        )

    def make(self, case: Case, on_start: Callable[[Rows], None] = lambda _: None) -> Outcome:
        """`on_start` is told when the points are made, and the program itself is about to run."""
        roles: dict[str, Any] = {"eps": case.eps, "min_samples": case.min_samples}
        roles["settings"] = Settings(roles)
        classes_only = not self.is_script and not any("X" in r for r in self.variables.values())
        namespace = self._namespace(roles) if classes_only else {}
        roles["X"] = self.form.make(case.points, namespace)
        on_start(rows := Rows(case.points, roles["X"], self.form in NUMBERED))
        namespace = namespace or self._namespace(roles)
        returned: list[Any] = []
        scope = {"math": math, "cdist": cdist, **namespace, **roles, "_keep": _keeper(returned)}
        exec(compiled(self.code), scope)
        result = returned[-1] if returned else None
        result = list(result) if isinstance(result, Iterator) else result
        model = scope.get("model") if "model =" in self.code else [None, None, *returned][-2]
        values = {**self._globals(), **namespace, "result": result, "model": model, "X": roles["X"]}
        return Outcome(values, rows)

    def _namespace(self, roles: Mapping[str, Any]) -> dict[str, Any]:
        if not self.loader:
            return dict(self.objects)
        given = {name: eval(role, dict(roles)) for name, role in self.variables.items()}
        return self.loader.run(self.statements, given, strict=self.is_script)

    def _globals(self) -> dict[str, Any]:
        """Those that a caller's function names. It may leave its result in one of them."""
        functions = [each for each in self.objects.values() if inspect.isfunction(each)]
        named = ((f.__globals__, name) for f in functions for name in f.__code__.co_names)
        return {name: scope[name] for scope, name in named if name in scope}


def _keeper(returned: list[Any]) -> Callable[[Any], Any]:
    def keep(value: Any) -> Any:
        returned.append(value)
        return value

    return keep


def names_in(code: str) -> list[str]:
    """Those within its comprehensions too."""
    return list(dict.fromkeys(name for part in nested(compiled(code)) for name in part.co_names))


@lru_cache(256)
def compiled(code: str) -> CodeType:
    """The code, changed so that it keeps the value of each call in a chain such as `A().fit()`."""
    try:
        tree = ast.parse(code.strip())
    except SyntaxError as error:
        raise NotRun(
            f"--call is not Python ({error.msg}). Write it like 'Mine(eps, min_samples).fit(X)'."
        ) from None
    for statement in tree.body:
        if isinstance(statement, ast.Expr | ast.Assign):
            statement.value = _kept(statement.value)
    return compile(ast.fix_missing_locations(tree), CALL_FILE, "exec")


def _kept(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        node.func.value = _kept(node.func.value)
    return ast.Call(ast.Name("_keep", ast.Load()), [node], [])
