"""A result as a notebook cell's output: its picture and one line."""

import base64
from typing import Any

from stepdbscan.analysis.report import paragraphs
from stepdbscan.show import HD, Show


def picture_bundle(show: Show, summary: str) -> dict[str, Any]:
    png = base64.b64encode(show.stage(HD).png(show.screenplay.still())).decode()
    style = "width:760px;max-width:100%"
    image = f'<img src="data:image/png;base64,{png}" alt="The clusters" style="{style}">'
    return {
        "text/html": image + paragraphs(summary.splitlines()),
        "image/png": png,
        "text/plain": summary,
    }
