import gc
import re
import subprocess
import tomllib
import weakref
import zipfile
from itertools import groupby
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest
from pypdf import PdfReader
from support import ROOT, SMALL, difference, drawn, mp4_facts, oracle

import stepdbscan as sd
from stepdbscan.story.shots import reading_time

FIXTURE = ROOT / "tests/data/format-1-lesson.toml"
TITLES = [
    *("A <b>short</b> lesson; 100% = #1", "Words & points \\", "A run", "The k-distance curve"),
    *("A sweep", "Two ways", "A contested border"),
]


def film_of(source, **options):
    return sd.load(source, **options)._made(True)


def script(film):
    """Each caption with its chapter and its seconds."""
    schedule = film.schedule(10, 30)
    runs = groupby(schedule, lambda shown: (shown[0].chapter, shown[0].caption))
    timed = ((*key, sum(ticks for _, ticks in run) / schedule.fps) for key, run in runs)
    return [each for each in timed if each[1]]


def test_format_1_opens_whole():
    film = film_of(FIXTURE)
    said = [(chapter, caption) for chapter, caption, _ in script(film)]
    assert list(film.contents) == TITLES and film.options.theme == "dark"
    assert said[:5] == [
        *((0, TITLES[0]), (0, "With a $subtitle$"), (1, "One line."), (1, "Another.")),
        (2, "Before."),
    ]
    run = [caption for chapter, caption in said if chapter == 2]
    assert "With 3 or more" in run[1]
    assert run[-3:] == ["Done: 2 clusters.", "After.", "And after that."]
    assert (5, "They differ.") in said and "ε = 2.5" in str(said)
    own = sum(s for chapter, caption, s in script(film) if chapter == 2 and caption in run[1:-2])
    assert own == pytest.approx(12, abs=0.15)


@pytest.mark.slow
def test_one_file_gives_marks_bookmarks_sections_and_captions(cli):
    outputs = ("-o", "a.mp4", "-o", "a.pdf", "-o", "a.pptx", "-o", "a.vtt")
    cli("render", FIXTURE, "--size", "320x180", "--fps", 2, *outputs)
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", "a.mp4"]
    listing = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    marks = re.findall(r"start ([\d.]+), end ([\d.]+)\s+Metadata:\s+title +: (.*)", listing)
    assert [title.strip() for *_, title in marks] == TITLES
    assert [end for _, end, _ in marks[:-1]] == [start for start, *_ in marks[1:]]
    assert float(marks[-1][1]) == pytest.approx(mp4_facts("a.mp4")["frames"] / 2, abs=0.01)
    minute, second = re.search(
        r":(\d+):([\d.]+) --> .*\nBefore", Path("a.vtt").read_text()
    ).groups()
    assert 0 <= 60 * int(minute) + float(second) - float(marks[2][0]) <= 0.5

    pdf = PdfReader("a.pdf")
    assert [each.title for each in pdf.outline] == TITLES
    for each in pdf.outline[2:]:
        page = pdf.get_destination_page_number(each)
        assert each.title in pdf.pages[page].extract_text()
        assert each.title not in pdf.pages[page - 1].extract_text()

    from lxml import etree

    deck = etree.fromstring(zipfile.ZipFile("a.pptx").read("ppt/presentation.xml"))
    sections = deck.findall(".//{*}section")
    assert [each.get("name") for each in sections] == TITLES
    ids = [slide.get("id") for each in sections for slide in each.iterfind(".//{*}sldId")]
    assert ids == [slide.get("id") for slide in deck.find("{*}sldIdLst")]


def test_shared_points_stay_in_place_or_glide():
    film = film_of(FIXTURE, fps=5)
    canvas = film.canvas(SMALL)
    places = [canvas.picture(number).plots[0].viewport.places for number in range(6)]
    assert all((each == places[0]).all() for each in places[1:5])
    covered = [f for f, _ in film.schedule(30, 30) if f.curtain and f.curtain.opacity == 1]
    after_results = {n + 1 for n in range(5) if film.chapters[n].story.still().spread}
    gliding = {f.chapter for f in covered if 0 < (f.curtain.travel or 0) < 1}
    assert after_results and gliding == {5, *after_results}
    for chapter, spots in (3, places[0]), (5, places[5]):
        frame = next(f for f in covered if f.chapter == chapter and f.curtain.travel == 1)
        pixels, (x, y) = drawn(film, frame), spots.astype(int).T
        assert difference(pixels[y, x], pixels[0, 0]).min() > 50
    for frame in covered:
        canvas.draw(frame)
        assert not difference(canvas.pixels[..., :3], drawn(film, frame)).any()


