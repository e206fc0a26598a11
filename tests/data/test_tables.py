import csv
import gzip
import io
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import texts

import stepdbscan as sd
from stepdbscan.settings import limits

POINTS = [[0.5, 1.25], [-1.5, 2.0], [2.75, -0.125], [10.5, 3.5], [4.0, 7.25]]


def table(
    separator=",", header="east,north", before="", after="", end="\n", row="{x}{s}{y}", mark="."
):
    def number(value):
        return str(value).replace(".", mark)

    lines = [
        row.format(x=number(x), y=number(y), s=separator, i=i) for i, (x, y) in enumerate(POINTS)
    ]
    lines = ([header.replace(",", separator)] if header else []) + lines
    return before + end.join(lines) + end + after


ARFF = """% A comment
@RELATION sample
@attribute 'east side' NUMERIC
@attribute note string
@attribute north real
@attribute kind {1,2}

@data
""" + table(header="", row="{x},'a, b',{y},1")

SAVED = {
    "clean": table(),
    "no header": table(header=""),
    "semicolons": table(";"),
    "tabs": table("\t"),
    "bars": table("|"),
    "spaces": table(" "),
    "aligned": table("     ", row="  {x}{s}{y} "),
    "comma and space": table(", "),
    "crlf": table(end="\r\n"),
    "cr": table(end="\r"),
    "title": table(before="Survey of 2024\n\n"),
    "padded title": table(before="Survey,\n,\n"),
    "title with a number": table(before="Year,2024\n"),
    "title, no header": table(header="", before="Survey of the north field\n"),
    "prose": table(" ", before="We measured 5 points, twice.\nIt took 2 days\n\n"),
    "separator hint": table(";", before="sep=;\n"),
    "comments": table(before="# 1,2\n# made today\n", row="{x},{y}\n# 9,9"),
    "trailing comments": table(" ", row="{x} {y}  # checked"),
    "commented header": table(" ", header="", before="# east north\n"),
    "blank rows": table(end="\n\n"),
    "bare separators": table(end="\n,\n"),
    "trailing separators": table(end=",,\n"),
    "quotes": table(header='"east","north"', row='"{x}","{y}"'),
    "decimal commas": table(";", mark=","),
    "decimal commas, no header": table(";", header="", mark=","),
    "decimal commas, tabs": table("\t", mark=","),
    "decimal commas, spaces": table(" ", header="", mark=","),
    "decimal commas, quoted": table(row='"{x}","{y}"', mark=","),
    "minus sign": table().replace("-", "−"),
    "unnamed index": table(header=",east,north", row="{i},{x},{y}"),
    "pandas numbers": table(header=",0,1", row="{i},{x},{y}"),
    "pandas numbers, no index": table(header="0,1"),
    "r row names": table(" ", header='"east","north"', row='"{i}" {x} {y}'),
    "ids": table(header="CustomerID,east,north", row="10{i}7,{x},{y}"),
    "text columns": table(
        header="place,east,north,when", row='"Lot {i}, rear",{x},{y},2024-01-0{i} 10:00'
    ),
    "line break in a cell": table(header="note,east,north", row='"a\nb",{x},{y}'),
    "x and y among others": table(header="mass,X,Y,class", row="7.{i},{x},{y},1"),
    "units row": table(header="east,north\n(m),(m)"),
    "units row of dashes": table(header="name,east,north\n,-,-", row="p{i},{x},{y}"),
    "comma, space and names": table(header="name, east, north", row="Zoë {i}, {x}, {y}"),
    "separators after data only": table(header="id,east,north", row="{i},{x},{y},"),
    "no name for the last column": table(row="{x},{y},ok"),
    "footnote": table(after="\nSource: our survey\n"),
    "total": table(header="name,east,north", row="p{i},{x},{y}", after="Total,16.25,13.875\n"),
    "bom": table().encode("utf-8-sig"),
    "utf-16": table("\t").encode("utf-16"),
    "windows": table(header="Größe,Höhe").encode("cp1252"),
    "chinese": table(header="编号,密度,含糖率", row="{i},{x},{y}").encode("gbk"),
    "gzip": gzip.compress(table().encode()),
    "arff": ARFF,
}


def load(content, **options):
    Path("data").write_bytes(content if isinstance(content, bytes) else content.encode())
    return sd.load("data", **{"eps": 3, "min_samples": 2, **options})


