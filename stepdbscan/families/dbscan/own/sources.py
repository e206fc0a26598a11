"""The text of a user's program, with its lines numbered as their author sees them."""

import linecache
import re
from contextlib import suppress
from pathlib import Path

from stepdbscan.programs.code_file import SUFFIXES, CodeFile, NotRun, place_in


class Source:
    """A .py file, a notebook, or a cell of a live notebook, for the code panel and the captions."""

    def __init__(self, name: str, file: CodeFile | None = None) -> None:
        """`name` is the one that its code objects carry. Without `file`, the text is read now."""
        path, self.name = Path(name), name
        if not file and path.suffix in SUFFIXES and path.is_file():
            with suppress(NotRun):
                file = CodeFile(path)
        self._file = file
        # Jupyter keeps the text of each cell in linecache, under a name that is no file.
        self.lines = file.text.split("\n") if file else [*map(str.rstrip, linecache.getlines(name))]
        self.title = path.name if file else self._first_definition()
        """The file's name or, for a live cell, the first thing that it defines."""
        self.is_live_cell = file is None

    def _first_definition(self) -> str:
        found = (re.match(r"(?:def|class) +(\w+)", line) for line in self.lines)
        return next((each[1] for each in found if each), Path(self.name).name)

    def position(self, line: int) -> tuple[int, int]:
        """A notebook's code cell and the line within it. Outside a notebook the cell is 0."""
        return self._file.position(line) if self._file else (0, line)

    def place(self, line: int) -> str:
        """The line as an error names it."""
        return place_in(self._file, self.name, line)
