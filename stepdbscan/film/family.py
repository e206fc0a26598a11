"""What an algorithm must provide to be seen. The shared layers know this and no family."""

import re
from abc import ABC
from collections.abc import Iterator, Mapping
from typing import ClassVar

from stepdbscan.analysis.report import counted
from stepdbscan.engine.algorithm import Algorithm
from stepdbscan.engine.state import Result
from stepdbscan.settings.options import SHARED, Spec, canonical
from stepdbscan.story.language import language_of
from stepdbscan.story.wording import Words, code_key

REQUIRED = {
    "name": "the word for it in messages",
    "title": "the heading of its films",
    "pseudocode": "a dict of lines of code, each under the name that its events give as `line`",
    "events": "the generator of its events",
    "narrator": "the Narrator class that writes its captions",
}
USABLE = ("eps", "min_samples", "weight", "order")


class Family(Algorithm):
    """An algorithm with its captions and its picture. It is what `algorithm=` takes."""

    narrator: ClassVar[type | str]
    """A `Narrator`. As `module:Class`, it is imported only when something is drawn."""
    illustrator: ClassVar[type | str] = "stepdbscan.render.illustrator:Illustrator"
    """An `Illustrator`, given in the same way. The default draws any algorithm."""
    wording: ClassVar[Mapping[str, str]] = {}
    """English lines by key, for its narrator."""

    def __init_subclass__(cls) -> None:
        """A fault is reported as the class is defined. One that lists ABC is only a base."""
        super().__init_subclass__()
        if ABC not in cls.__bases__ and (faults := list(_faults(cls))):
            raise TypeError(f"The family {cls.__name__} {'; it '.join(faults)}.")

    def parameters(self, words: Words) -> dict[str, str]:
        """What the heading shows, under the name of each option. By default, all that it takes."""
        shown = {
            name: words("compare_option", option=words.language.text(name), value=value)
            for name in self.options
            if (value := self.settings[name]) is not None
        }
        if self.eps:
            shown["eps"] = words("eps", eps=self.eps)
        if "min_samples" in self.uses:
            shown["min_samples"] = words("min_samples", min_samples=self.settings.min_samples)
        return shown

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


def _faults(family: type[Family]) -> Iterator[str]:
    for name, purpose in REQUIRED.items():
        piece = getattr(family, name, None)
        if piece is None or getattr(piece, "__isabstractmethod__", False):
            yield f"lacks `{name}`, {purpose}"
    if not isinstance(getattr(family, "pseudocode", {}), Mapping):
        yield f"needs `pseudocode` to be {REQUIRED['pseudocode']}"
    if isinstance(family.uses, str) or not set(family.uses) <= set(USABLE):
        yield f"needs `uses` to be a tuple of some of {', '.join(USABLE)}"
    for name, method in ("narrator", "sentence"), ("illustrator", "overlay"):
        # The test is for a method because importing Illustrator would load matplotlib.
        kind = getattr(family, name, None)
        if not isinstance(kind, str | None) and not hasattr(kind, method):
            yield f"needs `{name}` to be a subclass of {name.title()}"
    for key, text in family.wording.items():
        if field := re.search(r"\{(\w+)[:!][^{}]*\}", text):
            yield (
                f"has {field[0]} in the wording `{key}`, where only {{{field[1]}}} is filled in. "
                "Format the value before giving it to words()"
            )
    yield from _option_faults(family.options)


def _option_faults(options: Mapping[str, Spec]) -> Iterator[str]:
    for name, spec in options.items():
        if name != canonical(name):
            yield f"has an option `{name}`, which would be read as `{canonical(name)}`. Rename it"
        if not isinstance(spec, Spec):
            yield f"needs its option `{name}` to be made by number_option() or the like"
        if name in SHARED or name == "algorithm":
            hint = "List it in `uses` instead" if name in USABLE else "Rename it"
            yield f"has an option `{name}`, which every run has. {hint}"


def wording_of(family: type[Family]) -> dict[str, str]:
    """Every English line that its films may use, by key."""
    lines = {"title": family.title, **family.pseudocode}
    code = {code_key(family.name, line): text for line, text in lines.items()}
    return {**code, **language_of("en").wording, **family.wording}
