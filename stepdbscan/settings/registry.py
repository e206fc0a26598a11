"""Metrics and formats by name. Each is imported when it is first asked for."""

import pkgutil
from collections.abc import Mapping
from typing import Any

METRICS = {
    "euclidean": "space.metrics.minkowski:euclidean",
    "sqeuclidean": "space.metrics.minkowski:sqeuclidean",
    "manhattan": "space.metrics.minkowski:manhattan",
    "chebyshev": "space.metrics.minkowski:chebyshev",
    "minkowski": "space.metrics.minkowski:minkowski",
    "seuclidean": "space.metrics.whitened:seuclidean",
    "mahalanobis": "space.metrics.whitened:mahalanobis",
    "cosine": "space.metrics.cosine:Cosine",
    "haversine": "space.metrics.haversine:Haversine",
}
METRIC_ALIASES = {
    "l2": "euclidean",
    "l1": "manhattan",
    "cityblock": "manhattan",
    "infinity": "chebyshev",
}
"""scikit-learn's other names."""

FORMATS = {
    ".gif": "export.gif:write",
    ".mp4": "export.mp4:write",
    ".html": "export.player.page:write",
    ".pdf": "export.pdf:write",
    ".pptx": "export.deck.slides:write",
    ".png": "export.png:write",
    ".svg": "export.svg:write",
    ".vtt": "export.captions:write_vtt",
    ".srt": "export.captions:write_srt",
}
CHECKS = {
    ".gif": "export.gif:check",
    ".mp4": "export.mp4:check",
    ".pptx": "export.deck.slides:check",
    ".vtt": "export.mp4:check_timing",
    ".srt": "export.mp4:check_timing",
}
"""For the formats that can refuse options without seeing the film."""
DOCUMENTS = {
    ".pdf": "export.paper.pdf:write",
    ".md": "export.paper.markdown:write",
    ".tex": "export.paper.latex:write",
}
SOUNDED = (".mp4", ".pptx", ".vtt", ".srt")
"""The formats that a voice bears on."""
PAGED = (".pdf", ".pptx")
THEMES, LANGUAGES = ("light", "dark"), ("en", "zh")


def resolve(table: Mapping[str, str], name: str) -> Any:
    return pkgutil.resolve_name(f"stepdbscan.{table[name]}")
