"""PowerPoint decks, reopened."""

import io
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pptx
import pytest
from PIL import Image
from pypdf import PdfReader
from support import ROOT, SMALL, clip_of, difference, drawn, film_of, mp4_frames

import stepdbscan as sd

THEME, TINY = ROOT / "tests/data/format-1-theme.toml", {"size": (320, 180), "fps": 5}
LESSON = """
source = "no-bridge"
[[chapter]]
title = "Card"
show = "clusters"
text = ["One.", "Two."]
intro = "Before."
outro = "After."
cue = [{ at = "end", note = "Ask <why>.\\nWait." }, { at = "end", say = "Look.", mark = ["A"] }]
[[chapter]]
title = "First"
steps = "1-2"
[[chapter]]
title = "Second"
source = "first-steps"
steps = "1-1"
cue = [{ at = "A", event = "NoiseAssigned", note = "Ask again." }]
"""


def slides_of(source, **options):
    sd.load(source, **TINY | options).save("a.pptx")
    return list(pptx.Presentation("a.pptx").slides)


def named(slide, name):
    return next(shape for shape in slide.shapes if shape.name == name)


def pixels(blob):
    return np.asarray(Image.open(io.BytesIO(blob)))


def words(slide):
    shapes = [each for each in slide.shapes if each.has_text_frame and "Number" not in each.name]
    return [each.text for each in shapes]


@pytest.fixture
def lesson():
    Path("l.toml").write_text(LESSON)
    return "l.toml"


def test_a_deck_has_real_text_on_masters_that_take_the_theme(tmp_path):
    run = sd.load("first-steps", title="<a> & b", steps="1-3", fps=2, size=SMALL)
    run.save("a.pptx", theme=THEME)
    deck, film = pptx.Presentation("a.pptx"), film_of(run, theme=THEME)
    for slide, frame in zip(deck.slides, film.pages(), strict=True):
        assert slide.shapes.title.text == "<a> & b"
        assert (
            slide.placeholders[2].text == slide.notes_slide.notes_text_frame.text == frame.caption
        )
        picture = slide.placeholders[1]
        assert frame.caption in picture.element.nvPicPr.cNvPr.get("descr")
        body = np.asarray(Image.open(io.BytesIO(picture.image.blob)))
        assert np.array_equal(body, drawn(film, frame)[36 : 36 + len(body)])
        assert picture.width / picture.height == pytest.approx(640 / len(body), rel=0.01)
        assert len({shape.shape_id for shape in slide.shapes}) == len(slide.shapes)
    assert deck.slide_width / deck.slide_height == pytest.approx(16 / 9)
    for sheet in deck.slide_master, *deck.slide_layouts:
        assert 0.95 < max(s.left + s.width for s in sheet.placeholders) / deck.slide_width <= 1
    assert [path.name for path in tmp_path.iterdir()] == ["a.pptx"]
    archive = zipfile.ZipFile("a.pptx")
    theme = archive.read("ppt/theme/theme1.xml").decode()
    assert all(
        part in theme for part in ('<a:dk1><a:srgbClr val="102030"', "FF6060", "DejaVu Serif")
    )
    assert (
        "</p:sldMasterIdLst><p:notesMasterIdLst>" in archive.read("ppt/presentation.xml").decode()
    )


