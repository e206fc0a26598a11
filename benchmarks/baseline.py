"""The usual script: FuncAnimation recolours one scatter, moves one circle and sets one title.

Usage: baseline.py POINTS.npy EPS MIN_SAMPLES OUTPUT WIDTH HEIGHT [FRAMES]
It prints the seconds that the frames took, without the start of the process.
"""

import sys
import time
from collections import deque
from pathlib import Path

import imageio_ffmpeg
import matplotlib
import numpy as np
from scipy.spatial import cKDTree

matplotlib.use("Agg")
import matplotlib.pyplot as plt
from matplotlib.animation import FFMpegWriter, FuncAnimation, PillowWriter


def visits(points, eps, min_samples):
    """Each visited point with its label, in the order of the classic algorithm."""
    near, labels, cluster = cKDTree(points).query_ball_point(points, eps), {}, 0
    for seed in range(len(points)):
        if seed in labels:
            continue
        if len(near[seed]) < min_samples:
            labels[seed] = -1
            yield seed, -1
            continue
        labels[seed], queue = cluster, deque([seed])
        while queue:
            point = queue.popleft()
            yield point, cluster
            if len(near[point]) >= min_samples:
                queue += [other for other in near[point] if other not in labels]
                labels.update((other, cluster) for other in near[point])
        cluster += 1


def animation(points, eps, min_samples, size, frames=None):
    steps = list(visits(points, eps, min_samples))
    figure, axes = plt.subplots(figsize=(size[0] / 100, size[1] / 100), dpi=100)
    colours = np.tile([0.7, 0.7, 0.7, 1], (len(points), 1))
    scatter = axes.scatter(*points.T, c=colours)
    circle = axes.add_patch(plt.Circle(points[0], eps, fill=False))
    axes.set_aspect("equal")
    count = frames or len(steps)

    def update(frame):
        # A sampled film takes its frames from the whole run.
        for point, label in steps[frame * len(steps) // count : (frame + 1) * len(steps) // count]:
            colours[point] = (0, 0, 0, 1) if label < 0 else plt.cm.tab10(label % 10)
        scatter.set_color(colours)
        circle.center = points[point]
        axes.set_title(f"Visiting point {point}")

    return FuncAnimation(figure, update, frames=count)


def main(source, eps, min_samples, output, width, height, frames=0):
    plt.rcParams["animation.ffmpeg_path"] = imageio_ffmpeg.get_ffmpeg_exe()
    plt.rcParams["animation.embed_limit"] = 1e6
    size = int(width), int(height)
    film = animation(np.load(source), float(eps), int(min_samples), size, int(frames))
    start = time.perf_counter()
    if output.endswith(".html"):
        Path(output).write_text(film.to_jshtml(), "utf-8")
    else:
        film.save(
            output, writer=(PillowWriter if output.endswith(".gif") else FFMpegWriter)(fps=10)
        )
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
