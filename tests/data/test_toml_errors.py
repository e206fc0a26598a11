from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import stepdbscan as sd
from stepdbscan.data.documents import read_toml

POINTS = "points = [[0, 0], [1, 1]]\n"


@pytest.mark.parametrize("after", ["", "\n", "\nseed = 1\n"])
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("title = “Mine”", "“ is a curly"),
        ("title = ‘Mine’", "‘ is a curly"),
        ('title = "Mine”', "” is a curly"),
        ("title = 'Mine’", "’ is a curly"),
        ('axes = ["a", „b“]', "„ is a curly"),
        ("eps\xa0= 1", "column 4 holds an invisible no-break space"),
        ("eps = 1\u3000", "ideographic space"),
        ("eps = \u200b1", "zero width space (U+200B). Delete it"),
        ("min–samples = 3", "(en dash) stands for '-'"),
        ("eps = 1e−3", "(minus sign) stands for '-'"),
        ("view = [1，2]", "(fullwidth comma) stands for ','"),
        ("eps ＝ 1", "stands for '='"),
        ("eps = 0。5", "stands for '.'"),
        ("eps = ５", "stands for '5'"),
        ("metric = manhattan # “taxi”", 'no quotes. Write "manhattan".'),
        ("title = 我的课", 'Write "我的课".'),
        ("title = true story, in short", 'Write "true story, in short".'),
        ("size = 640x360", 'Write "640x360".'),
        ("axes = [age, pay]", 'Write "age".'),
        ("vs = [{ border = none }]", 'Write "none".'),
        (r"file = C:\data\a.csv", r"Write 'C:\data\a.csv'."),
        (r'file = "C:\Users\me\a.csv"', "backslash"),
        (r'title = "\sigma"', "backslash"),
        ('title = "The "best" one"', "follows the closing quote"),
        ('title = "Mine', "not closed"),
        ("title = 'Mine", "not closed"),
        ('title = """Mine', "not closed"),
        ("quiz = True", "Write true."),
        ("eps = .5", "Write 0.5."),
        ("eps = 0,5", "decimal point"),
        ("eps =", "value is missing"),
        ("eps: 1", "colon"),
        ("min samples = 3", "space in it"),
        ("--eps 1", "a flag"),
        ("// mine", "only #"),
        ("view = [1 2]", "comma"),
        ('axes = ["a" "b"]', "comma"),
        ("points = []", "second time"),
        ('format = "1"', "no quotes. Write format = 1."),
        ("format = 0", "from 1, not 0"),
        ("format = 1.5", "from 1, not 1.5"),
        ('format = "mp4"', "version of the file's layout"),
    ],
)
def test_a_slip_is_named_with_its_line(line, cause, after):
    Path("a.toml").write_text(POINTS + line + after, "utf-8")
    with pytest.raises(sd.InputError, match=r"a\.toml.*line 2\b") as refusal:
        sd.load("a.toml")
    assert cause in str(refusal.value)
    assert "Upgrade" not in str(refusal.value)


@pytest.mark.parametrize("option", ["theme", "lang"])
def test_so_it_is_in_the_other_kinds_of_file(cli, option):
    for text, cause in ("name = “a”", "line 1, “ is a curly"), ('format = "1"', "no quotes"):
        Path("a.toml").write_text(text, "utf-8")
        assert cause in cli("render", "arch", f"--{option}", "a.toml", "-o", "a.png", status=2).err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"{\rtf1\ansi eps = 1}", "Save it as plain text"),
        (POINTS + r'theme = "my\theme.toml"', "backslash in theme"),
        (POINTS + "view = [1, 2\neps = 1", "closing bracket is missing"),
    ],
)
def test_other_slips(text, cause):
    Path("a.toml").write_text(text)
    with pytest.raises(sd.InputError, match=cause):
        sd.load("a.toml")


def test_what_is_valid_still_opens():
    Path("a.toml").write_text(f'format = 1.0\n{POINTS}eps = 2\ntitle = "“a” – b，\xa0c"', "utf-8")
    assert sd.load("a.toml", min_samples=2).labels.tolist() == [0, 0]


@given(st.text("a1 =\"'[]{},.#\\\n“\xa0-", max_size=12))
def test_any_text_is_read_or_refused(text):
    Path("a.toml").write_text(f"a = {text}", "utf-8")
    try:
        assert "a" in read_toml(Path("a.toml"))
    except sd.InputError as error:
        assert "In line" in str(error)
