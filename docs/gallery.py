"""Rebuild outputs/gallery from the commands in gallery.md."""

import re
from pathlib import Path

from stepdbscan.cli import main

DOCS = Path(__file__).parent
ENTRY = re.compile(r"stepdbscan (.*?)(?: -o \S+)?\n```\n\n!\[.*\]\((.*)\)")

for command, film in ENTRY.findall((DOCS / "gallery.md").read_text("utf-8")):
    # The README's film is full size; the rest are small, to keep the repository light.
    small = [] if "first-steps" in film else ["--size", "768x432", "--fps", "14"]
    if main([*command.split(), *small, "-o", str(DOCS / film)]):
        raise SystemExit(1)
