"""The words that a picture shows: a language's, less any that a scene replaces.

`{name}` stands for a value. A line may have variants: its key with `_weighted` is used when the
points have weights, and otherwise its key with `_one` when `n` is 1.
"""

import copy
import re
from collections.abc import Callable, Collection, Mapping
from numbers import Integral

from stepdbscan.data.documents import misplaced
from stepdbscan.data.points import Points
from stepdbscan.settings.errors import InputError, unknown
from stepdbscan.settings.options import canonical
from stepdbscan.story.language import Language, language_of
from stepdbscan.story.lengths import length_text

STAND_INS = {
    "sweep_off_knee": "eps_suggested",
    "differs": "compare_result",
    "differs_because": "compare_result",
    "differs_not": "compare_same",
    "grow_again": "grow",
    "race_nearest": "race_taken",
    "race_late": "compare_running",
    "race_tie": "race_taken",
    "cluster_tag": "cluster_size",
    "cluster_tag_cores": "cluster_tag",
    "close_cores": "cluster_tag_cores",
    "also_closed_cores": "also_closed",
    "also_queued_cores": "also_queued",
    "all_noise_final": "all_noise",
    "scan_first": "scan",
    "result_too_few": "result_none",
    "result_all_noise": "result",
    "map_unclaimed": "map",
    "compare_opening_table": "compare_opening",
    "differs_left": "differs_moved",
    "differs_absorbed": "differs_moved",
    "linking_none": "linking",
    "differs_list": "differs_both",
    "cause_weights": "cause_data",
    "shuffles_once": "shuffles_map",
    "check_rounding": "check_legal",
    "hdbscan_shed_pieces": "hdbscan_shed",
    "hdbscan_core": "hdbscan_measuring",
    "hdbscan_weight": "hdbscan_spanning",
    "hdbscan_falling": "hdbscan_cutting",
    "hdbscan_branches": "hdbscan_forked",
    "hdbscan_level": "cut_level",
    "hdbscan_none": "hdbscan_outside",
    "joining_cut_tied": "joining_cut",
    "means_point_tied": "means_point",
    "means_move_rest": "means_move",
    "means_weightless": "means_move",
    "means_empty_next": "means_empty",
    "means_limit": "means_repeat",
    "optics_opening_bounded": "optics_opening",
    "optics_visit_new": "optics_visit",
    "optics_ordering_none": "optics_ordering",
    "optics_none": "optics_outside",
    "optics_core": "measured",
    **{f"optics_{it}": "optics_ordering" for it in ("reach", "step", "thinner", "onward")},
    "optics_this_leap": "optics_leap",
    "optics_sides": "optics_steep",
    "optics_innermost": "optics_labelling",
    "optics_cluster": "cluster_size",
    "own_visit": "visit",
    "own_queued": "also_queued",
    "own_grow": "grow",
    "own_scan": "scan",
    "roles_ask_border": "ask",
    "roles_ask_noise": "ask",
    "reach_ask_back": "ask",
    "sweep_no_knee": "eps_suggested",
    "sweep_opening_other": "sweep_y",
    "sweep_joining": "sweep_opening",
    "sweep_steady": "sweep_opening",
    "sweep_changing": "sweep_opening",
    "sweep_swallowing": "sweep_opening",
    "sweep_mixed": "sweep_merging",
    **{f"run_order_{it}": "compare_option" for it in ("rows", "reverse", "random", "given")},
    **{f"run_scale_{it}": "compare_option" for it in ("none", "standard", "minmax")},
    **{f"run_border_{it}": "compare_option" for it in ("first", "nearest", "none")},
}
"""Each newer key with an older one. A file that words only the older gets that line for both, so
a film in a user's language stays in it. The older line must be true wherever the newer is shown,
so some keys borrow a definition or a label, and not the nearest sentence, which would deny them.
A key is listed after any stand-in that it has itself."""
LENGTHS = ("eps", "radius", "distance", "gap", "span", "height")
"""The fields that hold a length, which is shown with its unit if the data has one."""
TO_BE_TYPED = ("tie_decides", "tie_decides_cores")
"""These lines give a value for an option, so their numbers stay bare."""
_FIELD = re.compile(r"\{(\w+)\}")


