"""A lecturer directs the film: cues, `focus`, `window`, and the chapters that only a lesson has."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kinds import KINDS
from PIL import Image
from pypdf import PdfReader
from support import SMALL, drawn, film_of

import stepdbscan as sd

SAY = "This <b>shop</b> was $noise$ a moment ago."
RESCUE = {"at": "N", "event": "NoiseReclaimed", "say": SAY}


def arch(**options):
    return sd.load("arch", order=["N", "J"], size=SMALL, **options)


def cued(film, caption=SAY):
    (page,) = (page for page in film.pages() if page.caption == caption)
    return page


def seconds_under(film, caption):
    return sum(end - start for text, start, end in film.schedule(30, 30).cues() if text == caption)


def in_view(film, page, points):
    plot = film.canvas(SMALL).picture(page.chapter).plots_in(page)[0]
    return set(points) <= set(plot.viewport_of(page.moments[0]).seen(0).tolist())


def test_a_cue_is_a_beat_straight_after_its_event_even_if_nothing_else_is_staged():
    run = arch(dwell="none", cue=[RESCUE | {"note": "Ask why."}])
    pages = list(film_of(run).pages())
    at = pages.index(page := cued(film_of(run)))
    assert "N, so it is not noise after all" in pages[at - 1].caption
    assert isinstance(run.events[page.moments[0].k - 1], sd.NoiseReclaimed)
    assert [each.note for each in pages] == ["Ask why." * (each is pages[at]) for each in pages]


def test_by_default_it_fires_at_the_last_verdict():
    with_event, without = (film_of(arch(cue=[c])) for c in (RESCUE, {"at": "N", "say": SAY}))
    assert cued(with_event) == cued(without)


@pytest.mark.parametrize("point", ["A", "B", "K"])
def test_a_cue_can_ask_before_the_count_and_before_the_verdict(point):
    events = {"PointVisited": "Vote!", "NeighboursCounted": "Core or not?"}
    run = sd.load("arch", cue=[{"at": point, "event": e, "say": s} for e, s in events.items()])
    film, row = film_of(run), run.names.index(point)
    captions = [page.caption for page in film.pages()]
    at = captions.index("Vote!")
    assert captions[at + 1 : at + 3] == [
        f"How many points lie within ε of {point}?",
        "Core or not?",
    ]
    visit, count = (cued(film, say).moments[0] for say in events.values())
    assert visit.ball.point == row and not visit.ball.count and count.ball.count.complete
    assert run.state(count.k).roles[row] in ("unvisited", "queued")


def test_rings_far_away_leave_the_ball_that_the_caption_speaks_of():
    film = film_of(sd.load("moons", cue=[{"at": 5, "mark": "20, 100", "note": "x"}], size=SMALL))
    (page,) = (page for page in film.pages() if page.note)
    assert page.moments[0].ball.count and in_view(film, page, [5, 20, 100])


def test_cues_that_share_a_step_both_act():
    cues = [{"at": "N", "say": "One.", "zoom": True}, {"at": "J", "say": "Two.", "mark": "A"}]
    run = arch(cue=cues)
    (step,) = (step for step in film_of(run).steps if step.caption == "One. Two.")
    named = [run.names.index(name) for name in "NJA"]
    assert set(named) <= {
        *step.moments[0].marked,
        step.moments[0].ball and step.moments[0].ball.point,
    }
    assert in_view(film_of(run), step, named)


def test_under_a_window_captions_say_what_is_outside_and_a_cue_can_show_it_all():
    whole = {"at": "end", "say": SAY, "zoom": False}
    film = film_of(sd.load("two-blobs", size=SMALL, cue=[whole], window=two_blobs_left()))
    captions = [page.caption for page in film.pages()]
    assert "The work goes on, mostly outside this view." in captions
    assert captions[-2].endswith("This view shows only a part.")
    assert in_view(film, cued(film), range(201))


def two_blobs_left():
    run = sd.load("two-blobs")
    blob = run.points[run.labels == 0]
    return np.column_stack([blob.min(axis=0), blob.max(axis=0)]).ravel().tolist()


def test_a_cue_with_nothing_to_say_lengthens_the_beat():
    plain, held = (film_of(arch(cue=[{"at": "N", "hold": hold}])) for hold in (0, 3))
    assert [p.caption for p in plain.pages()] == [p.caption for p in held.pages()]
    (caption,) = (p.caption for p in plain.pages() if "after all" in p.caption)
    assert seconds_under(held, caption) - seconds_under(plain, caption) == pytest.approx(3, abs=0.1)


def test_a_duration_covers_the_cues_and_does_not_hurry_them():
    free, timed = (film_of(arch(cue=[RESCUE | {"hold": 4}], duration=d)) for d in (None, 40))
    assert timed.schedule(30, 30).ticks == 1200
    assert seconds_under(timed, SAY) == pytest.approx(seconds_under(free, SAY), abs=0.1)


def test_start_and_end_come_before_and_after_all_else():
    film = film_of(arch(cue=[{"at": "end", "say": "Bye."}, {"at": "start", "say": "Hello."}]))
    captions = [page.caption for page in film.pages()]
    assert captions == ["Hello.", *(p.caption for p in film_of(arch()).pages()), "Bye."]
    assert film.still().caption == "Bye."


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_it_is_text_in_every_format_and_the_note_is_not_shown(lang):
    run = arch(lang=lang, dwell="none", cue=[RESCUE | {"note": "secret"}])
    run.save("a.pdf", "a.vtt")
    text = " ".join(page.extract_text() for page in PdfReader("a.pdf").pages)
    assert SAY in text and "secret" not in text
    assert "&lt;b&gt;shop&lt;/b&gt; was $noise$" in Path("a.vtt").read_text("utf-8")
    film = film_of(run)
    for frames in film.steps, film.chapters[0].story.flipbook(1):
        assert [frame.note for frame in frames if frame.caption == SAY] == ["secret"]


@settings(max_examples=25)
@given(
    kind=st.sampled_from(["outlier", "stops", "times", "piles"]),
    at=st.integers(0, 130) | st.sampled_from(["start", "end"]),
    mark=st.lists(st.integers(0, 130), min_size=1, max_size=3),
    zoom=st.sampled_from([None, True, False]),
)
def test_what_a_cue_names_is_ringed_and_in_view(kind, at, mark, zoom):
    table, options = KINDS[kind](0)
    cue = {"at": at, "say": SAY, "mark": mark, "zoom": zoom}
    film = film_of(sd.trace(table, **options, size=SMALL, dwell="none", cue=[cue]))
    page = cued(film)
    assert set(mark) <= set(page.moments[0].marked)
    assert in_view(film, page, [*mark, *([at] * isinstance(at, int))])


@pytest.mark.parametrize("algorithm", ["graph", "cores-first", "optics", "hdbscan", "kmeans"])
def test_any_algorithm_takes_cues(algorithm):
    own = {"k": 2} if algorithm == "kmeans" else {}
    run = sd.load("moons", algorithm=algorithm, **own, cue=[{"at": 17, "say": SAY}])
    moment = cued(film_of(run)).moments[0]
    assert 17 in moment.marked or moment.ball.point == 17
    assert run.state(moment.k).roles[17] == run.roles[17]


def test_a_comparison_stops_for_a_cue_and_a_report_drops_those_of_its_run():
    run = arch(cue=[RESCUE])
    page = cued(run.compare(eps=1)._with({})._made(True))
    assert all(run.names.index("N") in moment.marked for moment in page.moments)
    for report in run.why("A"), run.tune(), run.explain("roles"):
        assert all(page.caption != SAY for page in report._with({})._made(True).pages())


def test_a_cue_outside_a_range_of_steps_is_passed_over():
    pages = film_of(arch(cue=[RESCUE, {"at": "end", "say": SAY}]), steps="20-21").pages()
    assert len(pages) == 2 and SAY not in [page.caption for page in pages]


@pytest.mark.parametrize(
    ("cue", "message"),
    [
        (RESCUE | {"at": "B"}, r"cue 1: 'B' has no event 'NoiseReclaimed', and ends as a core"),
        (RESCUE | {"at": "A"}, "ends as noise.*PointVisited, NeighboursCounted, NoiseAssigned"),
        ({"at": "nobody"}, "Unknown point 'nobody'"),
        ({"at": "A", "mark": [900]}, "There is no point 900"),
        ({"at": "End"}, 'Write at = "end"'),
        ({"at": "A", "zoom": 2}, "zoom must be true, false or a list"),
        ({"say": "x"}, "at is missing"),
        ({"at": "A", "eps": 1}, "Unknown key 'eps'.*other settings go above"),
        ({"at": "end", "event": "CoreMarked"}, "event needs a point"),
        ({"at": "end", "zoom": True}, "zoom has nothing"),
        ({"at": "A", "hold": -1}, "hold must be a number"),
        ({"at": "A", "say": "x" * 201}, "Too many characters"),
    ],
)
def test_a_cue_that_cannot_fire_is_refused_before_anything_is_written(cue, message):
    with pytest.raises(sd.InputError, match=message):
        arch(cue=[cue]).save("a.png", "a.gif")
    assert not list(Path().iterdir())


def test_an_explainer_fires_a_cue_at_its_verdict_or_says_which_points_it_shows():
    roles = sd.load("arch").explain("roles")
    pages = list((film := roles._with({"cue": [{"at": "N", "say": SAY}]})._made(True)).pages())
    assert "makes it a border point" in pages[pages.index(cued(film)) - 1].caption
    with pytest.raises(sd.InputError, match=r"'C' stays in the background: this stops at 'J'"):
        roles.save("a.pdf", cue=[{"at": "C", "say": SAY}])


@pytest.mark.parametrize(
    ("topic", "focus"),
    [
        ("roles", "C,P"),
        ("reachability", "C,N"),
        ("k-distance", "C,P"),
        ("metrics", "N"),
        (None, "K,P"),
    ],
)
def test_the_points_in_focus_are_the_examples(topic, focus):
    run = sd.load("arch", focus=focus, dwell="none")
    pages = (run.explain(topic) if topic else run)._made(True).pages()
    words = " ".join(page.caption for page in pages).replace(",", " ").replace(".", " ").split()
    assert set(focus.split(",")) <= {word.strip("?:") for word in words}


def test_an_explainer_names_the_points_in_focus_that_it_cannot_use(cli, caplog):
    cli("explain", "roles", "--focus", "B,C", "-o", "a.png")
    assert "no use for 'C'" in caplog.text


def test_a_window_crops_the_plot_and_holds_the_examples(cli):
    run = sd.load("moons", window=[-1.2, 0, -0.2, 1.2], size=SMALL)
    film, inside = film_of(run), (run.points[:, 0] <= 0) & (run.points[:, 1] >= -0.2)
    seen = film.canvas(SMALL).picture(0).plots[0].viewport.seen(0)
    assert set(np.flatnonzero(inside)) <= set(seen) and len(seen) < 0.6 * len(inside)
    balls = [page.moments[0].ball for page in film.pages()]
    counted = [ball.point for ball in balls if ball and ball.count]
    assert counted and inside[counted].all()
    cli("render", "moons", "--window", "-1.2,0,-0.2,1.2", "--size", "640x360", "-o", "a.png")
    assert np.array_equal(Image.open("a.png"), drawn(film, film.still()))
    with pytest.raises(sd.InputError, match=r"No point lies in `window`.*from -1\.\d+ to 2"):
        run.save("b.png", window="5,6,5,6")


LESSON = """
source = "old.csv"
names = "name"
eps = 1.1
min_samples = 2
size = "640x360"
[[chapter]]
point = "b"
[[chapter.cue]]
at = "b"
note = "Ask."
[[chapter]]
new = "new.csv"
key = "name"
[[chapter]]
image = "red.png"
text = ["One.", "Two."]
"""


@pytest.fixture
def lesson():
    rows = "name,x,y\na,0,0\nb,1,0\nc,3,0\nd,4,0\n"
    Path("old.csv").write_text(rows)
    Path("new.csv").write_text(rows + "e,2,0\n")
    Image.new("RGB", (30, 20), (200, 10, 90)).save("red.png")
    Path("a.toml").write_text(LESSON)
    return Path("a.toml")


def test_a_lesson_has_chapters_of_why_diff_and_an_image(lesson):
    pages = (film := sd.load(lesson)._made(True)).pages()
    assert pages[0].caption.startswith("b has 2 points") and pages[0].note == "Ask."
    assert any("one merge" in page.caption or "1 merge" in page.caption for page in pages)
    assert [page.caption for page in pages[-2:]] == ["One.", "Two."]
    assert drawn(film, pages[-1])[170, 320].tolist() == [200, 10, 90]
    sd.load(lesson).save("a.gif", chapter=3, fps=2)
    assert Image.open("a.gif").convert("RGB").getpixel((320, 170)) == (200, 10, 90)
    with pytest.raises(sd.InputError, match="is an input"):
        sd.load(lesson).save("red.png")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("red.png", "blue.png", "chapter 3: There is no image blue.png"),
        ("red.png", "old.csv", "chapter 3: The image old.csv cannot be drawn"),
        ('point = "b"', 'kind = "why"', "chapter 1: point is missing"),
        ('new = "new.csv"', 'kind = "diff"', "chapter 2: Give the later data"),
        ("[[chapter.cue]]", "[[cue]]", r"Write it as \[\[chapter.cue\]\]"),
        ('at = "b"', 'at = "d"', "chapter 1: cue 1: 'd' stays in the background"),
    ],
)
def test_a_fault_in_such_a_chapter_is_named(lesson, old, new, message):
    lesson.write_text(LESSON.replace(old, new))
    with pytest.raises(sd.InputError, match=message):
        sd.load(lesson).save("a.pdf")
