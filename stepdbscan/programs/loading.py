"""Running chosen statements of a student's file, with imports of its own.

Its code gets its own `__import__`, so two students' `utils.py` never meet in `sys.modules`. A file
beside it is loaded as it is, by its definitions alone. A drawing library is replaced by something
that does nothing, since a window would wait for ever and a hundred plots would take minutes.
"""

import builtins
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from stepdbscan.programs.code_file import CodeFile, described
from stepdbscan.programs.statements import DEFINITIONS, IMPORTS, Statement, Statements
from stepdbscan.programs.workplace import open_harmlessly

DRAWING = frozenset(
    [
        "matplotlib",
        "mpl_toolkits",
        "seaborn",
        "plotly",
        "pygame",
        "tkinter",
        "turtle",
        "cv2",
        "IPython",
        "celluloid",
    ]
)


class Inert:
    """It stands for a drawing library, and for everything that such a library would return."""

    def _again(self, *_: Any, **__: Any) -> "Inert":
        return self

    __call__ = __getitem__ = __setitem__ = __enter__ = __add__ = __mul__ = _again

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __iter__(self) -> Iterator["Inert"]:
        """Two of them, as in `figure, axes = plt.subplots()`."""
        return iter((self, self))

    def __exit__(self, *_: Any) -> None:
        return None


class Loader:
    """Loads one program: its file, and any files beside it that it imports."""

    def __init__(self, path: Path) -> None:
        self.file = CodeFile(path)
        self.statements = Statements(self.file)
        self.files: dict[str, CodeFile | None] = {self.file.name: self.file}
        """The student's own files, by the names that their code objects carry."""
        self.failures: dict[str, str] = {}
        """For each name that could not be bound, the error that prevented it."""
        self.siblings: dict[str, ModuleType] = {}
        # Some libraries keep their own state among the builtins, and no worker could be sent that.
        usual = {name: it for name, it in vars(builtins).items() if "pybind" not in name}
        self._builtins = usual | {"__import__": self._import, "display": Inert()}
        self._builtins["open"] = open_harmlessly

    def run(
        self, statements: Iterable[Statement], given: Mapping[str, Any], strict: bool = False
    ) -> dict[str, Any]:
        """A fresh namespace, so that no call sees what an earlier one left in a global.

        A statement that fails is passed over, since the program may never use what it binds.
        With `strict`, that holds only for imports and definitions.
        """
        return self._fill({}, statements, given, strict)

    def _fill(
        self,
        namespace: dict[str, Any],
        statements: Iterable[Statement],
        given: Mapping[str, Any],
        strict: bool = False,
    ) -> dict[str, Any]:
        # A dataclass looks its module up by name, so the name must be that of a real one.
        namespace |= {"__name__": __package__, "__builtins__": self._builtins}
        namespace |= {"__file__": self.file.name, **given}
        for statement in statements:
            try:
                exec(statement.code, namespace)
            except Exception as error:
                if strict and not statement.is_a(*IMPORTS, *DEFINITIONS):
                    raise
                self.failures |= dict.fromkeys(statement.binds, described(error, self.files))
            namespace |= {
                name: given[name] for name in (statement.binds - statement.adjusts) & given.keys()
            }
        return namespace

    def _import(
        self, name: str, _: Any = None, __: Any = None, names: Sequence[str] = (), level: int = 0
    ) -> Any:
        top, path = name.partition(".")[0], self._path(name)
        if name and (path.with_suffix(".py").is_file() or (path / "__init__.py").is_file()):
            return self._sibling(name, names) if names else self._with_parents(name)
        if level or (name and path.is_dir() and all(map(self._is_sibling, _within(name, names)))):
            return self._package(name, names)
        if top in DRAWING:
            return ModuleType(name) if names == ("*",) else Inert()
        # A score is undefined for some of our inputs, such as one cluster, and changes no label.
        if top == "sklearn" and names and names[0].endswith("_score"):
            return SimpleNamespace(**dict.fromkeys(names, lambda *_, **__: 0.0))
        return builtins.__import__(name, fromlist=names or ())

    def _path(self, name: str) -> Path:
        """Beside the file or, as in a project that is run from its root, in the folder above."""
        folder, parts = Path(self.file.name).parent, name.split(".")

        def holds(place: Path) -> bool:
            return (place / parts[0]).is_dir() or (place / f"{parts[0]}.py").is_file()

        above = not holds(folder) and holds(folder.parent) and not find_spec(parts[0])
        return (folder.parent if above else folder).joinpath(*parts)

    def _is_sibling(self, name: str) -> bool:
        return self._path(name).with_suffix(".py").is_file()

    def _package(self, name: str, names: Sequence[str]) -> ModuleType:
        package = ModuleType(name)
        vars(package).update(zip(names, map(self._sibling, _within(name, names)), strict=True))
        return package

    def _with_parents(self, name: str) -> ModuleType:
        """`import a.b` binds `a`, which holds `b`."""
        module, (*parents, last) = self._sibling(name), name.split(".")
        for parent in reversed(parents):
            holder = ModuleType(parent)
            setattr(holder, last, module)
            module, last = holder, parent
        return module

    def _sibling(self, name: str, names: Sequence[str] = ()) -> ModuleType:
        if name not in self.siblings:
            path = self._path(name)
            file = CodeFile(
                path.with_suffix(".py") if self._is_sibling(name) else path / "__init__.py"
            )
            self.files[file.name], self.siblings[name] = file, ModuleType(name)
            statements = Statements(file)
            wanted = [*statements.defined, *names, *_constants(statements)]
            self._fill(vars(self.siblings[name]), statements.needed_for(wanted), {})
        for inner, dotted in zip(names, _within(name, names), strict=False):
            with suppress(ValueError):
                if self._is_sibling(dotted):
                    setattr(self.siblings[name], inner, self._sibling(dotted))
        return self.siblings[name]


def _within(package: str, names: Sequence[str]) -> list[str]:
    return [f"{package}.{name}".lstrip(".") for name in names or ("",)]


def _constants(statements: Statements) -> Iterator[str]:
    """The names that a module binds by an import or by a plain value, which others may import."""
    plain = (s for s in statements.all if s.is_a(*IMPORTS) or not s.reads)
    return (name for statement in plain for name in statement.binds)
