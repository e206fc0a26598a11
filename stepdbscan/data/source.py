"""A source as users name it: a built-in scene, a scene file, a data file, or data in memory."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from scipy.sparse import issparse

from stepdbscan.data.extract import extract_points
from stepdbscan.data.files import STANDARD_INPUT, read_table
from stepdbscan.data.memory import array_table, frame_table, is_frame
from stepdbscan.data.points import Points
from stepdbscan.data.scene import Scene, read_scene
from stepdbscan.data.sparse import SparseTable
from stepdbscan.data.table import Table
from stepdbscan.settings.catalogue import scene_paths
from stepdbscan.settings.errors import InputError, unknown
from stepdbscan.settings.options import Options


@dataclass(frozen=True)
class Source:
    """The data and all that a scene says about it. Every `Setup` is made from one, and options."""

    table: Table
    name: str = "dbscan"
    title: str | None = None
    paths: tuple[Path, ...] = ()
    """The files that were read, which no output may replace."""
    from_file: bool = False
    has_units: bool = True
    """Users' data gets ticks; made-up shapes do not."""
    wording: Mapping[str, str] = field(default_factory=dict)
    vs: tuple[Mapping[str, Any], ...] = ()
    teaches: str | None = None
    options: Options | None = None
    """As the scene gave them."""
    room: float | None = None
    """In a lesson, the largest eps of any chapter: one margin keeps the points in place."""
    key: str | None = None
    """The column by which its rows are matched with another table's. It is never clustered on."""

    def reread(self, options: Options) -> "Source":
        if not self.from_file:
            raise InputError("sheet, encoding and decimal apply to a data file. Leave them out.")
        return replace(self, table=read_table(self.paths[-1], options))

    def points(self, options: Options) -> Points:
        return extract_points(self.table, options, from_file=self.from_file, key=self.key)


def in_memory(data: Any) -> Source:
    if isinstance(data, str | Path):
        raise InputError("This takes the points themselves. For a scene or a file, use load().")
    if issparse(data):
        return Source(SparseTable(data))
    return Source(frame_table(data) if is_frame(data) else array_table(data))


def open_source(
    source: str | Path, defaults: Options, changes: Mapping[str, Any]
) -> tuple[Source, Options]:
    """The source, and its options with `changes` laid over them."""
    path = locate(source)
    scene = read_scene(path, defaults) if path.suffix.lower() == ".toml" else Scene(path, defaults)
    options = scene.options.update(changes)
    return source_of(scene, path, options), options


def source_of(scene: Scene, path: Path, options: Options) -> Source:
    """`path` is the file that the scene came from."""
    name = "stdin" if path == STANDARD_INPUT else Path(path.name.removesuffix(".gz")).stem
    told = partial(
        Source,
        name=name,
        title=name,
        wording=scene.wording,
        vs=scene.vs,
        teaches=scene.teaches,
        options=scene.options,
    )
    if isinstance(scene.data, Path):
        return told(read_table(scene.data, options), paths=(path, scene.data), from_file=True)
    return told(scene.data, paths=(path,), has_units=any(scene.data.header))


def locate(source: str | Path, folder: Path = Path()) -> Path:
    path, scenes = folder / Path(source).expanduser(), scene_paths()
    # Unlike Path's, these tests do not raise on a name that is too long.
    if path == STANDARD_INPUT or (os.path.exists(path) and not path.is_dir()):  # noqa: PTH110
        return path
    if str(source) in scenes:
        return scenes[str(source)]
    if os.path.isdir(path):  # noqa: PTH112
        raise InputError(f"{source} is a folder. Give a scene or a data file.")
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"There is no file {source}. Check the path.")
    raise unknown("scene or file", str(source), scenes)
