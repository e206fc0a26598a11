"""All that a new algorithm needs. The guide is docs/extending.md.

A `Family` yields events, a `State` follows them, a `Narrator` words them, and an `Illustrator`
adds to their picture. Importing this module loads matplotlib.
"""

from stepdbscan.engine.events import (
    ClusterClosed,
    Event,
    NoiseAssigned,
    PointAssigned,
    PointVisited,
)
from stepdbscan.engine.state import Result, State
from stepdbscan.film.family import Family
from stepdbscan.render.chart import Chart
from stepdbscan.render.geometry import Rect
from stepdbscan.render.illustrator import Illustrator
from stepdbscan.render.items import DrawingKit, Item
from stepdbscan.render.overlay import OverlayContext
from stepdbscan.render.panels.legend import LEGEND
from stepdbscan.render.panels.pseudocode import PSEUDOCODE
from stepdbscan.render.panels.queue import QUEUE
from stepdbscan.render.panels.side import MainChart, SidePanel
from stepdbscan.render.raster_target import Ink
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.family_options import choice_option, number_option, whole_option
from stepdbscan.settings.options import Options
from stepdbscan.space.neighbours import Neighbourhoods, Space
from stepdbscan.story.frames import Moment
from stepdbscan.story.narrator import Narrator
from stepdbscan.story.wording import Words

__all__ = [
    "LEGEND",
    "PSEUDOCODE",
    "QUEUE",
    "Chart",
    "ClusterClosed",
    "DrawingKit",
    "Event",
    "Family",
    "Illustrator",
    "Ink",
    "InputError",
    "Item",
    "MainChart",
    "Moment",
    "Narrator",
    "Neighbourhoods",
    "NoiseAssigned",
    "Options",
    "OverlayContext",
    "PointAssigned",
    "PointVisited",
    "Rect",
    "Result",
    "SidePanel",
    "Space",
    "State",
    "Words",
    "choice_option",
    "number_option",
    "whole_option",
]
