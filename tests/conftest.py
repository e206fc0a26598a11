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


def pytest_generate_tests(metafunc):
    if "browser" in metafunc.fixturenames:
        both = metafunc.definition.get_closest_marker("both_browsers")
        names = ["chromium", "firefox"] if both else ["chromium"]
        metafunc.parametrize("browser", names, indirect=True, scope="module")


@pytest.fixture(scope="module")
def browser(program, request):
    """The system's Chromium and, for a test that is marked `both_browsers`, its Firefox too."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        if request.param == "firefox":
            # This channel drives a stock Firefox, through WebDriver BiDi. With no names to look
            # up, it cannot call home.
            yield playwright.firefox.launch(
                channel="moz-firefox",
                executable_path=program("firefox-esr", "firefox"),
                firefox_user_prefs={"network.dns.disabled": True, "network.proxy.type": 0},
            )
        else:
            # Playwright itself turns off Chromium's updates and background networking.
            path = program("chromium", "chromium-browser", "google-chrome")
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