def code_key(algorithm: str, line: str) -> str:
    """The key of an algorithm's title, or of a line of its pseudocode."""
    return f"{algorithm.replace('-', '_')}_{line}"


def check_wording(
    replacements: Mapping[str, str], table: Mapping[str, str], options: Collection[str] = ()
) -> None:
    """Refuse a user's wording if it has a key or a field that `table` lacks."""
    for key, text in replacements.items():
        if key not in table and canonical(key) in options:
            raise misplaced(key)
        if key not in table:
            raise unknown("wording key", key, table)
        allowed = _FIELD.findall(table[key] + table.get(key.removesuffix("_one"), ""))
        for name in set(_FIELD.findall(text)) - set(allowed):
            fields = ", ".join(f"{{{each}}}" for each in dict.fromkeys(allowed)) or "no values"
            raise InputError(f"The wording {key!r} has no {{{name}}}. It can use {fields}.")


class Words:
    """Gives a line of wording by its key, with its fields filled in. All shown text uses it."""

    def __init__(
        self,
        table: Mapping[str, str],
        language: Language,
        replacements: Mapping[str, str],
        cluster: Callable[[int], str] = str,
        weighted: bool = False,
        unit: str = "",
    ) -> None:
        """`table` is English. `cluster` gives the name of a label. `unit` is that of distances."""
        self.unit = unit
        self.language, self.cluster, self._table = language, cluster, dict(table)
        weighable = {key.removesuffix("_weighted") for key in table if key.endswith("_weighted")}
        self._weighted = weighable if weighted else set()
        translated = {key: language.text(text) for key, text in replacements.items()}
        own = {} if language is language_of("en") else language.wording
        for layer in own, translated:
            self._table |= _completed(layer)

    def naming(self, cluster: Callable[[int], str]) -> "Words":
        """The same lines, with other names for the clusters."""
        twin = copy.copy(self)
        twin.cluster = cluster
        return twin

    def variant(self, key: str, n: object) -> str:
        """The key of the line that suits the data and the number `n`."""
        if key in self._weighted:
            return f"{key}_weighted"
        return f"{key}_one" if n == 1 and f"{key}_one" in self._table else key

    def __call__(self, key: str, /, **values: object) -> str:
        if key not in self._table:
            raise unknown("wording key", key, self._table)
        key = self.variant(key, values.get("n"))
        for name in "cluster", "owner":
            if isinstance(label := values.get(name), Integral):
                values[name] = self.cluster(int(label))
        if self.unit and key not in TO_BE_TYPED:
            values |= {name: self.length(values[name]) for name in LENGTHS if name in values}
        return _FIELD.sub(lambda field: _shown(values.get(field[1], field[0])), self._table[key])

    def length(self, value: object) -> str:
        """A distance, or its printed number, in the unit that suits its size."""
        return length_text(f"{value:.6g}" if isinstance(value, int) else _shown(value), self.unit)

    def axis(self, key: str, **values: object) -> str:
        """The name of an axis of distances, with their unit if they have one."""
        name = self(key, **values)
        return self("axis_in_unit", axis=name, unit=self.unit) if self.unit else name

    def point(self, points: Points, row: int) -> str:
        return points.names[row] if points.names else self("point", row=str(row))

    def starting(self, prefix: str) -> dict[str, str]:
        """The lines whose keys begin so, under the rest of their keys."""
        lines = self._table.items()
        return {
            key.removeprefix(prefix): text
            for key, text in lines
            if key.startswith(prefix) and not key.endswith("_weighted")
        }


def _completed(replacements: Mapping[str, str]) -> dict[str, str]:
    """A user's lines, with those that they lend to newer keys and to variants."""
    replacements = dict(replacements)
    for key, older in STAND_INS.items():
        ends = ("", "_one") if key not in replacements else ()
        lent = {key + end: replacements[older + end] for end in ends if older + end in replacements}
        replacements = lent | replacements
    # A line that is replaced must not fall back to its English variants.
    variants = {
        key + end: text for key, text in replacements.items() for end in ("_one", "_weighted")
    }
    return variants | replacements


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    return f"{value:,}" if isinstance(value, int) else str(value)
