"""Finds the sentences of a context that name the winner, in a record that lists no other option."""

import re
from collections.abc import Callable, Iterable

from plenum.core.formats.framing.decided.verdicts import blocks, first_sentence, sentences
from plenum.core.formats.framing.decided.words import pattern
from plenum.core.formats.framing.outline import BULLET, Line

_LONGEST = 4
"""In words. More is a description, which a context would not repeat."""


def phrase(name: str) -> re.Pattern[str] | None:
    """Matches the name, however its words are joined. One word keeps its capital: "Effect" is no side effect."""
    bare = pattern(r"^(?:<deciding verb> )?(?:<article> )?| ?\(.*").sub("", name)
    parts = re.findall(r"[^\W_]+", re.sub(r" v?\d[\d.]*$", "", bare))
    if not 0 < len(parts) <= _LONGEST or len(bare) < 2:
        return None
    flags = re.IGNORECASE if parts[1:] or bare.islower() else re.NOFLAG
    return re.compile(r"(?<![A-Za-z\d])" + r"[\W_]{1,3}".join(parts).removesuffix("s") + r"s?(?![A-Za-z\d])", flags)


def mentions(name: str, text: str) -> bool:
    found = phrase(name)
    return bool(found and found.search(text))


def lone_naming(winner: Iterable[str], context: list[Line]) -> Callable[[str], bool]:
    """`winner` is each of its names. A context that opens with it is about it, and one that weighs it is fair."""
    names = [each for name in winner for each in (name, _brand(name)) if not mentions(each, first_sentence(context))]
    paragraphs = [" ".join(line.text for line in block) for block in blocks(context) if not block[0].code]
    names = [name for name in names if not any(_among_others(name, text) for text in paragraphs)]
    return lambda sentence: any(mentions(name, sentence) for name in names)


def _brand(name: str) -> str:
    """The "S3" of "Use managed S3 for files"."""
    thing = pattern(r" <joint> |[,(]").split(name)[0]
    marked = [word for at, word in enumerate(thing.split()) if re.search("[A-Z]", word[at == 0 :])]
    return marked[-1] if marked else ""


def _among_others(name: str, paragraph: str) -> bool:
    """It heads an entry of a list, or stands in a sentence such as "A, B or C"."""
    found, mark = phrase(name), BULLET.match(paragraph)
    if found and mark and found.match(paragraph[mark.end() :].lstrip("*_`[")):
        return True
    weighing = pattern(r"\b(?:or|oder|ou|vs|versus|between|<offering>)\b")
    return any(mentions(name, said) and weighing.search(said) for said in sentences(paragraph))
