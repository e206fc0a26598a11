"""GIF, with one palette. Only the changed pixels go to the process that compresses them."""

from pathlib import Path
from typing import IO

from stepdbscan.export import gif_encoder
from stepdbscan.export.encoder import Patches, encode, python_command, repainted
from stepdbscan.export.palette import theme_colours
from stepdbscan.export.progress import playing
from stepdbscan.film.film import HD, Film, planned_fps
from stepdbscan.render.geometry import Rect
from stepdbscan.render.images import load_image
from stepdbscan.settings.options import Options
from stepdbscan.story.shots import Schedule

USUAL_DELAYS = 5, 6, 7, 8
"""The centiseconds a frame that are tried in turn, from 20 frames a second down."""
MOST_FRAMES = 1000
"""Some slide programs are reported to play no more."""
MOST_FPS = 50
"""Browsers show a delay under 20 ms as 100 ms."""


def check(options: Options) -> None:
    """Refuse timing options that a GIF cannot meet, before anything is drawn."""
    planned_fps(options, 100 / USUAL_DELAYS[0], MOST_FPS)


def schedule_of(film: Film) -> Schedule:
    """The GIF's timing. Unless the user set it, the rate drops a little to meet `MOST_FRAMES`."""
    free = not (film.options.fps or film.options.duration) and film.options.pace == "lecture"
    for delay in USUAL_DELAYS:
        schedule = film.schedule(100 / delay, MOST_FPS)
        if not free or schedule.changes <= MOST_FRAMES or schedule.changes > 2 * MOST_FRAMES:
            break
    return schedule


def write(film: Film, path: Path) -> None:
    schedule, canvas = schedule_of(film), film.canvas(HD)
    images = [load_image(c.image, HD, canvas.theme.paper) for c in film.chapters if c.image]
    images += filter(None, [canvas.kit.logo])
    colours = theme_colours(canvas.theme, images).tobytes().hex()
    settings = *canvas.size, schedule.fps, int(film.options.pace == "flipbook"), colours, path
    # The encoder is a process, since a thread would compete with the drawing for the GIL.
    command, env = python_command(gif_encoder.__name__)
    command += map(str, settings)
    drawn = repainted(playing(schedule, path), canvas, Rect(0, 0, *canvas.size))
    frames = (([(r, canvas.packed[r.area].copy()) for r in rects], ticks) for rects, ticks in drawn)
    encode(command, env, _show, frames, path.name)


def _show(pipe: IO[bytes], patches: Patches, ticks: int) -> None:
    parts = (gif_encoder.PATCH.pack(*rect) + packed.tobytes() for rect, packed in patches)
    pipe.write(b"".join([gif_encoder.FRAME.pack(len(patches), ticks), *parts]))