@pytest.mark.parametrize(("chapter", "picked"), [(3, [2]), ("a RUN", [2]), ("2-3", [1, 2])])
def test_a_chapter_alone_is_as_it_is_in_the_lesson(chapter, picked):
    whole, part = film_of(FIXTURE), film_of(FIXTURE, chapter=chapter)
    assert [c for _, c, _ in script(part)] == [c for n, c, _ in script(whole) if n in picked]
    assert not difference(
        drawn(part, part.steps[-1]), drawn(whole, whole.step(whole.starts[3] - 1))
    ).any()


@pytest.mark.parametrize(
    ("chapter", "message"),
    [
        ("epsilon = 1", "chapter 2: Unknown key 'epsilon'"),
        ('title = "Late"\neps = -1', r"chapter 2 \(Late\): eps must be"),
        ('kind = "explain"', "chapter 2: topic is missing"),
        ('topic = "role"', "chapter 2: Unknown topic 'role'. Did you mean 'roles'"),
        ('kind = "film"', "chapter 2: Unknown kind"),
        ('kind = "race"\ntopic = "roles"', "chapter 2: topic does not apply"),
        ('kind = "race"\nalgorithm = "optics"', "chapter 2: optics has no cores"),
        ('theme = "dark"', "chapter 2: theme is the same for all chapters"),
        ('source = "gone.csv"', "chapter 2: source: There is no file gone.csv"),
        ('source = "full-lesson"', "chapter 2: source: .*This is a lesson"),
        ('order = ["Z"]', "chapter 2: .*'Z'"),
        ("vs = [{ epsilon = 1 }]", "chapter 2: Variation 1 .*: Unknown option 'epsilon'"),
        ('wording.nope = "x"', "chapter 2: Unknown wording key 'nope'"),
        ("intro = 3", "chapter 2: intro must be text"),
        ('dwell = ["Core"]', "chapter 2: Unknown event to dwell on"),
        ("steps = 900", "chapter 2: There is no step 900"),
        (f"text = {['line'] * 9}", "chapter 2: Too many lines of text"),
        ('algorithm = "evil.py:run"', "chapter 2: .*never runs code"),
        ('vs = [{ algorithm = "evil.py:run" }]', "chapter 2: .*never runs code"),
        ('source = "x"\n[scenes.x]\npoints = [[0, 0]]\nalgorithm = "evil.py:run"', "never runs"),
    ],
)
def test_an_error_names_the_chapter_and_the_key_before_any_rendering(chapter, message, cli):
    Path("evil.py").write_text("open('ran', 'w')")
    Path("l.toml").write_text(f'source = "arch"\n[[chapter]]\n[[chapter]]\n{chapter}\n')
    assert re.search(message, cli("render", "l.toml", "-o", "a.png", status=2).err)
    assert {path.name for path in Path().iterdir()} == {"evil.py", "l.toml"}


def test_a_later_format_and_other_commands_are_refused(cli):
    Path("l.toml").write_text("format = 2\n[[chapter]]\n")
    assert "lesson format 1 only" in cli("render", "l.toml", status=2).err
    assert "only render takes" in cli("labels", "full-lesson", status=2).err
    assert "has 1 to" in cli("render", "full-lesson", "--chapter", 99, status=2).err
    assert "this is none" in cli("render", "moons", "--chapter", 1, status=2).err


def test_a_data_file_is_found_beside_the_lesson_and_is_never_overwritten():
    Path("course").mkdir()
    Path("course/p.vtt").write_text("x,y\n0,0\n0,1\n5,5\n")
    Path("course/l.toml").write_text('[[chapter]]\nsource = "p.vtt"\neps = 1\nmin_samples = 2\n')
    with pytest.raises(sd.InputError, match="is an input"):
        sd.load("course/l.toml").save("course/p.vtt")


