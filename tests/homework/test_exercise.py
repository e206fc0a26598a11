import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader
from scipy.spatial.distance import cdist
from support import oracle, partition

import stepdbscan as sd

ODD = [r"$x_1$", "50% & <b>", r"\input{a}", "[*a*]|#", "~^`--"]


@pytest.mark.slow
@settings(max_examples=25)
@given(st.integers(0, 2**32 - 1), st.sets(st.sampled_from(["reclaimed", "contested", "tie"])))
def test_a_problem_has_all_roles_and_only_the_twists_asked_for(seed, twists):
    found = sd.exercise(seed=seed, twists=sorted(twists)).to_dict()
    points, eps, least = np.array(found["points"]), found["eps"], found["min_samples"]
    assert 8 <= len(np.unique(points, axis=0)) == len(points) <= 14 and np.ptp(points) <= 16
    assert found["labels"] == oracle(points, eps, least).labels_.tolist()
    assert set(found["roles"]) == {"core", "border", "noise"} and points.dtype.kind == "i"
    gaps = np.abs(cdist(points, points) / eps - 1)
    assert ((gaps < 1e-9).any(), gaps[gaps > 1e-9].min() > 0.05) == ("tie" in twists, True)
    kinds = set(map(type, sd.dbscan(points, eps, least)))
    assert (sd.NoiseReclaimed in kinds) == ("reclaimed" in twists)
    assert (len(found["answers"]) > 1) == ("contested" in twists)
    orders = (np.random.default_rng(n).permutation(len(points)) for n in range(40))
    seen = {partition(sd.trace(points, eps, least, order=order).labels) for order in orders}
    assert seen <= set(map(partition, found["answers"]))


def test_a_seed_keeps_its_problem_and_variants_take_the_next(cli):
    three = json.loads(cli("exercise", "--seed", 5, "--variants", 3, "--json").out)
    assert three[2] == json.loads(cli("exercise", "--seed", 7, "--json").out) != three[1]
    assert three[0]["points"][:2] == [[9, 1], [7, 8]]
    cli("exercise", "--seed", 5, "--variants", 3, "-o", "s.pdf")
    titles = [page.extract_text().splitlines()[0] for page in PdfReader("s.pdf").pages]
    assert titles == [f"DBSCAN by hand, sheet {seed}" for seed in (5, 6, 7)]


def test_the_key_is_the_worked_answer_and_the_sheet_gives_none_away(cli):
    cli("exercise", "first-steps", "-o", "s.md", "--key", "k.md", "--key", "k.pdf")
    sheet, key = (Path(name).read_text("utf-8") for name in ("s.md", "k.md"))
    assert "| x | 0 | 1.2 |" in sheet and "cluster 0" not in sheet and "**" not in sheet
    for line in (
        "| A | **0.00** | **1.34** | 2.11 |",
        "| A | A, B | 2 | border |",
        "| 2 | B | A core: it opens cluster 0. A turns from noise to border. | C, D, E |",
        "G stays in cluster 0.",
        "So 2 answers are legal",
        "| cluster 1 | G, H, J, K, L, M, N |",
    ):
        assert line in key
    assert all(Path(name).exists() for name in re.findall(r"!\[\]\((.*)\)", sheet + key))
    assert "G stays in cluster 0." in "".join(p.extract_text() for p in PdfReader("k.pdf").pages)


@pytest.mark.parametrize(
    ("lang", "names", "engine"),
    [("en", ODD, "pdflatex"), ("zh", ODD, "xelatex"), ("en", "αβγδж", "xelatex")],
)
def test_latex_compiles_and_names_stay_text(lang, names, engine, program, request, lacking):
    if lang == "zh":
        request.getfixturevalue("kit")
        if not subprocess.run([program("kpsewhich"), "ctexart.cls"], capture_output=True).stdout:
            lacking("ctex")
    run = sd.trace([[0, 0], [1, 3], [1, 1], [2, 2], [9, 9]], "sqrt(10)", 3, names=list(names))
    sd.exercise(run, lang=lang).save("my sheet%.md", key="k e#y.tex")
    source = Path("k e#y.tex").rename("k.tex").read_text("utf-8")
    assert source.startswith(f"% !TeX program = {engine}") and r"\sqrt{10}" in source
    subprocess.run([program(engine), "-halt-on-error", "k.tex"], check=True, capture_output=True)
    assert not re.search("Overfull|Missing char", Path("k.log").read_text("latin-1"))
    shown = subprocess.run(
        [program("pdftotext"), "k.pdf", "-"], capture_output=True
    ).stdout.decode()
    assert all(name in shown for name in names[:3]) and (lang == "en" or "核心对象" in shown)
    assert names != ODD or r"| \$x\_1\$ | 50% \& \<b\> |" in Path("my sheet%.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("moons",), "the limit is 40"),
        (("arch", "--variants", 2), "make points up"),
        (("--with", "noise"), "Unknown twist"),
        (("--eps", 50), "does not suit"),
        (("--scale", "minmax"), "your own points"),
        (("-o", "a.pdf", "--key", "a.pdf"), "the same name"),
        (("-o", "a.docx"), ".pdf .md .tex"),
    ],
)
def test_bad_requests_are_refused(arguments, message, cli):
    assert message in cli("exercise", *arguments, status=2).err
    assert not list(Path().iterdir())


@pytest.mark.parametrize("typed", ["sqrt(8)", "√8", " SQRT( 8 ) ", "2*sqrt(2)", "2√2"])
def test_eps_may_be_a_root_everywhere(typed, cli):
    Path("s.toml").write_text(f'eps = "{typed}"\nmin_pts = 2\npoints = [[0, 0], [2, 2]]', "utf-8")
    assert sd.load("s.toml").labels.tolist() == [0, 0]
    assert sd.trace([[0]], typed).eps == pytest.approx(8**0.5)
    cli("compare", "s.toml", "--eps", typed, "--vs", f"eps={typed}", "-o", "a.vtt")


@pytest.mark.parametrize(
    "typed", ["sqrt(-1)", "sqrt(0)", "sqrt(1.2.3)", "__import__('os')", "2**2"]
)
def test_nothing_else_is_worked_out(typed):
    with pytest.raises(sd.InputError, match=r"such as 0\.5 or sqrt"):
        sd.trace([[0]], typed)
