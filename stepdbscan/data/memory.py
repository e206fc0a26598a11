"""Arrays, lists and data frames as tables. pandas and polars are recognised, never imported."""

import numbers
from decimal import Decimal
from typing import Any

import numpy as np

from stepdbscan.data.table import ArrayTable
from stepdbscan.settings.errors import InputError


def is_frame(data: Any) -> bool:
    return hasattr(data, "columns") and hasattr(data, "dtypes")


def frame_table(frame: Any) -> ArrayTable:
    series = frame.get_columns() if hasattr(frame, "get_columns") else [s for _, s in frame.items()]
    header = ["" if str(name).startswith("Unnamed: ") else str(name) for name in frame.columns]
    table = ArrayTable(header, [_column(each) for each in series])
    table.index = getattr(frame, "index", None)
    return table


def _column(series: Any) -> np.ndarray:
    values = np.asarray(series.to_numpy())
    return values.astype(str) if str(series.dtype) == "category" else _numbers_if_possible(values)


def _numbers_if_possible(values: np.ndarray) -> np.ndarray:
    if values.dtype != object:
        return values
    cells = [np.nan if cell is None or type(cell).__name__ == "NAType" else cell for cell in values]
    numeric = all(isinstance(cell, numbers.Real | Decimal | np.bool_) for cell in cells)
    return np.array(cells, dtype=np.float64) if numeric else values


def array_table(data: Any) -> ArrayTable:
    try:
        array = np.asarray(data)
    except ValueError:
        raise InputError("The rows differ in length. Give each point every coordinate.") from None
    if array.dtype.names and array.ndim == 1:
        return ArrayTable(list(array.dtype.names), [array[name] for name in array.dtype.names])
    if array.ndim not in (1, 2) or not array.size:
        raise InputError(
            f"The data has shape {array.shape}. Give a dense array with one row for each point."
        )
    array = array.reshape(len(array), -1)
    columns = [_numbers_if_possible(column) for column in array.T]
    return ArrayTable([""] * len(columns), columns, array if array.dtype.kind in "iufb" else None)
