import re
import subprocess
from pathlib import Path

import imageio.v3 as iio
import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image
from support import SMALL, difference, drawn, film_of, gif_frames, mp4_facts, mp4_frames, texts

import stepdbscan as sd
from stepdbscan.render.theme import HUES, THEMES


def packed(rgb):
    """Each colour as one number, which is much faster to compare."""
    red, green, blue = np.moveaxis(rgb, -1, 0).astype(np.int32)
    return red << 16 | green << 8 | blue


@pytest.mark.parametrize("theme", THEMES)
def test_a_gif_is_the_renderers_frames_without_shimmer(theme):
    options = {"pace": "flipbook", "size": SMALL, "theme": theme}
    run = sd.load("watermelon", **options)
    run.save("a.gif")
    film = film_of(run)
    canvas, before = film.canvas(SMALL), None
    for (frame, _), (decoded, seconds) in zip(
        film.schedule(20, 50), gif_frames("a.gif"), strict=True
    ):
        canvas.draw(frame)
        true = canvas.pixels[..., :3].copy()
        assert seconds == 0.1
        assert difference(true, decoded).mean() < 0.6
        true, decoded = packed(true), packed(decoded)
        for flat in packed(np.array([THEMES[theme].paper, THEMES[theme].ink, *HUES])):
            assert (decoded[true == flat] == flat).all()
        if before:
            assert not (decoded != before[1])[true == before[0]].any()
        before = true, decoded
    assert Image.open("a.gif").info["loop"] == 0


def test_the_default_gif_is_720p_and_small(cli):
    cli("render", "ring-and-arcs")
    path = Path("outputs/ring-and-arcs.gif")
    assert iio.imread(path, index=0).shape[:2] == (720, 1280)
    assert Image.open(path).n_frames <= 1000
    assert path.stat().st_size <= 5e6


def test_a_flipbook_has_one_frame_for_each_visited_point(cli):
    cli(
        "render",
        "two-blobs",
        "--step",
        "point",
        "--pace",
        "flipbook",
        "--size",
        "480x270",
        "-o",
        "a.gif",
        "-o",
        "a.mp4",
    )
    assert Image.open("a.gif").n_frames == mp4_facts("a.mp4")["frames"] == 201


@pytest.mark.parametrize(
    "options", [{}, {"fps": 7}, {"fps": 0.7}, {"fps": 30}, {"pace": "flipbook"}]
)
def test_the_duration_is_met_in_the_file(options):
    sd.load("first-steps", duration=4.5, size=SMALL, **options).save("a.gif", "a.mp4")
    assert sum(seconds for _, seconds in gif_frames("a.gif")) == pytest.approx(4.5, rel=0.005)
    assert mp4_facts("a.mp4")["duration"] == pytest.approx(4.5, rel=0.005)


def test_a_pause_longer_than_a_gif_delay_can_hold():
    sd.load("first-steps").why("A").save("a.gif", duration=1000, size=SMALL)
    assert [seconds for _, seconds in gif_frames("a.gif")] == [500, 500]


def test_an_mp4_is_1080p_bt709_and_ends_on_the_result():
    run = sd.load("watermelon", duration=2)
    run.save("a.mp4")
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", "a.mp4"]
    stream = subprocess.run(command, capture_output=True, text=True).stderr
    assert re.search(r"h264 \((Main|High)\).*yuv420p\(tv, bt709.*1920x1080.* 30 fps", stream)
    data = Path("a.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")
    *_, last = mp4_frames("a.mp4")
    film = film_of(run)
    true = drawn(film, film.still(), (1920, 1080))
    assert difference(true, last).mean() < 3
    for hue in HUES[:4]:
        assert np.median(last[(true == hue).all(axis=2)], axis=0) == pytest.approx(hue, abs=5)


def test_odd_sides_are_made_even():
    sd.load("no-bridge").save("a.mp4", size="641x361", duration=1)
    assert mp4_facts("a.mp4")["size"] == (642, 362)


def test_captions_are_timed_to_the_mp4():
    sd.load("no-bridge", size=SMALL, duration=20, names=[f"<{i}>" for i in range(12)]).save(
        "a.mp4", "a.vtt"
    )
    header, *cues = Path("a.vtt").read_text("utf-8").strip().split("\n\n")
    assert header == "WEBVTT"
    assert cues[0].startswith("00:00:00.000 --> ")
    assert cues[-1].endswith("--> 00:00:20.000\nThe result is 2 clusters, and no point is noise.")
    assert any("&lt;0&gt;" in cue for cue in cues)


