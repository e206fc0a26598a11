"""The built-in scenes. Listing them loads nothing heavy."""

import tomllib
from pathlib import Path

from stepdbscan.settings.errors import unknown

PACKAGE = Path(__file__).parent.parent
TOPIC_SCENES = {
    "roles": "arch",
    "reachability": "arch",
    "min-samples": "thin-trail",
    "scaling": "age-and-income",
}


def _folder() -> Path:
    # A wheel carries the folder inside the package; a checkout has it at the top.
    return next(path for path in (PACKAGE / "scenes", PACKAGE.parent / "scenes") if path.is_dir())


def is_built_in(path: Path) -> bool:
    return path.is_relative_to(PACKAGE) or path.parent == _folder()


def scene_paths() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_folder().glob("*.toml"))}


def scene_path(name: str) -> Path:
    paths = scene_paths()
    if name not in paths:
        raise unknown("scene", name, paths)
    return paths[name]


def scene_for(topic: str) -> Path:
    """What an explainer is staged on, unless it is given data."""
    return scene_path(TOPIC_SCENES.get(topic, "moons"))


def lessons() -> dict[str, str]:
    paths = scene_paths().items()
    return {name: tomllib.loads(path.read_text("utf-8"))["teaches"] for name, path in paths}
