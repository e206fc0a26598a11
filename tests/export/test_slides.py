import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader
from support import ROOT, SMALL, drawn, film_of

import stepdbscan as sd


def test_a_pdf_is_vector_with_one_page_a_step_and_real_text():
    run = sd.load("first-steps", title=r"$a$ \ <b>", steps="0-3")
    run.save("a.pdf")
    pages = PdfReader("a.pdf").pages
    for page, frame in zip(pages, film_of(run).pages(), strict=True):
        assert frame.caption in " ".join(page.extract_text().split())
        assert not page.images
    assert r"$a$ \ <b>" in pages[0].extract_text()
    assert b"/Type3" not in Path("a.pdf").read_bytes()
    assert pages[0].mediabox.width / pages[0].mediabox.height == pytest.approx(16 / 9)


def test_the_beamer_snippet_of_the_docs_compiles(cli, program):
    cli("render", "first-steps", "--steps", "2-4", "-o", "steps.pdf")
    snippet = re.search(
        r"```latex\n(.*?)```", (ROOT / "docs/slides.md").read_text("utf-8"), re.DOTALL
    )
    Path("talk.tex").write_text(snippet[1])
    subprocess.run(
        [program("pdflatex"), "-halt-on-error", "talk.tex"], check=True, capture_output=True
    )
    ours, theirs = (PdfReader(name).pages for name in ("steps.pdf", "talk.pdf"))
    assert len(theirs) == 3
    assert ours[2].extract_text().splitlines()[-1] in theirs[2].extract_text()


def test_numbered_frames(cli):
    cli("render", "first-steps", "--steps", "1-3", "--size", "640x360", "-o", "frames/f-%03d.png")
    assert sorted(path.name for path in Path("frames").iterdir()) == [
        "f-001.png",
        "f-002.png",
        "f-003.png",
    ]
    film = film_of(sd.load("first-steps"))
    assert np.array_equal(
        Image.open("frames/f-002.png"), drawn(film, film.chapters[0].story.frame(2))
    )


@pytest.mark.parametrize(
    ("module", "ours", "use", "package"),
    [
        ("pptx", ["export.deck"], lambda run: run.save("a.pptx"), "python-pptx"),
        ("anywidget", ["api.stepper", "notebook.stepper"], lambda run: run.stepper(), "anywidget"),
    ],
)
def test_a_missing_extra_says_how_to_install_it(monkeypatch, module, ours, use, package):
    monkeypatch.setitem(sys.modules, module, None)
    loaded = tuple(f"stepdbscan.{name}" for name in ours)
    for name in [name for name in sys.modules if name.startswith(loaded)]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.delattr("stepdbscan.notebook.stepper", raising=False)
    with pytest.raises(sd.InputError, match=f'pip install "{package}>=[0-9.]+"$'):
        use(sd.load("no-bridge"))


def test_a_cloud_that_is_an_image_is_the_right_way_up():
    points = np.random.default_rng(0).random((44_000, 2))
    run = sd.trace(points[points[:, 1] < points[:, 0]], 0.02, 5, size=SMALL)
    run.figure().savefig("a.png")
    film = film_of(run)
    vector, raster = np.asarray(Image.open("a.png"))[..., :3], drawn(film, film.still())
    assert (np.abs(vector.astype(int) - raster) > 100).mean() < 0.02
