"""The family that plays a recording. It does not care where the recording came from."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from stepdbscan.families.dbscan.own.family import UsersDbscan
from stepdbscan.families.dbscan.own.sources import Source
from stepdbscan.families.dbscan.watched import events as ev
from stepdbscan.programs.recording import Recording
from stepdbscan.story.wording import Words


class Evidence(NamedTuple):
    """All that is known of one run of a program."""

    recording: Recording
    sources: dict[str, Source]
    """By the names that the recording uses. The program's main file comes first."""

    @classmethod
    def of(cls, recording: Recording, sources: Sequence[Source]) -> "Evidence":
        known = {source.name: source for source in sources}
        others = dict.fromkeys(c.file for c in recording.changes if c.file not in known)
        return cls(recording, known | {name: Source(name) for name in others})


class Recorded(UsersDbscan, ABC):
    """The base of a program that is being watched, and of the replay of one that failed."""

    narrator = "stepdbscan.families.dbscan.watched.narration:WatchedNarrator"
    illustrator = "stepdbscan.families.dbscan.watched.picture:WatchedIllustrator"

    @abstractmethod
    def observe(self) -> Evidence:
        """The run on the rows of `order`. It is asked for only once."""

    @cached_property
    def evidence(self) -> Evidence:
        return self.observe()

    def events(self) -> Iterator[ev.LabelEvent]:
        return ev.events_of(self.evidence.recording, self.order.tolist())

    def start(self) -> ev.WatchedState:
        return ev.WatchedState.initial(self.points)

    def lit_lines(self) -> set[str]:
        """Every line that its film may light."""
        changes = self.evidence.recording.changes
        return {ev.line_key(*place) for place in {(c.file, c.line) for c in changes}}

    @cached_property
    def _cluster_names(self) -> dict[int, str]:
        names = self.evidence.recording.names
        return dict(zip(ev.cluster_labels(names), names, strict=True))

    def cluster_name(self, label: int) -> str:
        """What the program calls a cluster."""
        return self._cluster_names.get(label, str(label))

    def in_its_terms(self, words: Words) -> Words:
        """The wording, with the program's names for the clusters in place of a theme's."""
        return words.naming(self.cluster_name)
