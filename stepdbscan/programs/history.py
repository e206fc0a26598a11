"""From the writes that were seen in a place to a recording: what each value there means."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from stepdbscan.programs.reading import NO_LABEL, NOISE_NAME, Labels
from stepdbscan.programs.recording import NOISE, UNLABELLED, LabelChange, Recording
from stepdbscan.programs.tracks import GROUPS, LISTED, LabelTrack, MemberTrack


class Answer:
    """The labels that a program returned. A place holds its labels only if it ends like them."""

    def __init__(self, labels: Labels, noise: str | None) -> None:
        self.labels = [NO_LABEL if label == (noise or "-1") else label for label in labels]
        """Noise is NO_LABEL here, whatever the program calls it."""
        self.noise = {row for row, label in enumerate(self.labels) if label == NO_LABEL}

    def fits(self, labels: Labels) -> bool:
        """The clusters may have other names, and noise may have several.

        If all is noise it must have one name, or else any list of numbers would fit.
        """
        pairs = set(zip(labels, self.labels, strict=True))
        clusters = [theirs for _, theirs in pairs if theirs != NO_LABEL]
        if not clusters:
            return len(pairs) == 1
        return len(pairs) == len(set(labels)) and len(clusters) == len(set(clusters))

    def is_cluster(self, rows: set[int]) -> bool:
        label = self.labels[min(rows)]
        return label != NO_LABEL and rows == {r for r, it in enumerate(self.labels) if it == label}

    def is_noise_list(self, rows: set[int]) -> bool:
        """Many programs leave a border point on their list of noise after a cluster takes it."""
        return self.noise <= rows and len(rows) < len(self.labels)

    def alone(self) -> Recording:
        """For a program whose history was not found."""
        names = list(dict.fromkeys(label for label in self.labels if label != NO_LABEL))
        result = [NOISE if label == NO_LABEL else names.index(label) for label in self.labels]
        return Recording([], names, result, None)


class Meanings(NamedTuple):
    """The values in a place that are no clusters. A rehearsal shows them beyond doubt."""

    blank: str
    """What every point starts with."""
    noise: frozenset[str] = frozenset()
    marks: frozenset[str] = frozenset()
    """What points hold on their way to a cluster, such as "core" or "queued"."""

    @classmethod
    def of(cls, track: LabelTrack, answer: Answer | None) -> "Meanings":
        if track.place.style == GROUPS:
            # Where noise is a group, its number depends on the input, and -1 is the only sure one.
            return cls(NO_LABEL, frozenset(["-1"]))
        alike = list(_all_alike(track))
        if not answer:
            # The first label that all points are given. A later one may be a cluster.
            return cls(alike[:2][-1][0], frozenset(["-1"]))
        blank = [NO_LABEL, *(label for label, done in alike if done < len(track.writes))][-1]
        ends: dict[str, set[str]] = defaultdict(set)
        for _, row, label in track.writes:
            ends[label].add(answer.labels[row])
        noise = {track.labels[row] for row in answer.noise}
        noise |= {"-1"} if NO_LABEL in ends["-1"] else set()
        marks = {label for label in ends if len(ends[label]) > 1 or label.startswith("-")}
        return cls(blank, frozenset(noise), frozenset(marks))


def _all_alike(track: LabelTrack) -> Iterable[tuple[str, int]]:
    """Each time that all points had one label: that label, and how many writes were done."""
    labels, counts = [NO_LABEL] * track.rows.count, Counter({NO_LABEL: track.rows.count})
    yield NO_LABEL, 0
    for done, (_, row, label) in enumerate(track.writes, 1):
        counts[labels[row]] -= 1
        counts[label] += 1
        labels[row] = label
        if counts[label] == len(labels):
            yield label, done


class History:
    """What happened in one place after the program had set it up."""

    def __init__(self, track: LabelTrack, meanings: Meanings, answer: Answer | None) -> None:
        self.track, self.meanings, self._answer = track, meanings, answer
        start = next((done for label, done in _all_alike(track) if label == meanings.blank), 0)
        self.writes = sorted(track.writes[start:], key=lambda write: write.moment.time)
        pairs = zip(track.labels, answer.labels, strict=True) if answer else ()
        self._returned_as: dict[str, str] = dict(pairs)

    @property
    def is_sound(self) -> bool:
        """Each write has its line, and they lead to what the program returned."""
        fits = not self._answer or self._answer.fits(self.track.labels)
        return fits and all(write.moment.line for write in self.writes)

    @property
    def steps(self) -> int:
        return len(list(groupby(write.moment.time for write in self.writes)))

    def rank(self) -> tuple[float, int, int]:
        """The lowest is the original: a copy, however gradual, gets each label later."""
        times = {row: when.time for when, row, label in self.writes if self._kind(label) is None}
        mean = sum(times.values()) / len(times) if times else float("inf")
        return mean, -len(self.writes), len(self.track.place.code)

    def _kind(self, label: str) -> int | None:
        """NOISE or UNLABELLED, or None for a cluster."""
        if label in (self.meanings.blank, NO_LABEL):
            return UNLABELLED
        if label in self._returned_as:
            return NOISE if self._returned_as[label] == NO_LABEL else None
        if label in self.meanings.noise or (label != "-1" and NOISE_NAME.match(label)):
            return NOISE
        return UNLABELLED if label in self.meanings.marks or label.startswith("-") else None

    def recording(self, noise_lists: Sequence[MemberTrack]) -> Recording:
        numbers: dict[str, int] = {}
        now, changes = [UNLABELLED] * self.track.rows.count, []
        listed = [write for track in noise_lists for write in track.writes if write.moment.line]
        for moment, row, label in sorted([*self.writes, *listed], key=lambda w: w.moment.time):
            if label == LISTED:
                cluster = NOISE if now[row] == UNLABELLED else now[row]
            elif label == self.meanings.blank and label in self.meanings.noise:
                cluster = now[row] if now[row] < 0 else NOISE
            else:
                cluster = self._kind(label) or numbers.setdefault(label, len(numbers))
            if cluster != now[row]:
                now[row] = cluster
                changes.append(LabelChange(row, cluster, moment.file, moment.line))
        result = self._result(numbers)
        return Recording(changes, list(numbers), result, str(self.track.place) if changes else None)

    def _result(self, numbers: dict[str, int]) -> list[int] | None:
        """Points that were never labelled may be returned as a cluster, which is numbered here."""
        if not self._answer:
            return None
        return [
            NOISE if theirs == NO_LABEL else numbers.setdefault(ours, len(numbers))
            for ours, theirs in zip(self.track.labels, self._answer.labels, strict=True)
        ]
