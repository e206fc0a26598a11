"""What an algorithm must provide to be seen. The shared layers know this and no family."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from stepdbscan.analysis.report import counted
from stepdbscan.engine.algorithm import Algorithm
from stepdbscan.engine.state import Result
from stepdbscan.settings.errors import InputError, notice
from stepdbscan.story.language import language_of
from stepdbscan.story.wording import Words, code_key

if TYPE_CHECKING:
    from stepdbscan.data.labels import Labelling
    from stepdbscan.film.report import DrawnReport


class Family(Algorithm):
    narrator: ClassVar[type | str]
    """A `Narrator`. As `module:Class`, it is imported only when something is drawn."""
    illustrator: ClassVar[type | str] = "stepdbscan.render.illustrator:Illustrator"
    wording: ClassVar[Mapping[str, str]] = {}
    """English lines that the language files lack."""
    controls: ClassVar[tuple[str, ...]] = ()
    """The options that the stepper offers to change."""
    judges_labels: ClassVar[bool] = False
    """Whether it has a `check`."""
    _announced = False

    @classmethod
    def all_wording(cls) -> dict[str, str]:
        lines = {"title": cls.title, **cls.pseudocode}
        code = {code_key(cls.name, line): text for line, text in lines.items()}
        return {**code, **language_of("en").wording, **cls.wording}

    def parameters(self, words: Words) -> dict[str, str]:
        """What the heading shows, under the name of each option."""
        return {}

    def setting(self, name: str) -> object:
        """The value that an option has in effect."""
        return self.settings[name]

    def summary(self, result: Result) -> str:
        size = counted(len(self.points.present), "point")
        noise = f", {result.noise:,} noise" if result.noise else ""
        return f"{self.title} on {size}: {counted(result.clusters, 'cluster')}{noise}."

    def advice(self, result: Result) -> Iterator[str]:
        """What to change, if the result is of no use."""
        return iter(())

    def caveat(self, words: Words) -> str | None:
        """What anyone who uses these labels should know, such as that other programs may differ."""
        return None

    def announce(self, words: Words) -> None:
        """Give the caveat as a notice, the first time that the labels are used."""
        if not self._announced and (caveat := self.caveat(words)):
            notice(caveat)
        self._announced = True

    def cut_at(self, level: float) -> Mapping[str, object] | int:
        """What dragging to a level of its chart means: new options, or an event to go to."""
        return {"eps": level}

    def borders(self) -> "DrawnReport":
        raise InputError(
            f"{self.name} has no cores or borders to report on. "
            "Try some orders with --shuffles 30, or leave out --algorithm."
        )

    def why(self, point: int, other: int | None) -> "DrawnReport":
        raise self._no_report()

    def check(self, readings: Sequence["Labelling"]) -> "DrawnReport":
        raise self.no_check()

    @classmethod
    def no_check(cls) -> InputError:
        return InputError(
            f"check judges DBSCAN's labels, and not those of {cls.name}. If DBSCAN made them, "
            f"use --algorithm classic with its --eps, and drop any options of {cls.name}."
        )

    def _no_report(self) -> InputError:
        return InputError(
            f"{self.name} has no cores or borders to report on. Leave out --algorithm."
        )
