"""Why a TOML file does not parse, in terms of what was typed. tomllib says "Invalid value"."""

import re
import unicodedata
from tomllib import TOMLDecodeError

from stepdbscan.settings.errors import InputError

CURLY = "“”„‟‘’‚‛«»‹›″′「」『』"
LOOKALIKES = {"。": ".", "、": ",", "【": "[", "】": "]", "−": "-", "…": "..."}
_KEY = r"""\s*[\w."'-]+\s*"""
_SLIPS = {
    rf"{_KEY}=\s*(#.*)?$": "the value is missing. Write it after the =, or remove the line.",
    rf"{_KEY}=\s*-?\d+,\d+\s*(#.*)?$": (
        "a number has a comma. Write a decimal point, as in 0.5, and a list as [1, 2]."
    ),
    rf"{_KEY}:": "a key is followed by a colon. Write key = value.",
    r"\s*(//|;|%)": "only # begins a comment. Write that in its place.",
    r"\s*--\w": "this is a flag. Write key = value, with no dashes before it.",
    r"\s*[\w-]+( [\w-]+)+\s*=": "a key has a space in it. Write _ in its place.",
}
"""Mistakes that the shape of the line gives away."""


def explained(error: TOMLDecodeError, name: str, text: str) -> InputError:
    if text.startswith(("{\\rtf", "PK\x03\x04")):
        return InputError(f"{name} is a word processor's document. Save it as plain text.")
    reason, lines = str(error).rpartition(" (at ")[0], text.rstrip("\n").split("\n")
    at = re.search(r"line (\d+), column (\d+)\)$", str(error))
    number = min(int(at[1]), len(lines)) if at else _unfinished(lines, reason)
    line = lines[number - 1]
    column = int(at[2]) - 1 if at else len(line)
    cause = (
        _wrong_character(line, column, reason)
        or next((said for shape, said in _SLIPS.items() if re.match(shape, line)), None)
        or _wrong_value(line[:column], line[column:], reason)
        or f"{reason[0].lower()}{reason[1:]}. Check {line.strip()[:60]!r} and the line before it."
    )
    return InputError(f"{name} is not valid TOML. In line {number}, {cause}")


def _unfinished(lines: list[str], reason: str) -> int:
    """Text that is never closed is noticed only at the end, far from where it began."""
    quotes = "'" if "Expected \"'" in reason else '"""' if "Unterminated" in reason else None
    odd = (n for n, line in enumerate(lines, 1) if quotes and line.count(quotes) % 2)
    return max(odd, default=len(lines))


def _is_unclosed(reason: str) -> bool:
    return bool(re.match(r"""Unterminated|Expected "'|.* character '\\n'""", reason))


def _wrong_character(line: str, column: int, reason: str) -> str | None:
    """Word processors and input methods put these in, and they look almost right."""
    curly = [char for char in line if char in CURLY]
    # In 1e-3 the parser stops at the e, before the sign.
    column += bool(re.match(r"[eE]\W", line[column:]))
    char = curly[-1] if curly and _is_unclosed(reason) else line[column : column + 1]
    if char.isascii():
        return None
    if char in CURLY:
        return f'{char} is a curly (smart) quote. Type straight quotes, as in "text".'
    kind, called = unicodedata.category(char), unicodedata.name(char, "character").lower()
    if kind[0] in "ZC":
        remedy = "Type an ordinary space in its place" if kind == "Zs" else "Delete it"
        return f"column {column + 1} holds an invisible {called} (U+{ord(char):04X}). {remedy}."
    plain = "-" if kind == "Pd" else LOOKALIKES.get(char, unicodedata.normalize("NFKC", char))
    return f"{char} ({called}) stands for {plain!r}. Type that." if plain.isascii() else None


def _wrong_value(before: str, rest: str, reason: str) -> str | None:
    if re.search(r"Unescaped|hex value|Unicode scalar", reason):
        return (
            "a backslash stands between double quotes, where it begins an escape. "
            "Put the text in 'single quotes', or write a path with /."
        )
    if _is_unclosed(reason):
        return "text is not closed. End it with the quote that began it."
    if re.search("overwrite|twice|Duplicate", reason):
        return "a key or a table is given a second time. Keep one of them."
    if reason.startswith("Unclosed") and not re.match(r"\w", before[-1:] and rest):
        return "a comma or a closing bracket is missing, here or in the line before. Add it."
    if before.rstrip().endswith('"') and reason.startswith("Expected newline"):
        return "something follows the closing quote. Put text that has \" in 'single quotes'."
    if reason.startswith(("Invalid value", "Expected newline", "Unclosed")):
        return _bare_word(before, rest)
    return None


def _bare_word(before: str, rest: str) -> str | None:
    """The parser may have taken its start for a number, as in 640x360."""
    start = re.split(r"[=,\[{]", before)[-1]
    listed = before.count("[") > before.count("]") or before.count("{") > before.count("}")
    word = (start + re.split(r"[,\]}#]" if listed else r"\s#", rest)[0]).strip()
    if not word or word[0] in "\"'" or "]" in start or "=" in word:
        return None
    if word.lower() in ("true", "false"):
        return f"{word} has capitals. Write {word.lower()}."
    if re.fullmatch(r"-?(\.\d+|\d+\.|0\d+\.?\d*)", word):
        return f"{word} is not how TOML writes a number. Write {float(word):.15g}."
    if re.fullmatch(r"[-\d.\s]+\s[-\d.]+", word):
        return "numbers have no comma between them. Write a list as [1, 2]."
    quote = "'" if "\\" in word or '"' in word else '"'
    return f"text has no quotes. Write {quote}{word[:60]}{quote}."
