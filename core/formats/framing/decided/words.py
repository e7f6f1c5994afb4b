"""The vocabulary in words.txt."""

import re
from functools import cache
from pathlib import Path

from plenum.core.formats.framing.headings import heading_key

_UNSPACED = "\u3040-\u30ff\u4e00-\u9fff"


@cache
def _entries() -> dict[str, list[str]]:
    entries: dict[str, list[str]] = {}
    name = ""
    for line in Path(__file__).with_name("words.txt").read_text(encoding="utf-8").splitlines():
        if named := re.fullmatch(r"\[([a-z -]+)\]", line):
            name = named[1]
        elif line and not line.startswith("#"):
            entries.setdefault(name, []).append(line)
    return entries


@cache
def listed(name: str) -> frozenset[str]:
    """The headings or labels under this name, as `heading_key` gives them."""
    return frozenset(heading_key(heading) for line in _entries()[name] for heading in line.split(","))


def side_named(label: str) -> str:
    """`pro` for a label such as "Advantages", `con` for one such as "Bad", and otherwise nothing."""
    return next((side for side in ("pro", "con") if heading_key(label) in listed(f"{side} labels")), "")


def is_neutral(label: str) -> bool:
    """Whether an option's text under this label may have been written before the decision."""
    return bool(side_named(label)) or heading_key(label) in listed("neutral labels")


@cache
def pattern(template: str) -> re.Pattern[str]:
    """A regular expression in which `<name>` stands for the lines under that name. Case does not matter."""
    whole = re.sub(r"<([a-z ]+)>", lambda name: f"(?:{'|'.join(_entries()[name[1]])})", template)
    return re.compile(whole, re.IGNORECASE)


def words(text: str) -> set[str]:
    """The words that carry meaning, less a plural's s. Where no spaces are written, pairs of characters stand in."""
    text = text.casefold()
    spaced = set(re.findall(rf"[^\W_{_UNSPACED}]+", text))
    pairs = re.findall(rf"(?=([{_UNSPACED}]{{2}}))", text)
    filler = pattern("<filler>")
    return {word.removesuffix("s") if word[3:] else word for word in spaced if not filler.fullmatch(word)} | {*pairs}
