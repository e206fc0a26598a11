"""The words that any picture may show. Each family adds its own, and a scene can replace any.

`{name}` stands for a value. A key that ends in `_one` is used when `n` is 1.
"""

import re
from collections.abc import Mapping

from stepdbscan.data.points import Points
from stepdbscan.settings.errors import InputError, unknown

WORDING = {
    "result": "The result is {n} clusters, and {noise}.",
    "result_one": "The result is one cluster, and {noise}.",
    "result_noise": "{n} points are noise",
    "result_noise_one": "one point is noise",
    "result_no_noise": "no point is noise",
    "compare_opening": "The same {n} points are clustered in {runs} ways.",
    "compare_running": "Each cluster spreads from core to core, as far as ε reaches.",
    "compare_same": "The runs end with the same clusters.",
    "compare_result": "The runs disagree on {n} points.",
    "compare_result_one": "The runs disagree on one point.",
    "compare_option": "{option} = {value}",
    "compare_tally": "{n} clusters · noise {noise}",
    "compare_tally_one": "1 cluster · noise {noise}",
    "sweep_opening": "A point's {k}-distance is how far it must reach to be a core.",
    "sweep_rising": "As ε rises, more points are cores, so noise shrinks and clusters appear.",
    "sweep_knee": "Just above the knee, only outliers are left: the suggested ε is {eps}.",
    "sweep_off_knee": "The suggested ε is {eps}: it finds the clusters better than the knee does.",
    "sweep_merging": "As ε rises further, noise is swallowed and clusters merge.",
    "sweep_x": "points, sorted",
    "sweep_y": "{k}-distance",
    "sweep_knee_label": "knee",
    "point": "#{row}",
    "eps": "ε = {eps}",
    "eps_suggested": "ε = {eps} (suggested)",
    "eps_bar": "ε",
    "min_samples": "MinPts = {min_samples}",
    "scaled": "{axis}, scaled",
    "component": "component {number}",
    "projection": "a projection of {n} dimensions",
    "embedding": "a projection of the distances",
    "queue": "Queue · {n} waiting",
    "clusters": "Clusters (with sizes) · {n}",
    "cluster_size": "{cluster} ({n})",
    "cluster_name": "cluster {cluster}",
    "legend_noise": "noise {n}",
    "legend_unvisited": "unvisited {n}",
    "legend_member": "assigned {n}",
    "assigned": "{point} joins cluster {cluster}.",
    "measured": (
        "{point} must reach {distance} to hold {min_samples} points: that is its core distance."
    ),
    "cut_level": "cut at {eps}",
    "shuffles_map": "In {shuffles} shuffles of the rows, {n} points changed cluster.",
    "shuffles_map_one": "In {shuffles} shuffles of the rows, one point changed cluster.",
    "in_run": "{run}: {what}",
    "sketch_empty": "Click to add a point, or brush a cloud.",
    "differs": "{run}: {what}.",
    "differs_because": "{run}: {what}, because {cause}.",
    "differs_not": "{run}: the clusters are the same.",
    "differs_both": "{a} and {b}",
    "differs_cut": "{n} clusters are cut across",
    "differs_cut_one": "a cluster is cut across",
    "differs_split": "{n} clusters break into {pieces}",
    "differs_split_one": "a cluster breaks into {pieces}",
    "differs_merged": "{n} clusters merge into {pieces}",
    "differs_lost": "{n} clusters are lost to noise",
    "differs_lost_one": "a cluster is lost to noise",
    "differs_found": "{n} clusters are found in the noise",
    "differs_found_one": "a cluster is found in the noise",
    "differs_noisier": "{n} more points are noise",
    "differs_noisier_one": "one more point is noise",
    "differs_cleaner": "{n} noise points join clusters",
    "differs_cleaner_one": "one noise point joins a cluster",
    "differs_moved": "{n} points change cluster",
    "differs_moved_one": "one point changes cluster",
}
STAND_INS = {
    "sweep_off_knee": "sweep_knee",
    "differs": "compare_result",
    "differs_because": "compare_result",
    "differs_not": "compare_same",
    "grow_again": "grow",
    "race_nearest": "race_taken",
    "race_late": "compare_running",
    "race_tie": "race_taken",
    "cluster_tag": "cluster_size",
}
"""A scene that words the second in its own language, and not the first, gets it for both."""
_FIELD = re.compile(r"\{(\w+)\}")


def code_key(algorithm: str, line: str) -> str:
    """The key of an algorithm's title, or of a line of its pseudocode."""
    return f"{algorithm.replace('-', '_')}_{line}"


def check_wording(replacements: Mapping[str, str], table: Mapping[str, str]) -> None:
    for key, text in replacements.items():
        if key not in table:
            raise unknown("wording key", key, table)
        allowed = _FIELD.findall(table[key] + table.get(key.removesuffix("_one"), ""))
        for name in set(_FIELD.findall(text)) - set(allowed):
            fields = ", ".join(f"{{{each}}}" for each in dict.fromkeys(allowed)) or "no values"
            raise InputError(f"The wording {key!r} has no {{{name}}}. It can use {fields}.")


class Words:
    def __init__(self, table: Mapping[str, str], replacements: Mapping[str, str]) -> None:
        lent = {
            key + end: replacements[other + end]
            for key, other in STAND_INS.items()
            for end in ("", "_one")
            if other + end in replacements and key not in replacements
        }
        replacements = {**lent, **replacements}
        # A replaced plural must not fall back to the English singular.
        singulars = {f"{key}_one": text for key, text in replacements.items()}
        self._table = {**table, **singulars, **replacements}

    def __call__(self, key: str, /, **values: object) -> str:
        if values.get("n") == 1 and f"{key}_one" in self._table:
            key += "_one"
        return _FIELD.sub(lambda field: _shown(values.get(field[1], field[0])), self._table[key])

    def point(self, points: Points, row: int) -> str:
        return points.names[row] if points.names else self("point", row=str(row))


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    return f"{value:,}" if isinstance(value, int) else str(value)
