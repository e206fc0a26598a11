import json
import os
import subprocess
import sys
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

import pytest

import stepdbscan as sd


def run(*arguments, **keywords):
    return subprocess.run(
        [sys.executable, *arguments], capture_output=True, encoding="utf-8", **keywords
    )


def test_labels(cli):
    lines = cli("labels", "first-steps").out.splitlines()
    assert lines[:3] + lines[-1:] == [
        "point,label,role,name",
        "0,0,border,A",
        "1,0,core,B",
        "13,-1,noise,P",
    ]


@pytest.mark.parametrize("options", [{}, {"algorithm": "graph"}, {"algorithm": "kmeans", "k": 2}])
def test_events_are_json_lines(cli, options):
    lines = cli(
        "events", "first-steps", *(f"--{key}={value}" for key, value in options.items())
    ).out.splitlines()
    expected = [
        {"event": type(e).__name__, **asdict(e)} for e in sd.load("first-steps", **options).events
    ]
    assert list(map(json.loads, lines)) == json.loads(json.dumps(expected))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("render smily", "Did you mean 'smiley'"),
        ("render nowhere.csv", "There is no file"),
        ("render smiley --esp 1", "Did you mean '--eps'"),
        ("labels smiley --eps -1", "above 0"),
        ("labels smiley --eps 0,5", "such as 0.5"),
        ("render", "SOURCE"),
        ("compare two-blobs", "--vs"),
        ("compare smiley --vs 0.5", "KEY=VALUE"),
        ("compare smiley --vs theme=dark", "outside --vs"),
        ("labels smiley --algorithm kmeans", "--k"),
        ("borders smiley --algorithm kmeans --k 2", "no cores"),
    ],
)
def test_an_error_is_one_line_with_status_2(cli, command, message):
    printed = cli(*command.split(), status=2)
    assert message in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", {"numpy", "scipy", "matplotlib"}),
        ("render --help", {"numpy", "scipy", "matplotlib"}),
        ("scenes", {"numpy", "scipy", "matplotlib"}),
        ("labels smiley", {"matplotlib"}),
        ("borders smiley", {"matplotlib"}),
        ("render smiley -o a.svg", {"matplotlib.pyplot", "pandas", "sklearn"}),
    ],
)
def test_a_command_loads_only_what_it_needs(command, unwanted):
    done = run("-X", "importtime", "-m", "stepdbscan", *command.split(), check=True)
    assert not unwanted & {line.split("|")[-1].strip() for line in done.stderr.splitlines()}


def test_results_are_utf8_on_any_console_and_notices_go_to_standard_error():
    Path("a.csv").write_text("name,a,b\n密,0,0\n度,0,1\nε,5,5\n", "utf-8")
    command = "-m stepdbscan labels a.csv --eps 1 --min-pts 2 --names name"
    done = run(*command.split(), env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert done.stdout.splitlines()[1] == "0,0,core,密"
    assert done.stderr == "Using columns a (2), b (3); --columns picks others.\n"


def test_a_closed_pipe_is_quiet():
    command = [sys.executable, "-m", "stepdbscan", "events", "gaussians"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_progress_bar_on_a_terminal_only(cli, monkeypatch):
    command = ("render", "no-bridge", "--size", "640x360", "--duration", 1)
    assert "frames" not in cli(*command).err
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "/20" in cli(*command).err


def test_the_version():
    assert run("-m", "stepdbscan", "--version").stdout == f"stepdbscan {version('stepdbscan')}\n"


@pytest.mark.parametrize("command", ["render", "labels", "borders", "why", "check", "compare"])
def test_help_opens_with_a_few_everyday_options(command):
    usage, *sections = run("-m", "stepdbscan", command, "--help", check=True).stdout.split("\n\n")
    first = next(section for section in sections if section.startswith("options:"))
    assert "\n" not in usage
    assert "--eps" in first
    assert first.count("\n  -") <= 9