def test_large_chapters_are_not_kept_in_memory():
    scene = '[scenes.big]\neps = 0.02\nshapes = [{ kind = "disc", n = 10500 }]\n'
    Path("l.toml").write_text('source = "big"\ndwell = "none"\n' + "[[chapter]]\n" * 3 + scene)
    film, stories = film_of("l.toml", fps=0.2, steps="1-3"), []
    for frame, _ in film.schedule(30, 30):
        stories.append(weakref.ref(film.chapters[frame.chapter].story))
    gc.collect()
    assert len({story() for story in stories} - {None}) == 1


def test_the_full_lesson_is_a_script_of_under_thirteen_minutes(cli):
    cli("scenes", "full-lesson", "-o", "mine.toml")
    film = film_of("mine.toml")
    lines = script(film)
    assert len(film.contents) >= 8 and 540 < film.schedule(30, 30).ticks / 30 < 780
    assert len({caption for _, caption, _ in lines}) == len(lines)
    assert all(seconds > 0.9 * reading_time(caption) for _, caption, seconds in lines)
    for chapter in range(1, film.contents.index("HDBSCAN")):
        assert [caption for n, caption, _ in lines if n == chapter][-1].endswith("?")
    for term, definition in {
        "ε": "Its radius is called ε",
        "MinPts": "MinPts says",
        r"\bcores?\b": "is a core",
        "border": "makes it a border point",
        "noise": "is noise",
        "reachable": "is directly density-reachable",
        "queue": "wait their turn",
        "k-distance": "form the k-distance curve",
        "knee": ": the knee",
    }.items():
        assert definition in next(caption for _, caption, _ in lines if re.search(term, caption))


def test_what_the_full_lesson_says_of_its_data_is_so():
    smiley, arch = sd.load("smiley"), sd.load("arch")
    assert (smiley.labels.max(), np.sum(smiley.labels < 0)) == (3, 3)
    assert (arch.rerun(order=["N", "J"]).labels == arch.labels).all()
    assert sd.load("contested-border").borders().to_dict()["contested"][0]["name"] == "G"
    canvas = (film := film_of("full-lesson")).canvas(SMALL)
    found = {}
    for number, title in enumerate(film.contents):
        if title in ("Varying density", "OPTICS", "HDBSCAN"):
            for i, plot in enumerate(canvas.picture(number).plots):
                groups = plot.content.history.result.labels.reshape(3, 65)
                found[title, i] = [int(np.median(group)) for group in groups]
    assert found["Varying density", 0] == [0, 1, -1] and found["Varying density", 1] == [0, 0, 1]
    assert sorted(found["OPTICS", 0]) == sorted(found["HDBSCAN", 0]) == [0, 1, 2]


def test_what_the_worked_case_says_of_its_flats_is_so():
    flats = tomllib.loads((ROOT / "scenes/full-lesson.toml").read_text("utf-8"))["scenes"]["flats"]
    table = np.array(flats["points"])[:, 1:]
    labels = oracle((table - table.mean(axis=0)) / table.std(axis=0), flats["eps"], 4).labels_
    assert len(table) == 119 and labels.max() == 2
    assert np.flatnonzero(labels < 0).tolist() == [5, 6, 24] and table[5].tolist() == [90, 1500]
    assert table[:, 0].argmax() == 6 and table[24, 0] < 30 < 27_000 < table[24, 1]


def test_one_chapter_does_not_replace_the_whole_film(cli):
    Path("two.toml").write_text(
        'size = "320x180"\nsource = "arch"\n' + '[[chapter]]\ntext = "Hello"\n' * 2
    )
    cli("render", "two.toml")
    cli("render", "two.toml", "--chapter", 2)
    assert mp4_facts("outputs/two.mp4")["frames"] > mp4_facts("outputs/two-2.mp4")["frames"]