@pytest.mark.parametrize("kind", SAVED)
def test_a_file_as_people_save_it_equals_a_clean_one(kind):
    run = load(SAVED[kind])
    assert run.points.tolist() == POINTS
    assert len(run._setup.source.table.cells(0)) == len(POINTS)


@pytest.mark.parametrize(
    ("kind", "axes"),
    [
        (kind, {"east", "north"})
        for kind in (
            "title",
            "prose",
            "commented header",
            "units row",
            "r row names",
            "bom",
            "separators after data only",
            "no name for the last column",
        )
    ]
    + [("windows", {"Größe", "Höhe"}), ("arff", {"east side", "north"})],
)
def test_column_names_label_the_axes(kind, axes):
    assert axes <= set(texts(load(SAVED[kind]).figure()))


def test_chinese_names_can_be_typed():
    for encoding in None, "gbk":
        assert load(SAVED["chinese"], columns="含糖率,密度", encoding=encoding).points[
            0
        ].tolist() == [1.25, 0.5]


def test_a_workbook():
    book = openpyxl.Workbook()
    book.active.append(["Notes only"])
    for name, shift in ("First", 0), ("Second", 1):
        sheet = book.create_sheet(name)
        for row in [
            [],
            [None, "A title"],
            [None, "east", "north"],
            *([None, x + shift, y] for x, y in POINTS),
        ]:
            sheet.append(row)
    book["Second"]["C5"] = "oops"
    book.save("a.xlsx")
    assert sd.load("a.xlsx", eps=1).points.tolist() == POINTS
    with pytest.raises(sd.InputError, match="Line 5, north: 'oops'"):
        sd.load("a.xlsx", eps=1, sheet="second")
    with pytest.raises(sd.InputError, match="Did you mean 'First'"):
        sd.load("a.xlsx", eps=1, sheet="Frist")


def test_npy_is_read_and_never_unpickled():
    np.save("a.npy", POINTS)
    np.save("b.npy", np.array([{"x": 1}]), allow_pickle=True)
    assert sd.load("a.npy", eps=1).points.tolist() == POINTS
    with pytest.raises(sd.InputError, match="array of numbers"):
        sd.load("b.npy", eps=1)


def test_standard_input(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(SAVED["gzip"])))
    assert cli("labels", "-", "--eps", 3, "--min-pts", 2).out.splitlines()[:2] == [
        "point,label,role",
        "0,0,core",
    ]


@pytest.mark.parametrize("library", [pd, pl])
def test_data_frames(library):
    east, north = map(list, zip(*POINTS, strict=True))
    frame = library.DataFrame(
        {"id": [1, 2, 3, 4, 5], "name": list("abcde"), "east": east, "north": north}
    )
    assert sd.trace(frame, 3, 2).points[0].tolist() == [1, *POINTS[0]]
    run = sd.trace(frame, 3, 2, names="name", columns="east,north")
    assert (run.points.tolist(), run.names) == (POINTS, list("abcde"))
    with pytest.raises(sd.InputError, match="Row 1, b: NaN"):
        sd.trace(library.DataFrame({"a": [1.5, 2.5], "b": [1, None]}), 1)
    timed = library.DataFrame({"x": [0, 0], "y": [0, 0], "t": [0, 9], "on": [True, False]})
    assert sd.trace(timed, 1).points.tolist() == [[0, 0, 0, 1], [0, 0, 9, 0]]


