"""What goes wrong on Windows. `.ci/windows` runs these under Wine, and Linux acts out the rest."""

import errno
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from PIL import Image
from pypdf import PdfReader

import stepdbscan as sd
from stepdbscan.export import safely
from stepdbscan.homework import processes
from stepdbscan.render.canvas import Canvas

COMMAND = [sys.executable, "-m", "stepdbscan"]
BRIEF = "no-bridge", "--size", "320x180", "--steps", "1-2"


@pytest.fixture(autouse=True)
def _buffered_as_a_users_output_is(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


def files():
    found = (path for path in Path().rglob("*") if path.is_file())
    return {path.as_posix(): path.read_bytes() for path in found}


@pytest.fixture
def hold(monkeypatch):
    """Opens a file as another program would. Elsewhere than on Windows, its refusals are acted."""
    held = set()

    def refusing(call):
        def refuse(*paths, **keywords):
            if held & {Path(path).resolve() for path in paths} and not keywords:
                error = PermissionError(errno.EACCES, "Sharing violation")
                error.winerror = 32
                raise error
            return call(*paths, **keywords)

        return refuse

    def open_elsewhere(name):
        held.add(Path(name).resolve())
        stack.callback(os.close, os.open(name, os.O_RDONLY))

    if os.name != "nt":
        for name in "rename", "replace", "unlink":
            monkeypatch.setattr(os, name, refusing(getattr(os, name)))
    with ExitStack() as stack:
        yield open_elsewhere


@pytest.fixture
def hold_midway(hold, monkeypatch):
    """The file is opened only once the drawing has begun."""

    def arrange(name):
        items = Canvas.items
        monkeypatch.setattr(Canvas, "items", lambda *given: hold(name) or items(*given))

    return arrange


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *((f"render moons -o ok.png -o a.{kind}", f"a.{kind}") for kind in ("mp4", "pdf", "pptx")),
        ("render moons -o m%03d.png", "m002.png"),
        ("labels moons -o a.csv", "a.csv"),
        ("diff moons --vs eps=0.1 -o a.csv", "a.csv"),
        ("grade hw.py -o a.csv", "a.csv"),
        ("exercise -o ok.md --key a.pdf", "a.pdf"),
    ],
)
def test_an_open_output_is_refused_before_any_drawing(cli, hold, monkeypatch, command, name):
    Path("hw.py").touch()
    Path(name).write_bytes(b"earlier")
    before = files()
    hold(name)
    monkeypatch.setattr(Canvas, "items", None)
    assert f"{name} is open in another program. Close it" in cli(*command.split(), status=2).err
    assert files() == before


@pytest.mark.parametrize("kind", ["gif", "mp4", "pdf", "pptx", "html"])
def test_a_file_that_is_opened_meanwhile_loses_no_work(cli, hold_midway, kind):
    for name in "课 1", "课 1-new":
        Path(f"{name}.{kind}").write_bytes(b"earlier")
    before = files()
    hold_midway(f"课 1.{kind}")
    said = cli("render", *BRIEF, "--duration", 1, "-o", f"课 1.{kind}", status=2).err
    kept = Path(f"课 1-new2.{kind}").resolve()
    assert f"is open in another program, so the new file is kept as {kept}. Close" in said
    assert files() == before | {kept.name: kept.read_bytes()} and kept.stat().st_size > 2000
    assert kind != "pdf" or PdfReader(kept).pages


@pytest.mark.parametrize("name", ["m2.png", "m3.png"])
def test_numbered_frames_are_kept_together(cli, hold_midway, name):
    sd.load("arch", size=(320, 180), steps="1-3").save("m%d.png")
    before = files()
    hold_midway(name)
    said = cli("render", *BRIEF, "-o", "m%d.png", status=2).err
    assert f"{name} is open" in said and f"the folder {Path('mframes-new').resolve()}." in said
    assert sorted(files().keys() - before.keys()) == ["mframes-new/m1.png", "mframes-new/m2.png"]
    assert files().items() > before.items()
    with Image.open("mframes-new/m2.png") as frame:
        assert frame.size == (320, 180)


