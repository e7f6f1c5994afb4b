"""Finds a quote that differs from its source only in ways that cannot change what it says.

Forgiven: the style of quotation marks and dashes, Markdown's emphasis and links, the case of the first letter, closing
punctuation, and `...` for a gap. Never: a word or a number that is changed or cut short, or a gap that hides a "not".
"""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice

from plenum.core.text.numbers import MINUS, is_inside, same_numbers, starts_inside

LONGEST_GAP = 400
_LONGEST_QUOTE, _MOST_PLACES = 2_000, 50
_CUT_BY_A_LIMIT = 80
"""A quote this long may have met its field's limit in the middle of a word."""
ALIKE = ("'‘’ʼ′\"“”„«»", "-‐‑‒–—−")
MARKUP = r"`|(?<![^\W_])[*_]{1,3}(?=[^\s*_])|(?<=[^\s*_])[*_]{1,3}(?![^\W_])|\[(?=[^][]{0,200}\]\()|\]\([^)\s]{0,500}\)"
_BETWEEN = rf"(?:\n[ \t]*(?:>+|#+|//|[*-])[ \t]|\s|{MARKUP})*+"
_LETTER = r"(?:(?=[\0-\u2e7f\U00010000-\U0010ffff])[^\W_])"
"""Of a script that puts spaces between its words. Ruling out the others by their range is slow to compile."""
_GAP = re.compile(r"\[?(?:\.\s?\.\s?\.|…)\]?")
_NEGATION = re.compile(r"(?i)\b(?:not?|never|none|nor|neither|nothing|cannot|without|unless|except|hardly)\b|n['’]t\b")
_INSIDE_WORD = re.compile(rf"(?<={_LETTER}){_LETTER}")
_PREFIXED = re.compile(rf"(?i:\b(?:non|un|anti)){MINUS}\s*\w")
_ENDS_TOO_SOON = re.compile(rf"(?<=\d)(?:[kKMGB]\b|{MINUS}(?![^\d\s]))|(?<=\w)(?:not|n['’]t|less)\b|(?<=n)['’]t")
"""What follows changes the sense, so no limit excuses the cut."""
_WORD = re.compile(rf"{_LETTER}+")
_OPENING = re.compile(rf"^(?:[ ,;:{ALIKE[0]}]|\.(?!\d))+")


class Wording:
    def __init__(self, quote: str, gaps: bool = True) -> None:
        typed = _GAP.split(quote) if gaps else [quote]
        pieces = (_OPENING.sub("", re.sub(MARKUP, "", piece)).rstrip(" .,;:" + ALIKE[0]) for piece in typed)
        self._pieces = [piece for piece in pieces if piece] if len(quote) <= _LONGEST_QUOTE else []
        self._longest = max(re.findall(r"[^\W_]+", " ".join(self._pieces)), key=len, default="")[1:]

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        if sum(map(len, self._pieces)) < 10 or min(map(len, self._pieces)) < 3 or not self._may_hold(text):
            return
        for first in islice(self._patterns[0].finditer(text), _MOST_PLACES):
            found, whole = first, self._fits(self._pieces[0], first)
            for piece, pattern in zip(self._pieces[1:], self._patterns[1:], strict=True):
                later = pattern.finditer(text, found.end(), found.end() + LONGEST_GAP + _LONGEST_QUOTE)
                following = next((each for each in later if self._fits(piece, each)), None)
                if not (whole and following and self._may_skip(text[found.end() : following.start()])):
                    whole = False
                    break
                found = following
            if whole:
                yield first.start(), found.end()

    @cached_property
    def _patterns(self) -> list[re.Pattern[str]]:
        return [re.compile(self._pattern(piece)) for piece in self._pieces]

    def _may_hold(self, text: str) -> bool:
        return self._longest in text

    def _fits(self, piece: str, found: re.Match[str]) -> bool:
        return self._is_whole(found.string, *found.span()) and same_numbers(piece, found[0])

    def _is_whole(self, text: str, start: int, end: int) -> bool:
        return _is_whole(text, start, end)

    def _may_skip(self, gap: str) -> bool:
        """What matters is the rest of the sentence before the gap, and the start of the one after it."""
        sentences = re.split(r"[.!?]\s", gap)
        return len(gap) <= LONGEST_GAP and "\0" not in gap and not _NEGATION.search(f"{sentences[0]} {sentences[-1]}")

    def _pattern(self, piece: str) -> str:
        return _pattern(piece)


wording = lru_cache(64)(Wording)


def stands_whole(quote: str, text: str, before: str = "", after: str = "", between_fields: str = "") -> bool:
    """Whether the quote, white space aside, is in the text without cutting, joining or splitting a word or a number.

    `between_fields` is a pattern for what parts two fields of a table or a log, and so is within no number.
    """
    squeezed, words = "".join(quote.split()), _WORD.findall(quote)
    places = [at for at, character in enumerate(text, len(before)) if not character.isspace()]
    bare, at, around = "".join(text.split()), -1, before + text + after
    parted = re.sub(rf'("[^"]*")|{between_fields}', lambda it: it[1] or "|", around) if between_fields else around
    while (at := bare.find(squeezed, at + 1)) >= 0:
        start, end = places[at], places[at + len(squeezed) - 1] + 1
        same = _WORD.findall(around, start, end) == words and (
            "," in between_fields or same_numbers(quote, around[start:end])
        )
        if same and _is_whole(parted, start, end):
            return True
    return False


def _is_whole(text: str, start: int, end: int) -> bool:
    prefixes = (_PREFIXED.match(text, at) for at in range(max(start - 8, 0), start))
    if any(it and it.end() > start for it in prefixes) or _INSIDE_WORD.match(text, start) or starts_inside(text, start):
        return False
    cut = end - start < _CUT_BY_A_LIMIT and _INSIDE_WORD.match(text, end)
    return not (cut or _ENDS_TOO_SOON.match(text, end) or is_inside(text, end))


def _pattern(piece: str) -> str:
    parts: list[str] = []
    for token, spaced in re.findall(rf"([^\W_]+|\S)(?=((?<={_LETTER}) {_LETTER})?)", piece.replace("--", "-")):
        alike = next(
            (f"[{re.escape(group)}]-?" if "-" in group else f"[{group}]" for group in ALIKE if token in group), None
        )
        first = re.escape(token[0]) if parts else f"(?i:{re.escape(token[0])})"
        parts.append(alike or first + re.escape(token[1:]) + r"(?![^\W_])" * bool(spaced))
    return _BETWEEN.join(parts)
