import re
import subprocess
import tomllib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import ROOT, SCENES, SMALL, drawn, film_of, texts

import stepdbscan as sd
from stepdbscan import families
from stepdbscan.api.languages import built_in_texts, texts_in
from stepdbscan.render.items import Label
from stepdbscan.render.wrapping import wrapped
from stepdbscan.settings.registry import LANGUAGES
from stepdbscan.story.language import language_of
from stepdbscan.story.shots import reading_time

GERMAN = ROOT / "tests/data/format-1-language.toml"
KEPT = {"DBSCAN", "HDBSCAN", "OPTICS", "MinPts", "Ward", "Sander", "max", "log"}


def fields(text):
    return set(re.findall(r"\{\w+\}", text))


@pytest.mark.parametrize("name", LANGUAGES[1:])
def test_every_language_has_the_same_keys_and_placeholders(name):
    language, english = language_of(name), families.all_wording()
    assert {k: fields(v) for k, v in language.wording.items()} == {
        k: fields(v) for k, v in english.items()
    }
    # Users have copied out the lesson and scenes of earlier releases, whose lines stay translated.
    stored = ROOT.glob("tests/data/format-1-built-in-*.toml")
    assert {k: fields(v) for k, v in language.texts.items()} == {
        text: fields(text) for text in (*built_in_texts(), *texts_in(stored))
    }


def test_the_textbook_terms_are_used():
    said = "".join(page.caption for page in sd.load("full-lesson", lang="zh")._made(True).pages())
    terms = "核心对象", "边界点", "噪声", "密度直达", "密度可达", "密度相连"
    assert all(term in said for term in terms)


@pytest.mark.slow
def test_no_english_is_left_and_nothing_is_cut(kit, caplog):
    films = [sd.load("full-lesson", lang="zh")._made(True)]
    films += [film_of(sd.load(name), lang="zh", quiz=True) for name in SCENES[::3]]
    films += [film_of(sd.load(name).compare(), lang="zh") for name in ("smiley", "chaining")]
    films += [film_of(sd.load("watermelon", algorithm=a), lang="zh") for a in ("graph", None)]
    for film in films:
        canvas, asked = film.canvas((1920, 1080)), [a.question for a in film.asides() if a.question]
        shown = {text for q in asked for text in (q.frame.caption, q.reason, *q.choices)}
        for page in film.pages():
            shown |= {item.text for item in canvas.items(page) if isinstance(item, Label)}
        assert not [text for text in shown if set(re.findall("[A-Za-z]{3,}", text)) - KEPT]
        assert not [text for text in shown if "…" in text[1:]]
    assert "too long" not in caplog.text


def test_reading_time_and_line_breaks_follow_the_script(kit):
    assert reading_time("密" * 20) == 4 == reading_time("x" * 52)
    text = "核心对象（含自身）的邻域，至少有 MinPts 个点。" * 3
    for room in range(200, 600, 17):
        rows = wrapped(kit, text, kit.font(), room)
        assert "".join(rows).replace(" ", "") == text.replace(" ", "")
        assert not any(row[0] in "，。）" or row[-1] == "（" for row in rows)
        assert all(kit.fonts.width(row, kit.font()) <= room for row in rows)
        assert sum("MinPts" in row for row in rows) == 3


@pytest.mark.parametrize("options", [{"lang": "zh"}, {"title": "密度聚类的核心对象"}])
def test_ghostscript_and_poppler_both_draw_chinese(options, kit, program):
    run = sd.load("no-bridge", steps=0, size=SMALL, **options)
    run.save("a.pdf")
    gs = "-q -sDEVICE=png16m -dTextAlphaBits=4 -dGraphicsAlphaBits=4 -r48 -o gs.png a.pdf"
    subprocess.run([program("gs"), *gs.split()], check=True)
    subprocess.run(
        [program("pdftoppm"), *["-r", "48", "-png", "-singlefile", "a.pdf", "pp"]], check=True
    )
    film = film_of(run)
    title = (drawn(film, film.still())[:34, :300, 0] < 128).sum()
    for name in "gs.png", "pp.png":
        assert 0.6 < (np.asarray(Image.open(name))[:34, :300, 0] < 128).sum() / title < 1.7
    assert "lang" not in options or b"CJKjp" not in Path("a.pdf").read_bytes()


def test_the_simplified_face_of_a_collection_is_taken(kit, lacking):
    family = kit.fonts.properties("直", kit.font()).get_family()[-1]
    if "Noto" not in family:
        lacking("Noto Sans CJK")
    assert family == "Noto Sans CJK SC"


def test_with_no_chinese_font_nothing_is_drawn(monkeypatch, cli):
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", list)
    error = cli("render", "arch", "--lang", "zh", "-o", "a.gif", status=2).err
    assert "Install Noto Sans CJK SC" in error and not list(Path().iterdir())


def test_format_1_opens_whole(caplog):
    shown = set(texts(sd.load("no-bridge").figure(lang=GERMAN)))
    assert {"Keine Brücke", "Es sind 2 Cluster, und kein Rauschen.", "Kern 8"} <= shown
    working = texts(sd.load("no-bridge", steps=1).figure(lang=GERMAN))
    assert "für jeden neuen Punkt p:" in working and "stay in English" in caplog.text
    assert language_of(str(GERMAN)).spoken("ε von #3") == "Epsilon von Punkt 3"


def test_a_copied_language_is_whole_and_is_found_beside_its_scene(cli, caplog):
    Path("course").mkdir()
    cli("scenes", "--lang", "en", "-o", "course/mine.toml")
    text = Path("course/mine.toml").read_text("utf-8")
    assert tomllib.loads(text)["wording"] == families.all_wording()
    Path("course/mine.toml").write_text(text.replace("The result is", "Behold:"), "utf-8")
    Path("course/s.toml").write_text('lang = "mine.toml"\neps = 1\npoints = [[0, 0]]\nmin_pts = 1')
    assert any("Behold:" in each for each in texts(sd.load("course/s.toml").figure()))
    assert not caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2", "language format 1 only"),
        ("", "code is missing"),
        ('code = "de"><script>"', "not valid TOML"),
        ("code = 'de\"><b>'", "code must be a language code"),
        ('code = "de"\nspeech = [["(", ""]]', "speech must be"),
        ('code = "de"\nwording.resul = "x"', "Did you mean 'result'"),
        ('code = "de"\nwording.result = "{m}"', "has no {m}"),
    ],
)
def test_a_bad_language_file_is_refused(text, message, cli):
    Path("l.toml").write_text(text)
    assert message in cli("render", "arch", "--lang", "l.toml", "-o", "a.png", status=2).err
