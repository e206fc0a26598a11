"""Half a matrix, and typed points, give the same result as a clean table."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import stepdbscan as sd

POINTS = np.array([[0, 0], [1.5, 0], [9, 9], [-2, 3]])
MATRIX = cdist(POINTS, POINTS).round(1)


def half(lower, diagonal, names, empty_row):
    """The rows of one triangle, with "" in the other."""
    rows = []
    for a, row in enumerate(MATRIX):
        kept = [(b < a if lower else b > a) or (a == b and diagonal == "0") for b in range(4)]
        cells = [f"{v:g}" if keep else "" for v, keep in zip(row, kept, strict=True)]
        cells[a] = diagonal
        if any(kept) or empty_row:
            rows.append([names[a], *cells] if names else cells)
    return [["", *names], *rows] if names else rows


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "  ", "xlsx"])
def test_any_half_of_a_matrix_is_the_whole(delimiter):
    kinds = product([True, False], ["0", "-", ""], ["UVWX", "1234", ""], [True, False], [0, 1])
    for lower, diagonal, names, empty_row, ragged in kinds:
        rows = half(lower, diagonal, list(names), empty_row)
        if delimiter == "xlsx":
            pd.DataFrame(rows).to_excel(path := "d.xlsx", header=False, index=False)
        else:
            lines = [delimiter.join(row) for row in rows]
            text = "\n".join(line.rstrip(delimiter) if ragged else line for line in lines)
            Path(path := "d.txt").write_text(text.replace(".", ",") if delimiter == ";" else text)
        run = sd.load(path, metric="precomputed", eps=2, min_samples=2)
        assert run.points.tolist() == MATRIX.tolist(), rows
        assert run.names == list(names or "0123"), rows


@pytest.mark.parametrize("gap", [0, np.nan])
def test_half_a_frame_is_the_whole_and_its_index_names_the_points(gap):
    frame = pd.DataFrame(np.where(np.tri(4), MATRIX, gap), list("UVWX"), list("UVWX"))
    for each in frame, frame.T:
        run = sd.trace(each, 2, 2, metric="precomputed")
        assert run.points.tolist() == MATRIX.tolist() and run.why("V").role == "core"


@pytest.mark.parametrize("text", ["A,1,.9,.2\nB,.9,1,.3\nC,.2,.3,1", "1\n0.9 1\n0.2 0.3 1"])
def test_similarities_are_refused_by_name(text):
    Path("d.txt").write_text(text)
    with pytest.raises(sd.InputError, match=r"similarities.*1 minus each"):
        sd.load("d.txt", metric="precomputed", eps=0.5)


@pytest.mark.parametrize(
    "text",
    [
        "U=(0,0), V=(1.5,0), W=(9,9), X=(-2,3)",
        "Cluster these 4 points:\nU = (0, 0); V = (1.5, 0);\nW = (9, 9) and X = (−2, 3).",
        "U(0,0) V(1.5,0)\nW (9,9)\nX(-2,3)\n",
        "U: (0; 0)\nV: (1,5; 0)\nW: (9; 9)\nX: (-2; 3)",
        "U＝（0，0），V＝（1.5，0），W＝（9，9），X＝（-2，3）。",
        "(0,0), (1.5,0), (9,9) and (-2,3)",
    ],
)
def test_typed_points_keep_their_names(text):
    Path("d.txt").write_text(text, "utf-8")
    run = sd.load("d.txt", eps=2)
    assert run.points.tolist() == POINTS.tolist()
    assert run.names == list("UVWX" if "U" in text else "0123")


@pytest.mark.parametrize("slip", ["C=(3,)", "C=(3 4)", "C=(3,4", "C=3,4)", "C=(3,4,5)"])
def test_a_mistyped_point_is_named_and_not_dropped(slip):
    Path("d.txt").write_text(f"A=(1,2), B=(2,2), D=(7,7)\n{slip}")
    with pytest.raises(sd.InputError, match=r"Line 2.*C"):
        sd.load("d.txt", eps=2)


def test_a_table_with_a_note_in_brackets_is_still_a_table():
    Path("d.csv").write_text('x,y,note\n10.5,20.5,"A(1,2)"\n30.5,40.5,"B(3,4)"\n')
    assert sd.load("d.csv", eps=1).points.tolist() == [[10.5, 20.5], [30.5, 40.5]]
