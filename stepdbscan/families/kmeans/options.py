"""The options of k-means.

Setting `k` clears `start`, and the reverse, because `start` lists exactly k centres.
"""

from collections.abc import Iterable
from typing import Any

from stepdbscan.settings import values
from stepdbscan.settings.options import CLUSTERING, Spec


def _centre(item: Any) -> Any:
    placed = isinstance(item, Iterable) and not isinstance(item, str)
    return tuple(map(values.finite, item)) if placed else values.reference(item)


OPTIONS = {
    "k": Spec(CLUSTERING, "N", values.whole(1, 48), "kmeans: how many clusters", None, ("start",)),
    "start": Spec(
        CLUSTERING, "P,P", values.listed(_centre), "kmeans: the centres' first points", None, ("k",)
    ),
}
