"""A document's plots: dark on white, whatever the theme's ground."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from matplotlib.figure import Figure

from stepdbscan.export.paper.blocks import Plot
from stepdbscan.film.still_content import still_content
from stepdbscan.render.geometry import Rect, Size
from stepdbscan.render.house_style import theme_of
from stepdbscan.render.items import DrawingKit, Item
from stepdbscan.render.panels import plot
from stepdbscan.render.theme import THEMES
from stepdbscan.render.vector_target import VectorTarget
from stepdbscan.settings.options import Options
from stepdbscan.story.frames import Moment
from stepdbscan.story.language import language_of

PLOT, DPI = (1380, 860), 203.2
"""At this resolution A4 is 1680 by 2376, and a film's smallest text is 10.6 points."""


def paper_kit(options: Options) -> DrawingKit:
    """A drawing kit in the light theme, with the font and the footer of the user's own."""
    own, light = theme_of(options.theme), THEMES["light"]
    theme = replace(light, faint=light.muted, font=own.font, footer=own.footer)
    return DrawingKit((1920, 1080), theme, language_of(options.lang))


def plot_items(kit: DrawingKit, block: Plot, area: Rect) -> list[Item]:
    subject = replace(block.run.subject, ticks=True)
    return plot.Plot(kit, area, subject, still_content(block.run, block.solved))(Moment(0))


def figure_of(kit: DrawingKit, items: Iterable[Item], size: Size) -> Figure:
    target = VectorTarget(size, kit.theme.paper, size[1] / DPI)
    for item in items:
        item.add_to(target)
    return target.figure


def plot_figure(kit: DrawingKit, block: Plot) -> Figure:
    return figure_of(kit, plot_items(kit, block, Rect.around(0, 0, *PLOT, -10)), PLOT)


def plot_path(document: Path, number: int, suffix: str) -> Path:
    """The file for a plot: beside the document, under a name that needs no escaping in it."""
    stem = re.sub(r"[^A-Za-z0-9-]", "", document.stem)
    stem += (
        "" if stem == document.stem else f"{zlib.crc32(document.stem.encode(errors='replace')):x}"
    )
    return document.with_name(f"{stem}-{document.suffix[1:]}-plot-{number}{suffix}")