@pytest.mark.parametrize(
    "options",
    [{}, {"size": (321, 321), "theme": "dark"}, {"captions": "off", "layout": "plot"}],
    ids=str,
)
def test_a_clip_starts_by_itself_and_ends_on_its_poster(options):
    still, *moving = slides_of("first-steps", steps="0-2", **options)
    assert len(moving) == 2 and not clip_of(still)
    for slide in moving:
        video, picture = named(slide, "Motion"), slide.placeholders[1]
        assert video.poster_frame.blob == picture.image.blob
        for side in "left", "top", "width", "height":
            assert getattr(video, side) == getattr(picture, side)
        first, *_, last = mp4_frames(clip_of(slide))
        end = pixels(picture.image.blob)
        assert difference(last, end).mean() < min(2.5, difference(first, end).mean())
        assert set(slide.element.xpath(".//p:spTgt/@spid")) == {str(video.shape_id)}
        assert slide.element.xpath(".//p:cond[@evt='onBegin']/p:tn/@val") == slide.element.xpath(
            ".//p:cTn[@nodeType='mainSeq']/@id"
        )
        assert not slide.element.xpath(".//a:hlinkClick | .//p:cTn[@nodeType='clickEffect']")


@pytest.mark.parametrize("options", [{"motion": "none"}, {"pace": "flipbook"}], ids=str)
def test_a_deck_of_stills_holds_no_video(options):
    slides = slides_of("first-steps", steps="1-2", **options)
    assert len(slides) == 2 and not any(each.element.xpath("p:timing") for each in slides)
    assert not [name for name in zipfile.ZipFile("a.pptx").namelist() if name.endswith(".mp4")]


def test_the_key_of_a_lone_plot_keeps_its_size_beside_a_footer():
    (slide,) = slides_of("first-steps", steps="2-2", layout="plot", theme=THEME)
    key, (footer,) = named(slide, "Key"), [s for s in slide.shapes if "Footer" in s.name]
    assert key.height == footer.height


def test_a_card_is_one_slide_and_keeps_the_lines_round_it(lesson):
    slides = slides_of(lesson, motion="none")
    assert [words(each) for each in slides[:4]] == [
        ["Card", "Before."],
        ["Card", "One.\nTwo."],
        ["Card", "One.\nTwo.", "Look."],
        ["Card", "One.\nTwo.", "After."],
    ]
    plain, ringed = (named(each, "Plot").image.blob for each in slides[1:3])
    assert plain != ringed
    notes = [each.notes_slide.notes_text_frame.text.split("\n") for each in slides]
    assert notes[1] == ["One.", "Two.", "Ask <why>.", "Wait."]
    assert notes[-1][1:] == ["Ask again."]
    assert not any("Ask" in each.element.xml for each in slides)
    sections = pptx.Presentation("a.pptx").element.findall(".//{*}section")
    sizes = [(each.get("name"), len(each[0])) for each in sections]
    assert sizes == [("Card", 4), ("First", 2), ("Second", 1)]


def test_a_chapter_fades_from_the_last_picture_but_not_from_a_card(lesson):
    *cards, first, before, second = slides_of(lesson, fps=20)
    assert not any(map(clip_of, cards))
    after_card, after_run = (next(mp4_frames(clip_of(each))) for each in (first, second))
    # The card's words, which were at the right, do not come back to be faded out.
    assert after_card[:, 220:].min() > 200
    last, own = (pixels(each.placeholders[1].image.blob) for each in (before, second))
    assert difference(after_run, last).mean() < difference(after_run, own).mean() / 2


@pytest.mark.slow
def test_a_deck_is_valid(lesson):
    from openxml_audit import OpenXmlValidator

    slides_of(lesson, theme=THEME, layout="plot")
    assert not OpenXmlValidator().validate("a.pptx").errors


@pytest.mark.slow
def test_libreoffice_shows_a_decks_text(program, tmp_path):
    lesson = sd.load(ROOT / "tests/data/format-1-lesson.toml", chapter="1-3", size=SMALL, fps=1)
    lesson.save("a.pptx")
    command = [program("soffice"), f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"]
    subprocess.run(
        [*command, "--headless", "--convert-to", "pdf", "a.pptx"], check=True, timeout=120
    )
    pages = [page.extract_text() for page in PdfReader("a.pdf").pages]
    assert len(pages) == len(pptx.Presentation("a.pptx").slides)
    assert "$subtitle$" in pages[0] and "Another." in pages[1] and "Before." in pages[2]