@pytest.mark.parametrize("foreseen", [True, False])
def test_a_document_is_kept_with_its_plots(cli, hold, monkeypatch, foreseen):
    Path(plot := "a-md-plot-1.png").write_bytes(b"earlier")
    hold(plot)
    if not foreseen:
        monkeypatch.setattr(safely, "_is_open", lambda path: False)
    assert f"{plot} is open" in cli("exercise", "-o", "a.md", status=2).err
    assert sorted(files()) == [plot, f"a-new/{plot}", "a-new/a.md"]
    assert f"({plot})" in Path("a-new/a.md").read_text("utf-8")


def test_files_that_had_already_moved_are_kept_too(hold, monkeypatch):
    Path("b").write_bytes(b"earlier")
    hold("b")
    monkeypatch.setattr(safely, "_is_open", lambda path: False)
    with pytest.raises(sd.InputError, match="or protected"), safely.draft_of(Path("a")) as draft:
        for name in "ab":
            draft.with_name(name).write_bytes(b"new")
    assert files() == {"a": b"new", "b": b"earlier", "a-new/a": b"new", "a-new/b": b"new"}


def test_on_windows_a_draft_is_in_no_private_folder(monkeypatch):
    # Python gives a folder an owner-only ACL if it is made with the mode 0o700.
    modes, mkdir = {}, os.mkdir

    def noting(path, mode):
        modes[Path(path)] = mode
        mkdir(path, mode)

    monkeypatch.setattr(os, "mkdir", noting)
    monkeypatch.setattr(safely, "WINDOWS", True)
    with safely.draft_of(Path("a")) as draft:
        assert modes[draft.parent] == 0o777


@pytest.mark.parametrize("name", ["10:30.gif", "why?.gif", "a|b/c.gif"])
def test_a_name_that_windows_forbids(cli, monkeypatch, name):
    monkeypatch.setattr(safely, "WINDOWS", True)
    assert "Windows allows no" in cli("render", "moons", "-o", name, status=2).err


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("check moons l.txt --json", 1),
        ("borders moons -o map.png", 0),
        pytest.param("events moons", 0, marks=pytest.mark.slow),
        ("--version", 0),
        ("--help", 0),
    ],
)
def test_a_reader_that_leaves_changes_neither_files_nor_status(command, status):
    Path("l.txt").write_text("0\n" * 183)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *command.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, Path("map.png").exists()) == (status, "map.png" in command)
    assert b"Error" not in done.stderr and b"Cannot" not in done.stderr


@pytest.mark.slow
def test_nor_does_a_reader_of_the_notices():
    reader, writer = os.pipe()
    os.close(reader)
    command = [*COMMAND, "labels", "moons", "-o", "a.csv"]
    assert subprocess.run(command, stdout=writer, stderr=writer).returncode == 0
    os.close(writer)
    assert len(Path("a.csv").read_text().splitlines()) == 184


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["cp1252", "cp936"])
def test_both_streams_are_utf_8_in_a_pipe(encoding):
    Path("ε 表.csv").write_text("id,x,y\n甲,0,0\n乙,0,1\n", "utf-8")
    command = [*COMMAND, "diff", "ε 表.csv", "--eps", "1", "--min-samples", "2", "--key", "id"]
    command += ["--vs", "eps=0.5"]
    env = os.environ | {"PYTHONIOENCODING": encoding}
    done = subprocess.run([*command, "-o", "新.csv"], capture_output=True, env=env, check=True)
    assert "甲" in done.stdout.decode() and "Wrote 新.csv" in done.stderr.decode()


@pytest.mark.slow
def test_a_program_is_timed_behind_the_launcher_that_started_it(monkeypatch):
    monkeypatch.setattr(processes, "WINDOWS", True)
    work = "import time\nwhile time.process_time() < 0.5: pass\nprint(flush=True); input()"
    launcher = [] if os.name == "nt" else ["sh", "-c", '"$@"; exit', "sh"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with psutil.Popen([*launcher, sys.executable, "-c", work], **pipes) as python:
        python.stdout.readline()
        seconds = processes.cpu_seconds(python)
        python.communicate(b"\n")
    assert seconds > 0.4
