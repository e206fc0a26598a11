"""A source with its options, and the history that they give."""

import copy
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from stepdbscan.data.classes import Classes
from stepdbscan.data.points import Points
from stepdbscan.data.source import Source
from stepdbscan.data.times import time_unit
from stepdbscan.engine.events import Event
from stepdbscan.engine.history import History
from stepdbscan.film.family import Family, wording_of
from stepdbscan.render.house_style import theme_of
from stepdbscan.settings.caching import unlocked_property
from stepdbscan.settings.errors import InputError, notice
from stepdbscan.settings.notices import GivenNotices
from stepdbscan.settings.options import CLUSTERING, DATA, READING, Options
from stepdbscan.space.index import Index, build_index
from stepdbscan.space.neighbours import Space
from stepdbscan.story.language import language_of
from stepdbscan.story.wording import Words

if TYPE_CHECKING:
    from stepdbscan.analysis.score import Score
    from stepdbscan.render.looks import Looks

PLAIN_METRICS = ("euclidean", "manhattan", "chebyshev", "minkowski")


def words_of(
    options: Options, replacements: Mapping[str, str], weighted: bool = False, unit: str = ""
) -> Words:
    """The captions in the chosen language, with a scene's `replacements` laid over them."""
    table, language = wording_of(options.algorithm), language_of(options.lang)
    return Words(table, language, replacements, theme_of(options.theme).cluster, weighted, unit)


class Setup:
    """Some data with its options: what every run, report and film is made from.

    The points are read at once. The algorithm and its history are made on first use. `varied`
    makes a setup with other options, and reuses as much of this one as the change allows.
    """

    def __init__(
        self,
        source: Source,
        options: Options,
        shared: tuple[Points, Index] | None = None,
        given: GivenNotices | None = None,
    ) -> None:
        """`shared` is another setup's points and index, to save building them again.

        `given` records the notices so far. Setups that share one never repeat a notice.
        """
        self.source, self.options, self.notices = source, options, given or GivenNotices()
        with self.notices.only_new():
            self.points = shared[0] if shared else source.points(options)
            index = shared[1] if shared else build_index(self.points, options)
        self.space = Space(self.points, index)
        self.looks: Looks | None = None
        """In a lesson, how the clusters of these rows looked in earlier chapters."""

    @property
    def words(self) -> Words:
        # Some metrics rescale a column, and their distances are then no longer times.
        is_plain = self.options.metric in PLAIN_METRICS and not self.options.axis_weights
        unit = self.space.unit or (time_unit(self.points) if is_plain else "")
        return words_of(self.options, self.source.wording, self.points.weights is not None, unit)

    @property
    def departs(self) -> bool:
        """Whether the options differ from the scene's, so that its `teaches` may not be true."""
        own = self.source.options
        return own is None or any(self.options.differs(own, group) for group in (DATA, CLUSTERING))

    @unlocked_property
    def algorithm(self) -> Family:
        with self.notices.only_new():
            algorithm: Family = self.options.algorithm(self.space, self.options)
        return algorithm

    @unlocked_property
    def history(self) -> History:
        return History(self.algorithm)

    def varied(self, changes: Mapping[str, Any], strict: bool = True) -> "Setup":
        """The points are shared unless the data changes, and the history if only the look does."""
        other = self._with(self.options.update(changes, strict))
        other.looks = self.looks
        return other

    def _with(self, options: Options) -> "Setup":
        def change(*names: str) -> bool:
            return any(options[name] != self.options[name] for name in names)

        if change(*READING):
            with self.notices.only_new():
                source = self.source.reread(options)
            return Setup(source, options, given=self.notices)
        if options.differs(self.options, DATA) or change("metric", "p", "axis_weights"):
            return Setup(self.source, options, given=self.notices)
        if options.differs(self.options, CLUSTERING):
            return Setup(self.source, options, (self.points, self.space.index), self.notices)
        return self._twin(options)

    def restyled(self, changes: Mapping[str, Any]) -> "Setup":
        """The same clustering with other picture options. Any other change is refused."""
        options = self.options.update(changes)
        if options.differs(self.options, DATA) or options.differs(self.options, CLUSTERING):
            raise InputError("Only picture options apply here. Change the others with rerun().")
        return self._twin(options)

    def _twin(self, options: Options) -> "Setup":
        twin = copy.copy(self)
        twin.options = options
        return twin

    def announce(self) -> None:
        """Give any caveat on the labels as a notice, unless it has been given."""
        if caveat := self.algorithm.caveat(self.words):
            with self.notices.only_new():
                notice(caveat)

    def stream_events(self) -> Iterator[Event]:
        """The events, none of which is kept. Bad settings are refused before the first is taken."""
        algorithm = self.algorithm

        def stream() -> Iterator[Event]:
            yield from algorithm.events()
            # It takes the whole result to find a caveat, so it follows the last event.
            self.announce()

        return stream()

    @property
    def classes(self) -> Classes:
        if self.points.classes is None:
            raise InputError("There are no known classes to score against. Give --truth.")
        return self.points.classes

    def score(self, classes: Classes) -> "Score":
        """The result against these classes, on the rows that it clustered."""
        from stepdbscan.analysis.score import Score

        return Score(classes, self.history.result)

    def summary(self) -> str:
        return self.algorithm.summary(self.history.result)
