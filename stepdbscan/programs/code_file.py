"""The text of a .py file or a notebook, and errors that point at a line of it."""

import ast
import json
import linecache
import re
import traceback
import warnings
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from stepdbscan.data.files import decode, read_bytes
from stepdbscan.settings.errors import InputError

SUFFIXES = (".py", ".ipynb")
_MAGIC = re.compile(r"^(\s*)(?:(?:%%?|!)\w|\w+ *= *[%!]|[\w.]+\?$).*", re.MULTILINE)
_DEFINITION = re.compile(r"^(?:def|class) +(\w+)", re.MULTILINE)


class NotRun(InputError):
    """A program could not be loaded or called. That says nothing of whether it is right."""


def split_reference(reference: str) -> tuple[str, str | None]:
    """FILE and NAME, from FILE or FILE:NAME."""
    file, _, name = reference.rpartition(":")
    return (file, name or None) if file.endswith(SUFFIXES) else (reference, None)


class CodeFile:
    """A file's code as one text. A notebook's cells stand one after another in it."""

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, str(path.resolve())
        self._cell_starts: list[int] = []
        self.broken: NotRun | None = None
        """The error of a cell that was left out because it is not Python."""
        self.unfinished: dict[str, NotRun] = {}
        """The names whose last definition is in such a cell. An earlier draft is not marked."""
        try:
            text = decode(read_bytes(path)).replace("\r\n", "\n")
        except InputError as error:
            raise NotRun(f"{path.name}: {error}") from None
        self.text = "\n".join(self._cells(text)) if path.suffix == ".ipynb" else text
        self.tree = self._parsed(self.text, 0)

    def _cells(self, notebook: str) -> Iterator[str]:
        try:
            cells = json.loads(notebook)["cells"]
            sources = ["".join(each["source"]) for each in cells if each["cell_type"] == "code"]
        except (ValueError, LookupError, TypeError):
            raise NotRun(f"{self.path.name} is no notebook. Save it from Jupyter again.") from None
        done = 0
        for source in sources:
            self._cell_starts.append(done)
            code = _MAGIC.sub(r"\1pass", source)
            try:
                self._parsed(code, done)
            except NotRun as error:
                # Notebooks often keep a cell of scraps, which their authors never run.
                if not source.lstrip().startswith("%%"):
                    self.broken = self.broken or error
                    self.unfinished |= dict.fromkeys(_DEFINITION.findall(code), error)
                code = "\n" * code.count("\n")
            else:
                for name in _DEFINITION.findall(code):
                    self.unfinished.pop(name, None)
            done += code.count("\n") + 1
            yield code

    def _parsed(self, code: str, lines_before: int) -> ast.Module:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(code)
        except SyntaxError as error:
            raise self.not_python(error, lines_before) from None

    def not_python(self, error: SyntaxError, lines_before: int = 0) -> NotRun:
        place = self.place(lines_before + (error.lineno or 1))
        return NotRun(f"{place}: SyntaxError: {error.msg}. Mend that line.")

    def position(self, line: int) -> tuple[int, int]:
        """A notebook's code cell, from 1, and the line within it. In a .py file the cell is 0."""
        cell = bisect_right(self._cell_starts, line - 1)
        return cell, line - self._cell_starts[cell - 1] if cell else line

    def place(self, line: int) -> str:
        """As its author would look for it."""
        cell, line = self.position(line)
        return f"{self.path.name}{f', code cell {cell}' if cell else ''}, line {line}"


def trees_of(files: Mapping[str, CodeFile | None]) -> Iterator[tuple[str, ast.Module]]:
    """Each with its name. A live notebook's cell is left out if it is not plain Python."""
    for name, file in files.items():
        with suppress(SyntaxError):
            yield name, file.tree if file else ast.parse("".join(linecache.getlines(name)))


def described(error: BaseException, files: dict[str, CodeFile | None]) -> str:
    """The error, after the last line that it passed in any of these files."""
    steps = [step for step in traceback.extract_tb(error.__traceback__) if step.filename in files]
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    text = f"{kind}{' '.join(str(error).split())[:300]}".rstrip(".: ")
    if not steps:
        return text
    name, line = steps[-1].filename, steps[-1].lineno or 0
    return f"{place_in(files[name], name, line)}: {text}"


def place_in(file: CodeFile | None, name: str, line: int) -> str:
    """A line as its author would look for it. Code that has no file goes by `name`."""
    return file.place(line) if file else f"{Path(name).name}, line {line}"
