"""Finds what interrupts a PDF's text: running headers and footers, and footnotes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

_BAND, _DEEPEST = 0.2, 3
_NOTE = re.compile(r"\d{1,3}(?!\d)|[*∗†‡]")
_NUMERAL = re.compile(r"[-– ]*(?:\d{1,4}|[ivxl]{1,6})[-– ]*")


@dataclass(eq=False)
class PageLine:
    text: str
    height: float
    """From 0 at the foot of the page to 1 at its head."""
    size: float = 0
    """Of its letters, or 0 if that is not known."""
    running: bool = False
    footnote: bool = False


def mark_footnotes(pages: Sequence[Sequence[PageLine]]) -> None:
    """Small print that starts with a mark, and that no larger text follows in its column."""
    sizes = Counter[int]()
    for line in (line for page in pages for line in page if line.size):
        sizes[round(2 * line.size)] += len(line.text)
    usual = max(sizes, key=sizes.__getitem__, default=0) / 2
    for page in pages:
        runs = [(small, list(run)) for small, run in groupby(_body(page), lambda line: line.size < 0.93 * usual)]
        for (small, run), (_, after) in zip(runs, [*runs[1:], (False, [])], strict=False):
            if small and any(line.size for line in run) and not (after and after[0].height < run[-1].height):
                for line in run[next((at for at, it in enumerate(run) if _starts_note(it, page)), len(run)) :]:
                    line.footnote = True


def _starts_note(line: PageLine, page: Sequence[PageLine]) -> bool:
    """A numbered line of a listing starts the same way, but nothing on its page refers to it."""
    if not (mark := _NOTE.match(line.text)):
        return False
    reference = rf"\^{mark[0]}(?!\d)" if mark[0].isdigit() else rf"\S{re.escape(mark[0])}"
    return any(re.search(reference, other.text) for other in page if other is not line)


def _body(page: Sequence[PageLine]) -> Iterator[PageLine]:
    return (line for line in page if not line.running)


def mark_running(pages: Sequence[Sequence[PageLine]]) -> None:
    """The outermost lines that repeat, or count the pages, at one height."""
    for top in (True, False):
        for _ in range(_DEEPEST):
            levels: dict[int, list[tuple[int, PageLine]]] = defaultdict(list)
            for number, page in enumerate(pages):
                for line in _outermost(page, top):
                    level = round(line.height * 200)
                    level = next((near for near in (level - 1, level + 1) if near in levels), level)
                    levels[level].append((number, line))
            for lines in levels.values():
                _mark_level(lines)


def _outermost(page: Sequence[PageLine], top: bool) -> list[PageLine]:
    depths = [(1 - line.height if top else line.height, line) for line in _body(page)]
    least = min((depth for depth, _ in depths), default=1)
    return [line for depth, line in depths if depth < min(least + 0.005, _BAND)]


def _mark_level(lines: list[tuple[int, PageLine]]) -> None:
    """Most lines at this height must recur: two pages of a hundred may well begin with the same words."""
    seen = Counter(key for key, _ in {(key, number) for number, line in lines for key in _keys(line.text, number)})
    recurring = [line for number, line in lines if any(seen[key] > 1 for key in _keys(line.text, number))]
    if 2 * len(recurring) > len(lines):
        for line in [*recurring, *(line for _, line in lines if _NUMERAL.fullmatch(line.text))]:
            line.running = True


def _keys(text: str, page: int) -> Iterator[tuple[str, int | None]]:
    """What stays the same from page to page: the text, or a number's distance from the page's own."""
    yield text, None
    for found in re.finditer(r"(?<![\d.,])\d{1,6}(?![\d.,]?\d)", text):
        yield f"{text[: found.start()]}#{text[found.end() :]}", int(found[0]) - page
        if found.end() == len(text) or (found.start() == 0 and text[found.end()] == " "):
            yield "", int(found[0]) - page
