"""The built-in lesson at 1080p against its running time, its memory, and the cost of a voice."""

import os
import tempfile
from pathlib import Path

import imageio_ffmpeg
from measure import product

LARGE = """source = "discs"
[scenes.discs]
eps = 0.02
shapes = [{ kind = "disc", n = 30000 }]
"""


with tempfile.TemporaryDirectory() as folder:
    film, lesson = Path(folder, "film.mp4"), Path(folder, "lesson.toml")
    done = product("render", "full-lesson", "-o", film)
    length = next(imageio_ffmpeg.read_frames(str(film)))["duration"]
    print(f"full-lesson: {done.seconds:.0f} s for {length:.0f} s, {done.seconds / length:.3f}")
    silent = done.seconds
    for chapters in 3, 12:
        lesson.write_text(LARGE + "[[chapter]]\n" * chapters)
        done = product("render", lesson, "--duration", 3 * chapters, "-o", film)
        print(f"{chapters} chapters of 30,000 points: {done.megabytes:.0f} MB")

    # The first run speaks into an empty cache, and the second finds it full.
    os.environ.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
    os.environ["XDG_CACHE_HOME"] = folder
    for state in "first", "cached":
        done = product("render", "full-lesson", "--voice", "en_US-ljspeech-medium", "-o", film)
        length = next(imageio_ffmpeg.read_frames(str(film)))["duration"]
        added = done.seconds - silent
        print(f"a voice, {state}: {added:.0f} s more for {length:.0f} s, {added / length:.3f}")
