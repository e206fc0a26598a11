"""With the real speech model."""

import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pptx
import pytest
from support import ROOT, clip_of, mp4_facts

import stepdbscan as sd
from stepdbscan.export.voice import Voice
from stepdbscan.story.language import language_of

NAME, RATE = "en_US-ljspeech-medium", 8000


@pytest.fixture
def voice(lacking, monkeypatch, tmp_path_factory):
    """In CI it is fetched. Elsewhere only a voice that is already there is used."""
    from huggingface_hub import try_to_load_from_cache

    file = f"en/en_US/ljspeech/medium/{NAME}.onnx"
    if not (os.environ.get("CI") or try_to_load_from_cache("rhasspy/piper-voices", file)):
        lacking(f"the voice {NAME}")
    cache = tmp_path_factory.mktemp("cache")
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: cache)
    return Voice(NAME, language_of("en"))


def cues(path):
    def seconds(stamp):
        return np.dot([float(part) for part in stamp.replace(",", ".").split(":")], (3600, 60, 1))

    found = re.findall(r"(\S+) --> (\S+)\n(.*)", Path(path).read_text("utf-8"))
    return [(seconds(start), seconds(end), text) for start, end, text in found]


def sound(path):
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", path, "-ar", str(RATE), "-f", "f32le", "-"]
    return np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, "<f4")


def test_each_clip_lies_within_its_caption_and_is_made_once(voice, cli, monkeypatch):
    Path("l.toml").write_text(
        '[[chapter]]\nkind = "title"\ntitle = "DBSCAN, with ε = 0.0971 and 1,234 points"\n'
        '[[chapter]]\nsource = "no-bridge"\nsteps = "1-2"\n',
        "utf-8",
    )
    render = ("render", "l.toml", "--size", "320x180", "--fps", 10)
    cli(*render, "--voice", NAME, "-o", "a.mp4", "-o", "a.srt", "-o", "a.vtt")
    cli(*render, "-o", "silent.srt")
    loud, said = np.abs(sound("a.mp4")) > 0.02, cues("a.srt")
    assert said == cues("a.vtt") and said[0][1] > cues("silent.srt")[0][1] + 1
    assert said[-1][1] == pytest.approx(mp4_facts("a.mp4")["frames"] / 10, abs=0.002)
    assert len(loud) / RATE == pytest.approx(said[-1][1], abs=0.1)
    for start, end, text in said:
        within = np.flatnonzero(loud[round(start * RATE) : round(end * RATE)]) / RATE
        assert within[0] > 0.1 and within[-1] < end - start - 0.1
        assert within[-1] - within[0] > voice.seconds(text) - 0.7
        loud[round(start * RATE) : round(end * RATE)] = False
    assert not loud.any()
    monkeypatch.setattr("piper.PiperVoice.load", None)
    cli(*render, "--voice", voice._model, "-o", "again.srt")
    assert cues("again.srt") == said


@pytest.mark.slow
@pytest.mark.parametrize("motion", ["full", "none"])
def test_each_slide_of_a_deck_says_its_captions_to_their_end(voice, cli, motion):
    from openxml_audit import OpenXmlValidator

    Path("l.toml").write_text(
        '[[chapter]]\ntext = ["One line.", "And another."]\n'
        '[[chapter]]\nsource = "no-bridge"\nsteps = "1-1"\noutro = "That is all."\n'
    )
    options = "--size", "320x180", "--fps", 10, "--motion", motion, "--voice", NAME
    cli("render", "l.toml", *options, "-o", "a.pptx")
    slides = pptx.Presentation("a.pptx").slides
    clips = [clip_of(slide) for slide in slides]
    assert [each.suffix for each in clips] == [
        ".m4a",
        ".mp4" if motion == "full" else ".m4a",
        ".m4a",
    ]
    for slide, clip in zip(slides, clips, strict=True):
        lines = slide.notes_slide.notes_text_frame.text.split("\n")
        loud = np.flatnonzero(np.abs(sound(clip)) > 0.02) / RATE
        assert loud[-1] - loud[0] > sum(map(voice.seconds, lines)) - 0.7
        if clip.suffix == ".mp4":
            assert mp4_facts(clip)["frames"] / 10 > loud[-1]
    assert not OpenXmlValidator().validate("a.pptx").errors


@pytest.mark.parametrize(
    ("caption", "spoken"),
    [
        ("ε = 0.3 and MinPts = 4", "epsilon equals 0.3 and min points equals 4"),
        ("#17 reaches x4, and core #3 does", "point 17 reaches x 4, and core 3 does"),
        ("A is noise. A core reaches A.", "eh is noise. A core reaches eh."),
        ("N(#2) holds 7%", "N of point 2 holds 7 percent"),
    ],
)
def test_symbols_and_names_are_said_as_a_teacher_would(caption, spoken):
    assert language_of("en").spoken(caption) == spoken


def test_the_name_a_is_a_letter_in_every_caption():
    english = language_of("en")
    for line in english.wording.values():
        for start in re.findall(r"(?:^|\. )\{(?:point|core|a|b|source)\}( \w+)", line):
            assert english.spoken(f"A{start}").startswith("eh"), line


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--voice", "alice"), "'alice' is no voice"),
        (("--voice", "gone.onnx"), "There is no file gone.onnx"),
        (("--voice", NAME, "--lang", ROOT / "tests/data/format-1-language.toml"), "speaks en"),
        (("--voice", "de.onnx"), "speaks de, and the captions are in en"),
        (("--voice", "en_US-nobody-low"), "could not be fetched"),
    ],
)
def test_a_bad_voice_is_refused_before_any_rendering(options, message, cli, monkeypatch):
    def refuse(*_):
        raise OSError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    Path("de.onnx").touch()
    Path("de.onnx.json").write_text('{"audio": {"sample_rate": 1}, "espeak": {"voice": "de"}}')
    assert message in cli("render", "arch", *options, "-o", "a.png", "-o", "a.mp4", status=2).err
    assert not Path("a.png").exists()


def test_srt_keeps_a_users_text_as_text():
    sd.trace([[0, 0]], 1, 1, names=["<i>{\\an8}-->"]).save("a.srt", "a.vtt")
    text = Path("a.srt").read_text("utf-8")
    assert text.startswith("1\n00:00:00,000 --> ") and "<i>{\\an8}-->" in text.replace("\u2060", "")
    assert "<i>" not in text and "{\\" not in text and text.count("-->") == len(cues("a.vtt"))


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["课程 资料", "long" * 40])
def test_it_speaks_wherever_piper_is_installed(voice, folder):
    # espeak would end the process, and starts once in each, so this needs one of its own.
    shutil.copytree(Path(find_spec("piper").origin).parent, Path(folder, "piper"))
    Path("l.toml").write_text('[[chapter]]\ntext = ["One line."]\n')
    script = (
        f"import sys; sys.path.insert(0, {str(Path(folder).resolve())!a})\n"
        "import pathlib, platformdirs; cache = pathlib.Path.cwd()\n"
        "platformdirs.user_cache_path = lambda name: cache\n"
        f"import stepdbscan as sd; sd.load('l.toml').save('a.mp4', size='320x180', voice={NAME!r})"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
    assert np.abs(sound("a.mp4")).max() > 0.1
