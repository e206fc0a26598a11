"""A saved player in a real browser, which may raise no error and ask for no network."""

from pathlib import Path

import pytest

import stepdbscan as sd


@pytest.fixture(scope="session")
def first_steps(tmp_path_factory):
    """The page of first-steps. Recording its motion is slow, so it is saved only once."""
    path = tmp_path_factory.mktemp("page") / "a.html"
    sd.load("first-steps").save(path)
    return path


@pytest.fixture
def visit(page):
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "request", lambda r: r.url.startswith(("file:", "data:", "blob:")) or faults.append(r.url)
    )

    def open_saved(thing, link="", **options):
        """`thing` is a saved page, or something to save as one."""
        if not isinstance(thing, Path):
            thing.save("a.html", **options)
            thing = Path("a.html").resolve()
        page.goto(thing.as_uri() + link)
        player = page.locator(".sdb-player[data-step]")
        player.wait_for()
        return player

    yield open_saved
    assert not faults
