"""The ending with the known classes, checked with scikit-learn and by counting."""

import math
import re
from collections import Counter

from sklearn.metrics import adjusted_rand_score

from claims.claims import checks, claims_nothing


def given(claim):
    """Each row's class, as the test gave it. "nan" is unknown, and "-1" is none."""
    return claim.truths[0].options.truth


def scored(claim, run=None):
    labels = claim.truths[claim.run if run is None else run].labels.tolist()
    return [pair for pair in zip(given(claim), labels, strict=True) if pair[0] != "nan"]


def indices(claim):
    runs = range(len(claim.truths))
    return [adjusted_rand_score(*zip(*scored(claim, run), strict=True)) for run in runs]


def best(claim):
    found = indices(claim)
    return [
        run for run, index in enumerate(found) if math.isclose(index, max(found), abs_tol=1e-12)
    ]


def shows_index(claim, index):
    text = claim.line.values["index"]
    close = abs(float(text) - index) <= 0.5001 * 10 ** -len(text.partition(".")[2])
    return close and (float(text) == 1) == (index == 1)


def spread(claim):
    """For each class, how many of its rows have each label, in the run that the line is about."""
    outer = claim
    while outer.parent:
        outer = outer.parent
    pairs = scored(claim, claim.run if outer.key == "in_run" else best(claim)[0])
    names = {name for name, _ in pairs}
    return {name: Counter(label for own, label in pairs if own == name) for name in names}


def fates(claim):
    """The classes of each fate, and the clusters that join some."""
    found = {"lost": set(), "split": set()}
    homes = {}
    classes = {name: labels for name, labels in spread(claim).items() if name != "-1"}
    for name, labels in classes.items():
        if labels[-1] > labels.total() / 2:
            found["lost"].add(name)
            continue
        clustered = Counter({label: n for label, n in labels.items() if label >= 0})
        ((home, most),) = clustered.most_common(1)
        if most < 0.8 * clustered.total():
            found["split"].add(name)
        if most > clustered.total() / 2:
            homes.setdefault(home, set()).add(name)
    shared = [names for names in homes.values() if len(names) > 1]
    found["joined"] = set().union(*shared)
    return found | {"found": set(classes).difference(*found.values()), "groups": shared}


def class_count(claim):
    return len(set(given(claim)) - {"nan", "-1"})


def is_who(claim, names):
    who = claim.line.values["who"]
    if named := re.findall(r"“(.*?)”|class (\d+)", who):
        return {a or b for a, b in named} == names
    return len(names) == {"all": class_count(claim), "one": 1}.get(who) or who == str(len(names))


@checks("score_found", "score_found_one", "score_lost", "score_lost_one", "score_split")
def _(claim):
    return is_who(claim, fates(claim)[claim.key.split("_")[1]])


@checks("score_split_one")
def _(claim):
    names = fates(claim)["split"]
    return is_who(claim, names) and claim.shows(
        "pieces", len(set(spread(claim)[min(names)]) - {-1})
    )


@checks("score_joined", "score_joined_apart")
def _(claim):
    found = fates(claim)
    groups = claim.number("clusters") if claim.has("clusters") else 1
    if claim.has("cluster") and len(claim.truths) == 1:
        labels = spread(claim)[min(found["joined"])]
        if claim.cluster() != max(set(labels) - {-1}, key=labels.get):
            return False
    return is_who(claim, found["joined"]) and len(found["groups"]) == groups


@checks("score_noisy", "score_noisy_one", "score_noisy_alone", "score_noisy_alone_one")
def _(claim):
    return claim.number() == sum(own[-1] for name, own in spread(claim).items() if name != "-1")


@checks("score_spurious", "score_spurious_one")
def _(claim):
    labels = spread(claim)
    sizes = sum(labels.values(), Counter())
    strays = labels["-1"].items()
    return claim.number() == sum(label >= 0 and n > sizes[label] / 2 for label, n in strays)


@checks("score_exact")
def _(claim):
    labels = spread(claim)
    own = [label for each in labels.values() for label in each]
    is_noise = any(each[-1] for name, each in labels.items() if name != "-1")
    return len(own) == len(set(own)) == len(labels) and not is_noise


@checks("score_fates", "score_fates_one")
def _(claim):
    """No fault goes untold."""
    found, what = fates(claim), claim.line.values["what"]
    told = all(bool(found[fate]) == (f" {fate}" in what) for fate in ("joined", "split", "lost"))
    return told and claim.number() == class_count(claim)


@checks("score_opening", "score_opening_one", "score_class_count", "score_class_count_one")
def _(claim):
    return claim.number() == class_count(claim)


@checks("score_unknown", "score_unknown_one")
def _(claim):
    return claim.number() == given(claim).count("nan")


@checks("score_explained", "score_run_index")
def _(claim):
    return any(shows_index(claim, index) for index in indices(claim))


@checks("score_run_best", "score_run_tied")
def _(claim):
    is_alone = len(best(claim)) == 1
    return shows_index(claim, max(indices(claim))) and is_alone == claim.key.endswith("best")


@checks("score_best", "score_tie", "score_all_tie")
def _(claim):
    names, winners = claim.picture.run_names, best(claim)
    said = claim.line.values.get("winner") or claim.line.values.get("runs")
    named = re.findall("“(.*?)”", said) if said else list(names)
    is_right = named == [names[run] for run in winners]
    return is_right and shows_index(claim, max(indices(claim)))


# The lines that are made of these parts check them, and the tests of the table check its sums.
claims_nothing(
    *("score_title", "score_classes", "score_clusters", "score_none", "score_noise", "score_index"),
    *("score_rest", "score_rest_columns", "score_table", "score_explained_runs"),
    *("score_count", "score_count_one", "score_all", "score_name", "score_number"),
    *("score_and", "score_list", "score_clauses"),
)
