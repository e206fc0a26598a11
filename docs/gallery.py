"""Rebuild outputs/gallery from the commands in gallery.md."""

import re
import tempfile
from contextlib import chdir
from pathlib import Path

from stepdbscan.cli import main

DOCS = Path(__file__).resolve().parent
ENTRY = re.compile(r"stepdbscan (.*?)(?: -o \S+)?\n```\n\n!\[.*\]\((.*)\)")
FILE = re.compile(r"```(?:toml|python)\n(# (\S+)\n.*?)```", re.DOTALL)

gallery, own, readme = (
    (DOCS / name).read_text("utf-8") for name in ("gallery.md", "own.md", "../README.md")
)
with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
    for text, name in FILE.findall(gallery + own):
        Path(name).write_text(text, "utf-8")
    for command, film in ENTRY.findall(gallery):
        # The films are small, to keep the repository light. Those of the README are less so.
        size, fps = ("960x540", "20") if Path(film).name in readme else ("640x360", "12.5")
        # A camera that glides over several plots would take half of all the bytes.
        cuts = ["--motion", "none"] * command.startswith("compare")
        if main([*command.split(), *cuts, "--size", size, "--fps", fps, "-o", str(DOCS / film)]):
            raise SystemExit(1)
