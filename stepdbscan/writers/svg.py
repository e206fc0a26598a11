"""An SVG of one step."""

from pathlib import Path
from typing import Any

from matplotlib import rc_context

from stepdbscan.render.fonts import quietly
from stepdbscan.show import Show


def write(show: Show, path: Path) -> None:
    figure = show.figure()
    # Outlines look the same without our fonts; the fixed salt makes the file repeatable.
    settings: dict[Any, Any] = {
        "svg.fonttype": "path",
        "svg.hashsalt": "stepdbscan",
        "savefig.bbox": None,
    }
    with rc_context(settings), quietly():
        figure.savefig(
            path, format="svg", facecolor=figure.get_facecolor(), metadata={"Date": None}
        )