@pytest.mark.parametrize("unused", ["eps = 2", "min_samples = 3", "min-pts = 3"])
@pytest.mark.parametrize(
    "chapter", ['algorithm = "kmeans"\nk = 2\n%s', 'vs = [{ algorithm = "kmeans", k = 2, %s }]']
)
def test_a_stored_chapter_may_give_kmeans_the_settings_of_dbscan(chapter, unused):
    def captions(setting):
        Path("l.toml").write_text(f'source = "arch"\n[[chapter]]\n{chapter % setting}\n')
        return [frame.caption for frame in film_of("l.toml").steps]

    assert captions(unused) == captions("seed = 0")
    with pytest.raises(sd.InputError, match="xi does not apply"):
        captions("xi = 0.1")
    with pytest.raises(sd.InputError, match="eps must be"):
        captions("eps = -1")


@pytest.mark.parametrize("kind", ["", 'kind = "race"', "vs = [{ eps = 3 }]", 'topic = "roles"'])
def test_a_lesson_gives_each_notice_once_and_the_caveat_on_a_tie(kind, caplog):
    Path("d.csv").write_text("x,y\n0.1,0\n0.2,0\n0.3,0\n0.4,0\n,0\n0.9,0\n")
    assert len(sd.load("d.csv", eps=0.1, min_samples=3).labels) == 6
    of_one_run = list(caplog.messages)
    assert len(of_one_run) >= 2 and "scikit-learn" in of_one_run[-1]
    caplog.clear()
    top = 'source = "d.csv"\neps = 0.1\nmin_samples = 3\n'
    Path("l.toml").write_text(top + f"[[chapter]]\n{kind}\n" * 3)
    sd.load("l.toml")._with({"theme": "dark"})
    assert caplog.messages == of_one_run


def test_steps_pick_some_captions_of_an_explainer(cli):
    whole = str(sd.load("moons").explain("k-distance")).splitlines()
    cli("explain", "k-distance", "--steps", "5-7", "-o", "a.srt", "-o", "a.pdf")
    said = re.findall(r"-->.*\n((?:.+\n?)+)", Path("a.srt").read_text("utf-8"))
    assert [" ".join(each.split()) for each in said] == whole[4:7]
    assert len(PdfReader("a.pdf").pages) == 3
    assert "from 1 to 9" in cli("explain", "k-distance", "--steps", "30-", status=2).err


@pytest.mark.parametrize(
    ("size", "heads", "note"),
    [
        ("1920x1080", ["shop", "a", "b", "c", "d", "f"], "8 of 20 rows; 6 of 7 columns"),
        ("1080x1920", ["shop", "a", "b", "f"], "8 of 20 rows; 4 of 7 columns"),
    ],
)
def test_a_card_shows_the_table_with_the_clustered_columns(size, heads, note):
    rows = (f"$shop_{n}$,{n / 9},{n}.5,{10**13},3,4,{n * n}\n" for n in range(20))
    Path("t.csv").write_text("shop,a,b,c,d,e,f\n" + "".join(rows))
    card = '[[chapter]]\nshow = "table"\ntext = ["One.", "Two."]\n'
    Path("l.toml").write_text(f'size = "{size}"\nsource = "t.csv"\ncolumns = ["b", "f"]\n{card}')
    film = film_of("l.toml")
    first, last = (
        {
            item.text: item
            for item in film.canvas(film.options.size).items(page)
            if hasattr(item, "text")
        }
        for page in film.pages()
    )
    assert [text for text in last if text in ["shop", "a", "b", "c", "d", "e", "f"]] == heads
    assert {note, "$shop_7$", "0.777778", "7.5", "49"} <= set(last) and "$shop_8$" not in last
    assert first["shop"].colour == first["b"].colour == last["b"].colour != last["shop"].colour
    sd.load("l.toml").save("l.pptx")
    assert any(name.endswith(".png") for name in zipfile.ZipFile("l.pptx").namelist())


def test_a_stored_copy_of_the_earlier_built_in_lesson_still_says_its_own_lines():
    stored = ROOT / "tests/data/format-1-built-in-lesson.toml"
    said = {caption for _, caption, _ in script(film_of(stored, chapter="14-15"))}
    for chapter in tomllib.loads(stored.read_text("utf-8"))["chapter"][13:15]:
        assert {line for line in chapter["wording"].values() if "{" not in line} <= said
