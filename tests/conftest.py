import gc
import os
import shutil

import pytest
from hypothesis import HealthCheck, settings
from support import film_of

import stepdbscan as sd
from stepdbscan.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("EXAMPLES", 100)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--update-frames", action="store_true", help="redraw tests/reference/frames")


def pytest_configure():
    # The workers inherit these. Each has a core to itself, so more threads would only contend.
    for name in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS":
        os.environ.setdefault(name, "1")


def pytest_collection_finish():
    # Searching the imported libraries for garbage, again and again, takes a tenth of the time.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(capsys):
    """Runs a command in this process, checks its status, and returns what it printed."""

    def run(*arguments, status=0):
        found = main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed

    return run


@pytest.fixture(scope="session")
def lacking():
    """Skips a test on a user's machine, and fails it in CI."""

    def report(what):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")

    return report


@pytest.fixture(scope="session")
def program(lacking):
    def find(*names):
        return next(filter(None, map(shutil.which, names)), None) or lacking(names[0])

    return find


@pytest.fixture(scope="module")
def browser(program):
    from playwright.sync_api import sync_playwright

    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        yield context.new_page()


@pytest.fixture
def kit(lacking):
    """One that draws Chinese."""
    try:
        return film_of(sd.load("arch", lang="zh")).canvas((1920, 1080)).kit
    except sd.InputError:
        return lacking("a Chinese font")
