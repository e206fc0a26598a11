"""Scene files: data, options and wording in one TOML file."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from numpy.random import RandomState

from stepdbscan.data.arrays import Floats
from stepdbscan.data.documents import beside, keys_of, read_toml, tables, wording_lines
from stepdbscan.data.memory import array_table
from stepdbscan.data.shapes import draw_shapes
from stepdbscan.data.table import Table
from stepdbscan.settings import values
from stepdbscan.settings.advice import Advice
from stepdbscan.settings.errors import InputError, located, unknown
from stepdbscan.settings.options import Options, parsed

FORMAT = 1
DATA_KEYS = ("points", "shapes", "file")
OWN_KEYS = (*DATA_KEYS, "format", "teaches", "data_seed", "shuffle", "axes", "vs", "wording")


@dataclass(frozen=True)
class Scene:
    """The contents of a scene file: its data or the path to it, its options and its wording."""

    data: Table | Path
    options: Options
    wording: Mapping[str, str] = field(default_factory=dict)
    vs: tuple[Mapping[str, Any], ...] = ()
    teaches: str | None = None


def read_scene(path: Path, defaults: Options) -> Scene:
    document = read_toml(path)
    with located(path.name, keys=True):
        if "chapter" in document:
            raise InputError("This is a lesson, which only render takes. Give a scene or data.")
        return scene_of(document, path.parent, defaults)


def scene_of(document: dict[str, Any], folder: Path, defaults: Options) -> Scene:
    keys = beside(keys_of(document, "scene", FORMAT), folder)
    for key in sorted(keys.keys() - {*OWN_KEYS, *defaults.specs, "min_pts"}):
        if key == "source":
            raise InputError(
                "source belongs to a lesson, which needs a [[chapter]] table. "
                'In a scene, give the data as file = "data.csv", points or shapes.'
            )
        raise unknown("key", key, [*defaults.specs, *OWN_KEYS])
    if sum(key in keys for key in DATA_KEYS) != 1:
        raise InputError("Give the data in exactly one way: points, shapes or file.")
    vs = parsed("vs", tables, keys["vs"]) if "vs" in keys else []
    for table in keys, *vs:
        refuse_code(table)
    options = defaults.update({key: keys[key] for key in keys if key not in OWN_KEYS}, strict=False)
    wording = parsed("wording", wording_lines, keys.get("wording", {}))
    return Scene(
        _data(keys, folder), options, wording, tuple(vs), str(keys.get("teaches", "")) or None
    )


def refuse_code(table: Mapping[str, Any]) -> None:
    """Refuse a file as the algorithm, and a `call`. Scenes get shared, so must run no code."""
    if "call" in table or not re.fullmatch(r"[\w -]*", str(table.get("algorithm", ""))):
        message = (
            "A scene never runs code. Name a built-in algorithm, and give yours outside the file: "
            "as --algorithm in a command, or algorithm= in Python."
        )
        raise InputError(Advice.worded(message, message, message))


def _data(keys: dict[str, Any], folder: Path) -> Table | Path:
    for key in keys.keys() & {"shuffle", "data_seed"} if "shapes" not in keys else ():
        raise InputError(f"{key} applies to shapes only. Remove it; order and seed steer the run.")
    if "file" in keys:
        if "axes" in keys:
            raise InputError("A file's header names its axes. Remove axes.")
        return folder / str(parsed("file", values.path, keys["file"]))
    table = array_table(keys["points"] if "points" in keys else _shapes(keys))
    if "axes" in keys:
        axes = list(parsed("axes", values.listed(values.text), keys["axes"]))
        if len(axes) != len(table.header):
            raise InputError(f"axes has {len(axes)} names. Give {len(table.header)}.")
        table.header = axes
    return table


def _shapes(keys: dict[str, Any]) -> Floats:
    rng = RandomState(parsed("data_seed", values.whole(0), keys.get("data_seed", 0)))
    coords = draw_shapes(parsed("shapes", tables, keys["shapes"]), rng)
    return (
        rng.permutation(coords)
        if parsed("shuffle", values.switch, keys.get("shuffle", False))
        else coords
    )