@pytest.mark.parametrize("gap", ["", "NA", "nan", "?", "#N/A"])
@pytest.mark.parametrize("place", [0, 2, 5])
def test_a_row_with_a_gap_is_skipped_and_keeps_its_number(cli, caplog, gap, place):
    lines = table().splitlines()
    lines.insert(place + 1, f"{gap},1.5")
    run = load("\n".join(lines))
    assert f"line {place + 2}" in caplog.text
    assert np.delete(run.labels, place).tolist() == load(table()).labels.tolist()
    load("\n".join(lines))
    assert f"{place},-1,skipped" in cli("labels", "data", "--eps", 3).out
    assert {e.point for e in run.events if isinstance(e, sd.PointVisited)} == set(range(6)) - {
        place
    }
    assert "noise 2" in texts(run.figure())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "No numbers"),
        ("x,y\n", "No numbers"),
        (table().replace("2.75", "2.7S"), "Line 4, east: '2.7S' is not a number"),
        (table(header="").replace("0.5,1", "0.5x,1"), "Line 1, column 1: '0.5x'"),
        (table().replace("7.25", "seven"), "Line 6, north: 'seven'"),
        (table().replace("2.75", "inf"), "Line 4, east: 'inf'"),
        (table().replace("2.75", "2,75"), "Line 4 has 3 cells"),
        (
            table(header="n,east,north", row="a,{x},{y}").replace("a,2", '"a,2'),
            "Line 4 opens a quote",
        ),
        (table(header="a,b,c", row="{x},{y},1.5"), r"`columns`, from: a \(1\), b \(2\), c \(3\)"),
        (table(header="id,value", row="{i},{x}"), "Give `columns`"),
        (table(header="value,class", row="{x},2"), "Give `columns`"),
        ("".join(f"{i / 7},{i % 2}\n" for i in range(20)), "Give `columns`"),
        ('a,b\n"1,234",1\n"2,345",7\n', "decimal or thousands"),
        ("weight\n1,5\n2,25\n3,75\n", "two numbers or one"),
        (b"\x1f\x8b\x08broken", "Cannot read"),
        (b"PK\x03\x04broken", "workbook"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(content, message):
    with pytest.raises(sd.InputError, match=message):
        load(content)


def test_grouped_digits():
    assert load('a;b\n1.234,5;"1 000,25"\n2,5;7\n').points.tolist() == [[1234.5, 1000.25], [2.5, 7]]


def test_columns_by_name_position_and_range():
    content = table(header="a,B,c", row="{x},{y},{i}")
    assert load(content, columns="b,A").points[0].tolist() == [1.25, 0.5]
    assert load(content, columns=[1, 2]).points.tolist() == POINTS
    assert load(content, columns="1-3").points.shape == (5, 3)
    assert load(content, weight="c").points.tolist() == POINTS
    assert load("value\n1.5\n2.5\n9\n").labels.tolist() == [0, 0, -1]


@pytest.mark.parametrize("columns", [None, "Longitude,Latitude"])
def test_latitude_and_longitude_in_either_order(columns):
    run = load(
        "Longitude,depth,Latitude\n170.5,3.5,60\n171,9,61\n", metric="haversine", columns=columns
    )
    assert run.points.tolist() == [[60, 170.5], [61, 171]]


def test_the_labelled_table_holds_no_formula(cli):
    load("=name,x,y\n=1+1,-1.5,0\n@cmd,-1,0\n-2+3,9,+9\nZoë,,1\n")
    cli("labels", "data", "--eps", 1, "--min-pts", 2, "-o", "out.csv")
    assert list(csv.reader(Path("out.csv").read_text("utf-8-sig").splitlines())) == [
        ["'=name", "x", "y", "label", "role"],
        ["'=1+1", "-1.5", "0", "0", "core"],
        ["'@cmd", "-1", "0", "0", "core"],
        ["'-2+3", "9", "+9", "-1", "noise"],
        ["Zoë", "", "1", "-1", "skipped"],
    ]
    assert cli("check", "data", "out.csv", "--eps", 1, "--min-pts", 2).out.startswith("same")


def test_limits_on_size(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    with pytest.raises(sd.InputError, match="unpacked bytes"):
        load(gzip.compress(b"1,2\n" * 1000))
    monkeypatch.setattr(limits, "POINTS", 4)
    with pytest.raises(sd.InputError, match="Too many points: 5"):
        load(table())


PIECES = [
    *'\n\n\n,,;\t "#%-.0123',
    "1.5",
    "2,5",
    "x",
    "y",
    "NA",
    "1e999",
    "Total",
    "\0",
    "é",
    "@data",
    "@attribute a real",
]


@given(
    st.one_of(
        st.lists(st.sampled_from(PIECES), max_size=30).map("".join),
        st.lists(st.lists(st.sampled_from(PIECES[6:]), max_size=4).map(",".join), max_size=6).map(
            "\n".join
        ),
        st.tuples(
            st.sampled_from([b"", b"\x93NUMPY", b"PK\x03\x04", b"\x1f\x8b"]), st.binary()
        ).map(b"".join),
        st.builds(
            lambda text, at, piece: text[: at % len(text)] + piece + text[at % len(text) + 1 :],
            st.sampled_from([text for text in SAVED.values() if isinstance(text, str)]),
            st.integers(0, 300),
            st.sampled_from(PIECES),
        ),
    )
)
def test_any_file_gives_a_result_or_a_clear_error(content):
    try:
        run = load(content)
        assert len(run.labels) == len(run._setup.source.table.cells(0))
    except sd.InputError as error:
        assert str(error).endswith(".")
