"""Use the installed program as a lecturer and a student would, and reopen what it writes.

It works in the current folder. `.ci/windows` and `.ci/newest` run it.
"""

import argparse
import csv
import platform
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import av
import pptx
from PIL import Image
from pypdf import PdfReader

from stepdbscan.cli import main
from stepdbscan.export.workers.processes import Worker

SMALL = "--size", "480x270"
BRIEF = *SMALL, "--steps", "1-2", "--fps", "10"
TABLE = "id,x,y\n甲,0,0\n乙,0,1\n丙,1,0\nε,9,9\n"
SETTINGS = "--eps", "1", "--min-samples", "3"
STUDENTS = Path(__file__).parents[1] / "tests/students/queued.py"


def run(*arguments, status=0):
    """What the command printed. A library's warning, which users would see, is a failure."""
    command = [sys.executable, "-m", "stepdbscan", *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == status and "Warning" not in done.stderr, done
    return done.stdout


def rows_of(name):
    return list(csv.DictReader(Path(name).read_text("utf-8-sig").splitlines()))


def frames_of(name):
    with av.open(name) as file:
        return [frame.to_ndarray().std() for frame in file.decode(video=0)]


def lecture(*options):
    outputs = [f"-o课 1.{kind}" for kind in ("gif", "html", "pdf", "pptx")]
    run("render", "first-steps", *BRIEF, *options, *outputs)
    with Image.open("课 1.gif") as gif:
        assert gif.size == (480, 270) and gif.n_frames > 20
    assert "<canvas" in Path("课 1.html").read_text("utf-8")
    assert len(PdfReader("课 1.pdf").pages) > 1 and len(pptx.Presentation("课 1.pptx").slides) > 1


def film_on_several_workers():
    """It runs in this process, to see who is given the parts. That takes two cores."""
    with patch.object(Worker, "do", autospec=True, side_effect=Worker.do) as do:
        assert main(["render", "no-bridge", *SMALL, "-o", "课 1.mp4"]) == 0
    workers = {call.args[0].process.pid for call in do.call_args_list}
    frames = frames_of("课 1.mp4")
    assert len(workers) > 1 and len(frames) > 500 and len(set(frames)) > 100
    print(f"{len(workers)} workers drew {len(frames)} frames in {do.call_count} parts.")


def tables():
    Path("旧 表.csv").write_text(TABLE, "utf-8")
    Path("新 表.csv").write_text(f"{TABLE}丁,9,8\n戊,8,9\n", "utf-8")
    run("labels", "旧 表.csv", *SETTINGS, "-o", "标签.csv")
    labels = {row["id"]: row["label"] for row in rows_of("标签.csv")}
    assert labels == {"甲": "0", "乙": "0", "丙": "0", "ε": "-1"}
    assert "ε" in run("diff", "旧 表.csv", "新 表.csv", *SETTINGS, "--key", "id", "-o", "差别.png")


def homework():
    right = STUDENTS.read_text("utf-8").partition("def more_than")[0]
    right = right.replace("    cluster = 0", '    cluster = 0\n    print("ε 是", eps)')
    Path("作业 1.py").write_text(right, "utf-8")
    Path("作业 2.py").write_text(right.replace(">= min_samples", "> min_samples"), "utf-8")
    run("grade", "作业*.py", "-o", "成绩.csv", status=1)
    verdicts = {row["file"]: row["verdict"] for row in rows_of("成绩.csv")}
    assert verdicts == {"作业 1.py": "right", "作业 2.py": "wrong"}
    run("render", "first-steps", "--algorithm", "作业 1.py", *BRIEF, "-o", "我的.gif")
    assert len(frames_of("我的.gif")) > 10


def speech(voice):
    Path("话.toml").write_text('[[chapter]]\ntext = ["A core has enough neighbours."]\n')
    run("render", "话.toml", *SMALL, "--voice", voice, "-o", "话.mp4")
    with av.open("话.mp4") as file:
        assert max(frame.to_ndarray().max() for frame in file.decode(audio=0)) > 0.1


parser = argparse.ArgumentParser()
parser.add_argument("--chinese", action="store_true", help="caption the lecture in Chinese")
parser.add_argument("--voice", help="an .onnx file to speak with")
given = parser.parse_args()
lecture("--lang", "zh" if given.chinese else "en")
film_on_several_workers()
tables()
homework()
if given.voice:
    speech(given.voice)
print(f"The main job ran on {platform.system()}, under Python {platform.python_version()}.")
