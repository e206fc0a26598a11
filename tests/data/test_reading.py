"""Nothing in a file is lost or misread in silence."""

import logging
import re
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from support import scatter

import stepdbscan as sd
from stepdbscan.data.delimited import TextTable


def load(text, **options):
    Path("data").write_text(text, "utf-8")
    return sd.load("data", **{"eps": 1, "min_samples": 2, **options})


def with_notices(text):
    notices, handler = [], logging.Handler()
    handler.emit = lambda record: notices.append(record.getMessage())
    logging.getLogger("stepdbscan").addHandler(handler)
    try:
        return load(text), " ".join(notices)
    finally:
        logging.getLogger("stepdbscan").removeHandler(handler)


NAMES = [
    "A",
    "#2 Store",
    "#ff0000",
    "% urban",
    "//host",
    "Hwy 5 #12",
    "# 7 Elm",
    "# old",
    "Sum",
    "é",
]
DELIMITERS = st.sampled_from(",;\t|")


@given(
    st.lists(
        st.tuples(st.sampled_from(NAMES), st.sampled_from(["", "", "", "gap", "comment", "quote"])),
        min_size=2,
        max_size=8,
    ),
    DELIMITERS,
    st.sampled_from([0, 2]),
    st.booleans(),
    st.booleans(),
)
def test_every_line_is_a_point_a_header_a_reported_skip_or_a_comment(rows, d, at, titled, headed):
    def line(name, x, y):
        return d.join([x, y, name] if at else [name, x, y])

    lines, data = ["Our survey"] * titled + [line("name", "a", "b")] * headed, {}
    for name, flaw in [*rows, ("Z", "")]:
        lines += ["# a remark, with 2 parts"] * (flaw == "comment")
        data[len(lines) + 1] = x = len(lines) + 0.5
        lines.append(
            line(f'"{name}"' if flaw == "quote" else name, str(x), "" if flaw == "gap" else "7.25")
        )
    try:
        run, said = with_notices("\n".join(lines))
    except sd.InputError as error:
        assert re.search("Line|`columns`", str(error))
        return
    reported = {
        int(n) for found in re.findall(r"lines? ([\d, ]+)", said) for n in re.findall(r"\d+", found)
    }
    assert not titled or 1 in reported
    for number, x in data.items():
        assert x in run.points[:, 0] or number in reported or re.search(r"more|\.\.\.", said)
    if all(flaw != "gap" and name != "# old" for name, flaw in rows):
        assert run.points[:, 0].tolist() == list(data.values())


CELLS = ["1", "25", "-3.5", "45.000", "1.234", "0.5", "1e3", "+2", ".5", "7."]
ODD = [
    "",
    "NA",
    "nan",
    "inf",
    "1,5",
    "1_0",
    "$4",
    "0x1",
    " 2 ",
    "2 # n",
    "#",
    "#3",
    "%",
    "a",
    "Total",
]
ODD += ['"a"', '"4"', '"a', 'b"', '"a b"', '"1,2"', '"a;b"', "١", "\xa01", "\x0c", "1e999"]


@given(st.data(), st.sampled_from(",;\t| "), st.sampled_from([None, None, "point", "comma"]))
def test_the_fast_path_gives_the_careful_paths_result_or_its_error(data, delimiter, decimal):
    kinds = data.draw(st.sampled_from(["nn", "tnn", "nnt", "tnnt", "n"]))
    pools = {"n": st.sampled_from(CELLS), "t": st.sampled_from(["a", "b", '"c"'])}
    rows = [[data.draw(pools[kind]) for kind in kinds] for _ in range(data.draw(st.integers(1, 5)))]
    for odd in data.draw(st.lists(st.sampled_from(ODD), max_size=2)):
        data.draw(st.sampled_from(rows))[data.draw(st.integers(0, len(kinds) - 1))] = odd
    header = [list("pqrs")[: len(kinds)]] * data.draw(st.booleans())
    text = "\n".join(map(delimiter.join, header + rows))

    def outcome():
        try:
            return str(load(text, decimal=decimal).points.tolist())
        except sd.InputError as error:
            return str(error)

    fast = outcome()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TextTable, "_clean", None)
        assert outcome() == fast


STYLES = ["{}", "${}", "{} €", "{}%", "(${})", "USD {}", "{} kg", "{}k", "0"]


@given(
    st.lists(
        st.sampled_from(["x", "y", "z", "t", "id", "price", "class"]), min_size=2, unique=True
    ),
    st.lists(st.sampled_from(STYLES), min_size=7, max_size=7),
    DELIMITERS,
)
def test_every_column_of_numbers_is_used_or_named_as_left_out(names, styles, delimiter):
    rows = [[style.format(n) for style in styles[: len(names)]] for n in (12, 40, 17, 23)]
    try:
        run, said = with_notices("\n".join(map(delimiter.join, [names, *rows])))
    except sd.InputError as error:
        assert re.search("`columns`|No numbers", str(error))
        return
    used, _, left = said.partition("leaving out")
    used, left = (re.findall(r"(\w+) \(\d\)", part) for part in (used, left))
    assert sorted(used + left) == sorted(names)
    assert run.points.shape == (4, len(used))