def test_stills_of_the_result_and_of_a_step(cli):
    cli("render", "first-steps", "-o", "end.png", "-o", "end.svg")
    cli("render", "first-steps", "--steps", 3, "-o", "three.png")
    film = film_of(sd.load("first-steps"))
    for name, frame in (
        ("end.png", film.still()),
        ("three.png", film.chapters[0].story.frame(3)),
    ):
        assert np.array_equal(iio.imread(name), drawn(film, frame, (1920, 1080)))
    assert "The result is 2 clusters, and one point is noise." in Path("end.svg").read_text("utf-8")
    assert (
        "steps 0 to 15" in cli("render", "first-steps", "--steps", 16, "-o", "a.png", status=2).err
    )


def test_the_race_pauses_at_the_contested_point_and_ends_on_it(cli):
    cli(
        "borders",
        "contested-border",
        "--size",
        "640x360",
        "-o",
        "race.gif",
        "-o",
        "race.vtt",
        "-o",
        "map.svg",
    )
    captions = Path("race.vtt").read_text("utf-8")
    assert "Scanning forwards, core D gets to G first" in captions
    assert "Scanning backwards, core H gets to G first" in captions
    assert captions.count("one point changes cluster, because the first cluster to reach") == 1
    assert "One border point lies where territories overlap." in Path("map.svg").read_text("utf-8")
    *_, (last, _) = gif_frames("race.gif")
    blue = (last[:300] == HUES[0]).all(axis=2).nonzero()[1] % 308
    assert blue.max() < 175, "the left cluster is blue on both sides"


@pytest.mark.parametrize(
    ("variations", "names"),
    [
        (["algorithm=kmeans,k=4"], {"DBSCAN", "k-means, k = 4"}),
        (["eps=0.5", "eps=1.2"], {"ε = 1", "ε = 0.5", "ε = 1.2"}),
        (
            ["frontier=stack", "order=5,6,title=Mine", "metric=manhattan"],
            {"Mine", "stack", "manhattan"},
        ),
    ],
)
def test_compare(cli, variations, names):
    cli(
        "compare",
        "smiley",
        *(f"--vs={each}" for each in variations),
        "--size",
        "640x360",
        "--duration",
        3,
        "-o",
        "a.mp4",
        "-o",
        "a.svg",
    )
    assert mp4_facts("a.mp4")["frames"] == 90
    assert names <= set(re.findall("<!-- (.*) -->", Path("a.svg").read_text("utf-8")))


def test_the_sweep(cli):
    cli("tune", "moons", "--size", "640x360", "-o", "a.gif")
    frames = [frame for frame, _ in gif_frames("a.gif")]
    heights = [(packed(frame[:, 440:]) == packed(HUES[3])).sum(axis=1).argmax() for frame in frames]
    top = int(np.argmin(heights))
    assert heights[:top] == sorted(heights[:top], reverse=True)
    assert heights[0] > heights[-1] > heights[top]
    assert {"knee", "4-distance"} <= set(texts(sd.load("moons").tune().figure()))


@pytest.mark.parametrize(
    ("scene", "words"), [("first-steps", "nearest core"), ("contested-border", "tie")]
)
def test_the_race_follows_the_border_rule(cli, scene, words):
    cli("borders", scene, "--border", "nearest", "-o", "r.vtt")
    captions = Path("r.vtt").read_text("utf-8")
    assert words in captions
    assert "first" not in captions


def test_an_algorithm_goes_under_its_own_name():
    shown = texts(sd.trace([[0, 0], [1, 1]], algorithm="kmeans", k=2).figure())
    assert "k-means" in shown
    assert "DBSCAN" not in shown


def test_an_mp4_keeps_to_level_5_1_and_is_tagged_srgb():
    run = sd.load("no-bridge", steps=0, duration=1, fps=2)
    for options in {"size": "4096x4096"}, {"size": "3840x2160", "fps": 60}:
        with pytest.raises(sd.InputError, match=r"level 5\.1"):
            run.save("a.mp4", **options)
    run.save("a.mp4", size="4096x2304")
    data = Path("a.mp4").read_bytes()
    assert data[data.index(b"avcC") + 7] <= 51
    assert "iec61966-2-1" in mp4_facts("a.mp4")["pix_fmt"]
