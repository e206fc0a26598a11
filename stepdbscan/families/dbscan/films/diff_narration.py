"""What the pictures of `diff` say. Clusters go by their old numbers, and new ones by fresh ones."""

from collections.abc import Mapping

from stepdbscan.analysis.digits import distance_text
from stepdbscan.data.arrays import Ints
from stepdbscan.families.dbscan.films.diff_sights import Sight
from stepdbscan.families.dbscan.reports.diff import Diff
from stepdbscan.story.wording import Words


class DiffNarrator:
    """The captions and titles of one diff."""

    def __init__(self, diff: Diff, words: Words, numbers: Ints) -> None:
        self._diff, self.words, self._numbers = diff, words, numbers
        rules = {run.solution.border for run in (diff.before, diff.after) if run.solution}
        self.mover = "order" if len(rules) == 1 else "rule"
        """What gave contested points to other clusters: the order, or a new border rule."""

    def name(self, cluster: int) -> str:
        return self.words.cluster(int(self._numbers[cluster]))

    def of(self, sight: Sight, key: str, **values: object) -> str:
        """A line about a sight, whose first two clusters are `a` and `b`."""
        whole, parts = (sight.old, sight.new) if sight.kind == "split" else (sight.new, sight.old)
        pair = map(self.name, [*parts, *whole])
        names = dict(zip("ab", pair, strict=False), cluster=self.name((whole or parts)[0]))
        return self.words(f"diff_{key}", **names, **{"n": len(parts), **values})

    def length(self, distance: float, in_new_run: bool) -> str:
        """A distance, with enough digits to stay on its own side of that run's eps."""
        solution = (self._diff.after if in_new_run else self._diff.before).solution
        assert solution
        return self.words.length(distance_text(distance, solution.space, 2))

    def gap(self, sight: Sight) -> str | None:
        gap = sight.crossing and sight.crossing.gap
        return self.length(gap[2], sight.kind == "split") if gap else None

    def how(self, sight: Sight) -> str:
        """What was done to the rows that hold a sight's bridge."""
        assert sight.crossing
        edited, done = sight.crossing.edited, "added" if sight.kind == "merge" else "removed"
        if edited:
            done = "edited" if edited == len(sight.crossing.rows) else f"{done}_or_edited"
        return self.words(f"diff_how_{done}")

    def title(self, sight: Sight) -> str:
        """The few words over a close-up."""
        if gap := self.gap(sight):
            return self.of(sight, f"title_{sight.kind}_gap", distance=gap)
        return self.of(sight, f"title_{self.mover if sight.kind == 'order' else sight.kind}")

    def opening(self) -> str:
        clusters = self._diff.before.result.clusters
        return self.words("diff_before" if clusters else "diff_before_none", n=clusters)

    def _regroupings(self) -> dict[str, int]:
        diff = self._diff
        return {
            "merge": len(diff.merged),
            "split": len(diff.split),
            "appeared": len(diff.appeared),
            "vanished": len(diff.vanished),
        }

    def elsewhere(self, visited: list[Sight]) -> str | None:
        """The changes of whole clusters that the film does not visit, if there are any."""
        kinds: list[str] = [sight.kind for sight in visited]
        left = {kind: n - kinds.count(kind) for kind, n in self._regroupings().items()}
        key = "diff_elsewhere" if any(left.values()) else None
        return key and self.words(key, what=self._listed(left))

    def closing(self) -> str:
        diff, moves = self._diff, self._diff.moves
        if diff.is_same:
            return self.words("diff_renumbered" if diff.is_renumbered else "diff_same")
        points = {
            "noise": len(moves.left_noise) + len(moves.became_noise),
            "switched": len(moves.switched),
            self.mover: len(moves.order_only),
        }
        return self.words("diff_total", what=self._listed(self._regroupings() | points))

    def _listed(self, counts: Mapping[str, int]) -> str:
        text, *others = (self.words(f"diff_count_{kind}", n=n) for kind, n in counts.items() if n)
        for place, other in enumerate(others, 1):
            key = "diff_and" if place == len(others) else "diff_comma"
            text = self.words(key, a=text, b=other)
        return text