@pytest.mark.parametrize(
    ("text", "options", "points"),
    [
        ('a,b\n1,"$45,000"\n2.5,-$3\n2,($7.50)\n', {}, [[1, 45000], [2.5, -3], [2, -7.5]]),
        ("a;b\n1,5 %;1.200,50 €\n20%;3 €\n", {}, [[1.5, 1200.5], [20, 3]]),
        ("a;b\n1,5;45.000\n2;45\n", {}, [[1.5, 45000], [2, 45]]),
        ("a;b\n25;45.000\n26;45\n", {"decimal": "comma"}, [[25, 45000], [26, 45]]),
        ("a;b\n25;45.000\n26;45\n", {"decimal": "point"}, [[25, 45], [26, 45]]),
        ("a;b\n0.125;45.125\n26;45\n", {}, [[0.125, 45.125], [26, 45]]),
        ("a\tb\n1.234\t5.670\n2.100\t4.001\n", {}, [[1.234, 5.67], [2.1, 4.001]]),
        ("a\n1,5\n2,25\n", {"decimal": "comma"}, [[1.5], [2.25]]),
        ("n,x,y\n#1001,0,0\n#1002,0,1\n", {}, [[0, 0], [0, 1]]),
        ("#,a,b\n1,5,0.5\n2,5,1\n3,7,1\n", {}, [[5, 0.5], [5, 1], [7, 1]]),
        ("# rooms,price\n1,5\n3,7\n", {"columns": "price,# rooms"}, [[5, 1], [7, 3]]),
        ("t,Z,Y,X\n9,3,2,1\n", {}, [[1, 2, 3]]),
        ("x,y\n1,2 # fine, really\n3,4\n5,6\n", {}, [[1, 2], [3, 4], [5, 6]]),
        (
            "@attribute n string\n@attribute a real\n@data % go\n'5% off',1 % it's so\n#b,2\n",
            {},
            [[1], [2]],
        ),
    ],
)
def test_values(text, options, points):
    assert load(text, **options).points.tolist() == points


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a;b\n25;45.000\n26;45.400\n", "Line 2, b.*decimal"),
        ("a\tb\n25\t45.000\n26\t450\n", "Line 2, b.*decimal"),
        ("a,b\n1.5,$4\n2,€5\n", "Line 3, b.*is not in"),
        ("a,b\n1.5,40%\n2,0.4\n", "Line 3, b.*is not in %"),
        ("a,b\n25,45k\n26,990k\n", "b holds values such as '45k'"),
        ("[[0, 0], [1, 1]]", "JSON"),
        ('{"x": 1, "y": 2}\n{"x": 3, "y": 4}\n', "JSON"),
        ("PAR1 1 2", "Parquet.*CSV"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(sd.InputError, match=message):
        load(text)


@pytest.mark.parametrize(
    "header",
    ["LON,LAT", "lng,lat", "startLng,startLat", "INTPTLON,INTPTLAT", "pickuplongitude,pickuplatitude",
     "X_COORD,Y_COORD", "Long.,Lat.", "lon1,lat1", "经度,纬度", "Longitude (°E),Latitude (°N)"],
)  # fmt: skip
@pytest.mark.parametrize("extra", [False, True])
def test_latitude_and_longitude_by_their_names(header, extra):
    for names, row in (header, "10,60"), (",".join(header.split(",")[::-1]), "60,10"):
        text = f"{names}{',depth' * extra}\n{row}{',5' * extra}\n"
        assert load(text, metric="haversine").points.tolist() == [[60, 10]]


def test_all_the_columns_of_an_npy_file():
    np.save("a.npy", scatter(9, dimensions=5))
    assert sd.load("a.npy", eps=1).points.shape == (9, 5)


@pytest.mark.parametrize("names", [None, list("abcde"), [101, 105, 103, 104, 102], [1, 2, 3, 4, 5]])
@pytest.mark.parametrize(
    "style",
    [{}, {"index": False}, {"quoting": 2}, {"sep": " ", "index_label": False, "quoting": 2}],
)
def test_a_distance_matrix_as_pandas_and_r_save_it(names, style):
    line = np.array([[0], [1], [5], [6], [9]])
    pd.DataFrame(cdist(line, line).astype(int), names, names).to_csv("a.csv", **style)
    options = {"eps": 1, "min_samples": 2, "metric": "precomputed"}
    assert sd.load("a.csv", **options).labels.tolist() == [0, 0, 1, 1, -1]
    if not style:
        assert sd.trace(pd.read_csv("a.csv"), **options).labels.tolist() == [0, 0, 1, 1, -1]


def test_a_visible_sheet_with_a_formatted_cell_far_out():
    book = openpyxl.Workbook()
    book.active.append([7, 7])
    book.active.sheet_state = "hidden"
    sheet = book.active = book.create_sheet("Seen")
    for row in ["n", "a", "b"], ["#1", 1.234, 2], ["#2", 3.125, "4,5"]:
        sheet.append(row)
    sheet["XFD1048576"].number_format = "0.0"
    book.save("a.xlsx")
    assert sd.load("a.xlsx", eps=1).points.tolist() == [[1.234, 2], [3.125, 4.5]]
    stepper = sd.load("a.xlsx", eps=1).stepper()
    stepper.rerun(sheet=1)
    assert len(stepper.state.labels) == 1
    sheet["XFD1048576"] = 1
    book.save("a.xlsx")
    with pytest.raises(sd.InputError, match="Too many cells"):
        sd.load("a.xlsx", eps=1)


def test_an_old_workbook():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Old")
    for cell, value in enumerate(["a", "b", 1.5, 2, 3, 4]):
        sheet.write(*divmod(cell, 2), value)
    book.save("a.xls")
    assert sd.load("a.xls", eps=1).points.tolist() == [[1.5, 2], [3, 4]]


def test_a_rerun_reads_the_file_again_in_another_encoding():
    Path("a.csv").write_bytes("n,x,y\nМир,0,0\n".encode("cp1251"))
    assert sd.load("a.csv", eps=1, names="n").rerun(encoding="cp1251").names == ["Мир"]


@given(st.text(st.characters(min_codepoint=0xA1, categories=["L", "S"]), min_size=1, max_size=3))
def test_utf8_is_never_taken_for_another_encoding(name):
    assert load(f"n,x,y\nA{name},0,0\n", names="n").names == [f"A{name}"]
