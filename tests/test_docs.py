"""The commands and code that the docs film, run in the order in which each page shows them."""

import re
import shlex
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import ROOT, scatter

import stepdbscan as sd
from stepdbscan.settings import limits
from stepdbscan.settings.catalogue import lessons

PAGES = [*ROOT.glob("README*.md"), *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"```(sh|console|python|toml)\n(.*?)```", re.DOTALL)
RIGHT_PROGRAM = """import stepdbscan
def dbscan(X, eps, min_samples):
    return stepdbscan.trace(X, eps, min_samples).labels
"""


def text_of(name):
    return (ROOT / name).read_text("utf-8")


def as_a_case(page):
    return pytest.param(
        page, id=page.stem, marks=[pytest.mark.slow] * (page.stem in ("walkthrough", "gallery"))
    )


@pytest.mark.parametrize("page", [as_a_case(p) for p in PAGES if BLOCK.search(text_of(p))])
def test_what_a_page_shows_works(page, cli, request):
    if "--lang zh" in text_of(page):
        request.getfixturevalue("kit")
    np.savetxt("points.csv", 2 * scatter(60), delimiter=",", header="x,y", comments="")
    np.savetxt("old.txt", sd.load("points.csv", eps=0.3).labels, "%d")
    Path("hw3.py").write_text(RIGHT_PROGRAM, "utf-8")
    places = {"shop": list("abcdef"), "lon": np.linspace(0, 0.05, 6), "lat": 51.5}
    pd.DataFrame(places).to_excel("shops.xlsx", index=False)
    for language, code in BLOCK.findall(text_of(page)):
        if language == "python" and (name := re.match(r"# (\w+\.py)\n", code)):
            Path(name[1]).write_text(code, "utf-8")
        elif language == "python":
            exec(code, {})
        elif language == "toml":
            Path(code.split()[1]).write_text(code, "utf-8")
        elif language == "console":
            for command, shown in re.findall(r"\$ stepdbscan (.*)\n([^$]*)", code):
                assert cli(*shlex.split(command), status=shown.startswith("wrong")).out == shown
        else:
            for command in re.findall(r"^stepdbscan (.*)", code, re.MULTILINE):
                run_small(cli, shlex.split(command, comments=True))


def run_small(cli, arguments):
    draws = arguments[0] in ("render", "compare", "tune", "borders", "explain")
    quicker = ["--chapter", "1-2"] if arguments == ["render", "full-lesson"] else []
    if draws and not {"--fps", "--duration", "flipbook"} & set(arguments):
        quicker += ["--fps", "1"]
    if draws and any(name.endswith(".html") for name in arguments):
        quicker += ["--motion", "none"]
    cli(*arguments, *quicker, *["--size", "320x180"] * draws)
    for flag, name in pairwise(arguments):
        assert flag != "-o" or Path(name % 1 if "%" in name else name).stat().st_size


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", text_of(page)):
        assert (page.parent / target).exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(page.parent / target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_docs_name_every_scene_event_and_limit():
    assert all(
        f"## {name}\n\n{lesson}" in text_of("docs/gallery.md") for name, lesson in lessons().items()
    )
    events = [
        name for name in sd.__all__ if getattr(getattr(sd, name), "__base__", None) is sd.Event
    ]
    assert len(events) >= 16
    assert all(f"`{name}`" in text_of("docs/python.md") for name in events)
    for name in (
        "POINTS",
        "DRAWN_POINTS",
        "MATRIX_POINTS",
        "NEIGHBOUR_PAIRS",
        "SHEET_CELLS",
        "FRAMES",
        "PAGES",
        "CHAPTERS",
        "PROGRAMS",
    ):
        assert f"| {getattr(limits, name):,} |" in text_of("docs/data.md")
    assert sum(path.stat().st_size for path in (ROOT / "outputs/gallery").iterdir()) < 15e6
