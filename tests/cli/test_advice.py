import ast
import pickle
import re
from pathlib import Path

import pytest
from support import ROOT

import stepdbscan as sd
from stepdbscan.cli.parser import SPECS
from stepdbscan.settings.advice import with_keywords
from stepdbscan.settings.errors import located


def messages():
    """Each text that has a flag, outside the command line's own code and the docstrings."""
    for path in (ROOT / "stepdbscan").rglob("*.py"):
        if path.parent.name != "cli" and path.name not in ("advice.py", "toml_errors.py"):
            nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
            notes = {node.value for node in nodes if isinstance(node, ast.Expr)}
            texts = (str(n.value) for n in nodes if isinstance(n, ast.Constant) and n not in notes)
            yield from (text for text in texts if re.search(r"(^| )--[a-z]|`stepdbscan ", text))


def test_every_message_loses_its_flags_and_keeps_their_values():
    found = list(messages())
    assert len(found) > 50
    for message in found:
        python = with_keywords(message)
        assert not re.search(r"--[a-z]|`stepdbscan ", python), message
        for flag, word in re.findall(r"--([a-z-]+) (\w+)", message):
            spec = SPECS.get(name := flag.replace("-", "_"))
            if spec and word in spec.metavar.split("|"):
                assert f'{name}="{word}"' in python


@pytest.mark.parametrize(
    ("typed", "python"),
    [
        ("Lower --min-samples, or give --eps.", "Lower min_samples, or give eps."),
        ("Use --border nearest or --view 1,3.", 'Use border="nearest" or view=[1, 3].'),
        ("Try --eps 0.301. --sheet picks another.", "Try eps=0.301. `sheet` picks another."),
        (
            "Ward's way; --json has all, and it's long.",
            "Ward's way; to_dict() has all, and it's long.",
        ),
        ("These: --order='-a b,c' --border first", 'These: order="-a b,c", border="first"'),
        ("Unknown column '--eps'. Give --k 2.", "Unknown column '--eps'. Give k=2."),
        ("There is no file run --eps 0.3.csv. Check it.", None),
        ("Cannot read a--b/--json/--size.csv: gone.", None),
        ("Give one, from: --eps (1), net --json (2).", None),
    ],
)
def test_the_python_form(typed, python):
    assert with_keywords(typed) == (python or typed)


def test_an_error_keeps_both_forms_when_it_is_located_or_pickled():
    with pytest.raises(sd.InputError) as refusal, located("my --eps"), located("b"):
        raise sd.InputError("Lower --min-samples.")
    error = pickle.loads(pickle.dumps(refusal.value))
    assert str(error) == "my --eps: b: Lower min_samples."
    assert error.advice.with_flags == "my --eps: b: Lower --min-samples."


def test_notices_and_reports_speak_as_they_were_called(cli, caplog):
    Path("a.csv").write_text("x,y\n" + "".join(f"{i},{i * i % 7}.5\n" for i in range(20)))
    cli("labels", "a.csv")
    assert "`stepdbscan tune` shows why" in caplog.text
    caplog.clear()
    _ = sd.load("a.csv").labels
    assert "run.tune() shows why" in caplog.text
    assert "--border nearest" in cli("borders", "watermelon").out
    report = sd.load("watermelon").borders()
    assert 'border="nearest"' in repr(report)
    assert "--" not in repr(report) + report._repr_html_()


def test_the_order_that_a_report_gives_can_be_pasted():
    run = sd.load("contested-border")
    order = ast.literal_eval(re.search(r'order=(".*")', repr(run.borders()))[1])
    assert run.rerun(order=order).labels.tolist() != run.labels.tolist()


def test_a_point_may_be_named_like_a_flag():
    run = sd.trace([[0, 0], [1, 0], [5, 5]], 1, 2, names=["--min-samples", "a --json", "c"])
    assert "--min-samples" in repr(run.why(0))
    assert "a --json" in repr(run.why(1))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("points = [[0, 0]]\np = 3", 'Add metric="minkowski"'),
        ('[[chapter]]\nsource = "moons"\nalgorithm = "kmeans"', "needs `k`"),
        ('[[chapter]]\nsource = "two-blobs"\nkind = "compare"', "such as vs = [{ eps = 0.5 }]."),
    ],
)
def test_a_files_error_names_its_keys(cli, text, advice):
    Path("a.toml").write_text(text)
    assert advice in cli("render", "a.toml", status=2).err
