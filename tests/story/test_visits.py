"""Clusters that are specks on a map are seen close up, in films, slides and stills."""

import numpy as np
import pytest
from kinds import KINDS
from support import SMALL, film_of

import stepdbscan as sd
from stepdbscan.render.items import Label
from stepdbscan.story.shots import Clock


@pytest.fixture(scope="module")
def run():
    frame, options = KINDS["stops"](1)
    return sd.trace(frame, **options)


def fills(viewport, rows):
    """Whether these points are all in the plot, and spread over a good part of it."""
    places, rect = viewport.places[rows], viewport.rect
    inside = ((places > rect[:2]) & (places < rect[2:])).all()
    return inside and np.ptp(places, axis=0).max() > rect.height / 4


def seen_close_up(film, frames, labels):
    """The clusters that fill the plot in any of these frames, once they are complete."""
    plot = film.canvas(SMALL).picture(0).plots[0]
    return {
        cluster
        for (moment,) in {frame.moments for frame in frames}
        for cluster in range(labels.max() + 1)
        if moment.camera and not moment.ball and fills(plot.viewport_of(moment), labels == cluster)
    }


@pytest.mark.parametrize("algorithm", ["classic", "graph"])
def test_the_film_and_the_slides_visit_the_largest_and_end_on_the_whole(run, algorithm):
    film = film_of(run, algorithm=algorithm)
    largest = set(np.argsort(-np.bincount(run.labels[run.labels >= 0]), kind="stable")[:3])
    shots = film.chapters[0].story.shots(Clock(10, moving=True))
    for frames in [shot.frames[-1] for shot in shots], film.pages():
        assert largest <= seen_close_up(film, frames, run.labels)
        assert frames[-1].moments[0].camera is None


@pytest.mark.parametrize("topic", ["roles", "reachability"])
def test_an_explainer_visits_a_cluster(run, topic):
    film = run.explain(topic)._made(True)
    assert seen_close_up(film, film.pages(), run.labels)


def test_the_still_has_close_ups_whose_titles_give_the_true_sizes(run):
    film = run._made(False)
    canvas, frame = film.canvas(SMALL), film.still()
    texts = [item.text for item in canvas.items(frame) if isinstance(item, Label)]
    _, *close = canvas.picture(0).plots
    sizes = np.bincount(run.labels[run.labels >= 0])
    for plot, cluster in zip(close, np.argsort(-sizes, kind="stable")[:4], strict=True):
        assert fills(plot.viewport, run.labels == cluster)
        assert f"cluster {cluster}: {sizes[cluster]} points" in texts
    assert frame.caption.endswith("one more is not enlarged.")


def test_clusters_that_can_be_seen_from_afar_get_no_close_ups():
    assert len(sd.load("gaussians")._made(False).still().moments) == 1
