"""The player as a file."""

from pathlib import Path

from stepdbscan.notebook.page import page
from stepdbscan.show import Show


def write(show: Show, path: Path) -> None:
    path.write_text(page(show), "utf-8")
