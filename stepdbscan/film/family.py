"""What an algorithm must provide to be seen. The shared layers know this and no family."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from stepdbscan.analysis.report import counted
from stepdbscan.engine.algorithm import Algorithm
from stepdbscan.engine.state import Result
from stepdbscan.story.language import language_of
from stepdbscan.story.wording import Words, code_key


class Family(Algorithm):
    """An algorithm with its captions and its picture. It is what `algorithm=` takes."""

    narrator: ClassVar[type | str]
    """A `Narrator`. As `module:Class`, it is imported only when something is drawn."""
    illustrator: ClassVar[type | str] = "stepdbscan.render.illustrator:Illustrator"
    """An `Illustrator`, given in the same way. The default draws any algorithm."""
    wording: ClassVar[Mapping[str, str]] = {}
    """English lines by key, for its narrator. Users can reword and translate these."""

    def parameters(self, words: Words) -> dict[str, str]:
        """What the heading shows, under the name of each option."""
        return {}

    def summary(self, result: Result) -> str:
        """One line on the result, which is how a run prints."""
        size = counted(len(self.points.present), "point")
        noise = f", {result.noise:,} noise" if result.noise else ""
        return f"{self.title} on {size}: {counted(result.clusters, 'cluster')}{noise}."

    def advice(self, result: Result) -> Iterator[str]:
        """What to change, if the result is of no use."""
        return iter(())

    def caveat(self, words: Words) -> str | None:
        """What anyone who uses these labels should know, such as that other programs may differ."""
        return None


def wording_of(family: type[Family]) -> dict[str, str]:
    """Every English line that its films may use, by key."""
    lines = {"title": family.title, **family.pseudocode}
    code = {code_key(family.name, line): text for line, text in lines.items()}
    return {**code, **language_of("en").wording, **family.wording}
