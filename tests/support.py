"""Oracles, strategies and decoders that several test files share."""

import base64
import io
import os
from itertools import cycle, product
from pathlib import Path

import imageio_ffmpeg
import numpy as np
from hypothesis import strategies as st
from PIL import Image, ImageSequence
from sklearn.cluster import DBSCAN

ROOT = Path(__file__).parent.parent
SMALL = (640, 360)
SCENES = [path.stem for path in sorted(ROOT.glob("scenes/*.toml")) if path.stem != "full-lesson"]


def pairings(many, few):
    """Each of `many` with one of `few` in turn, or with all of them if EXAMPLES is raised."""
    thorough = int(os.environ.get("EXAMPLES", 100)) > 100
    return list(product(many, few) if thorough else zip(many, cycle(few)))


def oracle(points, eps, min_samples, weight=None, **options):
    options.setdefault("algorithm", "kd_tree")
    model = DBSCAN(eps=eps * (1 + 1e-9), min_samples=min_samples, **options)
    return model.fit(points, sample_weight=weight)


def partition(labels):
    """The clusters as sets of rows, whatever their numbers."""
    labels = np.asarray(labels)
    return frozenset(frozenset(np.flatnonzero(labels == k).tolist()) for k in set(labels) - {-1})


def on_a_line(*xs):
    return [[x, 0] for x in xs]


@st.composite
def grid_cases(draw, most=60):
    """Points on a coarse grid, where ties, duplicates and contested borders are common."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    count = draw(st.integers(1, most))
    side = max(2, int(count**0.5 * draw(st.sampled_from([1, 1.3, 1.8]))))
    points = rng.integers(side, size=(count, 2)) / 10
    return points, draw(st.sampled_from([0.1, 0.15, 0.2])), draw(st.integers(1, 6))


def scatter(count, seed=0, dimensions=2):
    return np.random.default_rng(seed).random((count, dimensions))


def film_of(run, **options):
    return run._film(run._varied(options), moving=True)


def drawn(film, frame, size=SMALL):
    """The frame from scratch, as RGB."""
    canvas = film.canvas(size)
    canvas.draw(frame)
    return canvas.pixels[..., :3]


def texts(figure):
    return [artist.get_text() for artist in figure.artists if hasattr(artist, "get_text")]


def gif_frames(path):
    with Image.open(path) as image:
        for frame in ImageSequence.Iterator(image):
            yield np.asarray(frame.convert("RGB")), frame.info["duration"] / 1000


def mp4_frames(path):
    reader = imageio_ffmpeg.read_frames(str(path))
    width, height = next(reader)["size"]
    for data in reader:
        yield np.frombuffer(data, np.uint8).reshape(height, width, 3)


def mp4_facts(path):
    reader = imageio_ffmpeg.read_frames(str(path))
    facts = next(reader)
    return facts | {"frames": sum(1 for _ in reader)}


def clip_of(slide):
    """The file of the clip that a deck's slide plays, if it has one."""
    for part in (each.target_part for each in slide.part.rels.values()):
        if part.content_type.startswith(("video/", "audio/")):
            (path := Path(part.partname.filename)).write_bytes(part.blob)
            return path
    return None


def difference(a, b):
    return np.abs(a.astype(int) - b.astype(int))


def canvas_pixels(player):
    address = player.locator("canvas").evaluate("canvas => canvas.toDataURL()")
    return np.asarray(
        Image.open(io.BytesIO(base64.b64decode(address.split(",")[1]))).convert("RGB")
    )


def position_of(player, film, point, plot=0):
    """Where a point is on the player's canvas, in CSS pixels."""
    canvas = film.canvas((1280, 720))
    places = canvas.picture(0).plots[plot].viewport.places
    x, y = places[point] * player.locator("canvas").bounding_box()["width"] / 1280
    return {"x": x, "y": y}
