"""Takes the sentences, labelled parts and table columns that tell the outcome out of a section that is kept."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from plenum.core.formats.framing.decided.sections import tells_outcome
from plenum.core.formats.framing.decided.withholding import OUTCOME, UNKNOWN, Withholding
from plenum.core.formats.framing.decided.words import pattern, side_named
from plenum.core.formats.framing.items import cells
from plenum.core.formats.framing.outline import BULLET, Line

_LABEL = re.compile(
    r"[^\w*]{0,4}(?:(?:\*\*|__)(?P<bold>[^*]{1,80}?)(?:[:：.?](?:\*\*|__)|(?:\*\*|__) ?(?:[:：]|[-–—] |$))"
    r"|[*_]?(?P<bare>[^\W\d_][^:：.,`\[(]{0,40}?)[*_]? ?(?::[*_]?(?= |$)|：))"
)
_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\.\.)[.!?][*_\"”)]{0,3}\s+(?=[^a-z])|[。！？]\s*")
_TARGET = re.compile(r"\.\. _[^:]+:.*|\[[^\]]+\]: \S+.*")
_Y_STATEMENT = re.compile(
    r"(?is)(?P<context>\b(?:in the context of|im kontext|dans le contexte|en el contexto|no contexto)\b.{1,900}?)"
    r"[\s,*_>-]{1,12}(?:we(?: have)? (?:decided|chose|opted)"
    r"|(?:haben wir uns|entschieden wir uns)|nous avons (?:décidé|choisi)"
    r"|decidimos)(?: (?:for|on|to use|to|für|de|por))?\b(?P<rest>.{1,1500}?)(?:\.[*_]*(?=\s|\Z)|\Z)"
)
_CLAUSE = r"(?:and )?(?:neglect(?:ed|ing)|against|rejected|not|instead of|rather than|over|und gegen)\b"


class YStatement(NamedTuple):
    lines: range
    context: str
    chosen: str
    neglected: list[str]


def y_statement(text: str) -> YStatement | None:
    """`In the context of …, facing …, we decided for … and neglected …, to achieve …, accepting …`"""
    found = _Y_STATEMENT.search(text)
    if not found or re.search(r"\.\s+[A-Z]|\n#", found["context"]):
        return None
    context, rest = (" ".join(re.sub(r"(?m)^[ >*-]+|\*\*|__", "", part).split()) for part in found.groups())
    choices = re.split(r"(?i),? \b(?:to achieve|in order to|accepting|because|entschieden|um|pour|para)\b", rest)[0]
    chosen, *others = re.split(rf"(?i),? \b{_CLAUSE}", choices, maxsplit=1)
    neglected = [name.strip(" ,:") for other in others for name in re.split(r",| and | or ", other)]
    lines = range(text.count("\n", 0, found.start()) + 1, text.count("\n", 0, found.end()) + 2)
    return YStatement(lines, context.rstrip(",") + ".", chosen.strip(" ,:"), [name for name in neglected if name])


def sentences(text: str) -> list[str]:
    """They add up to the text."""
    edges = [0, *(end.end() for end in _END.finditer(text)), len(text)]
    return [text[start:end] for start, end in pairwise(edges) if start < end]


def paragraphs(lines: list[Line]) -> Iterator[str]:
    """Each paragraph or list entry of prose, as one line without its list mark."""
    for block in blocks(lines):
        text = " ".join(line.text.strip() for line in block)
        if not block[0].code and re.search(r"\w", text) and not re.match(r"\[[^\]]+\]: |\.\. |\||!|<", text):
            mark = BULLET.match(text)
            yield text[mark.end() if mark else 0 :] or text


def first_sentence(lines: list[Line]) -> str:
    said = next((sentences(text)[0].strip() for text in paragraphs(lines)), "")
    return said.replace("**", "") if said.count("**") % 2 else said


def is_verdict(text: str) -> bool:
    marked = r"<verdict>|[(\[（]\W{0,3}(?:<taken>|<turned down>)\W{0,3}[)\]）]"
    return pattern(marked).search(" ".join(text.replace("*", "").split())) is not None


def side_of(text: str) -> str:
    """`pro` or `con` for a line such as "- Good, because …" or "**Cons:** …", and otherwise nothing."""
    if sign := re.match(r" *[-*] [`(]?(?:([+✅👍])|[-−❌👎])\ufe0f?[`)]? ", text):
        return "pro" if sign[1] else "con"
    lead = re.match(r"[\W\d_]{0,12}([^,:：，]{1,30})[,:：，]", text)
    return side_named(lead[1]) if lead else ""


def label_of(text: str) -> tuple[str, str] | None:
    """The label that a line starts with, and what follows it."""
    mark = None if text.lstrip().startswith("**") else BULLET.match(text)
    text = text[mark.end() if mark else 0 :].strip()
    found = _LABEL.match(text)
    if not found or (found["bare"] and len(found["bare"].split()) > 4):
        return None
    return found["bold"] or found["bare"], text[found.end() :].strip()


def blocks(lines: list[Line]) -> Iterator[list[Line]]:
    """Each paragraph, list entry, table, run of code and blank line."""
    block: list[Line] = []
    for line in lines:
        if block and not _continues(block[-1], line):
            yield block
            block = []
        block.append(line)
    if block:
        yield block


def _continues(last: Line, line: Line) -> bool:
    if last.code or line.code:
        return last.code and line.code
    if _is_row(last) or _is_row(line):
        return _is_row(last) and _is_row(line)
    mid_sentence = last.text[-1:].isalpha() and not label_of(last.text) and not BULLET.match(last.text)
    wraps = line.text.lstrip()[:1].islower() or (mid_sentence and "**" not in line.text)
    starts = BULLET.match(line.text) or (not wraps and label_of(line.text))
    return bool(last.text and line.text and not starts and last.number != line.number)


def _is_row(line: Line) -> bool:
    return line.text.lstrip().startswith("|")


def sift(
    lines: list[Line],
    withholding: Withholding,
    known: Callable[[str], bool] | None = None,
    tells: Callable[[str], bool] = is_verdict,
) -> list[Line]:
    """With `known`, a label or a column must be known to stay. Without, it must only not tell the outcome."""

    def holds(label: str, line: int) -> bool:
        if known and known(label):
            return False
        why = OUTCOME if tells_outcome(label) else UNKNOWN if known else ""
        return bool(why) and withholding.holds(label, line, why)

    kept: list[Line] = []
    deeper_than: int | None = None
    aside = False
    for block in blocks([line for line in lines if line.code or not _TARGET.fullmatch(line.text)]):
        first = block[0]
        indent = len(first.text) - len(first.text.lstrip())
        label = None if first.code or _is_row(first) else label_of(first.text)
        if deeper_than is not None and first.text:
            # What hangs on a withheld line goes with it. At -1 that is all up to the next label.
            resumes = deeper_than < 0 and ((label and _is_heading(first, label)) or (aside and side_of(first.text)))
            if (indent > deeper_than or first.code) and not resumes:
                continue
            deeper_than, aside = None, False
        if first.code or not first.text:
            kept += block
        elif _is_row(first):
            kept += _table(block, withholding, holds)
        elif label and not (known is None and label[1] == "" and "**" not in first.text and not tells(label[0])):
            asked = len(withholding.put_back)
            if holds(label[0], first.number):
                deeper_than = indent if BULLET.match(first.text) else -1
                aside = bool(label[1]) and not tells_outcome(label[0])
            elif len(withholding.put_back) > asked:
                kept += block
            else:
                kept += _before_verdict(block, withholding, tells)
        else:
            kept += (left := _before_verdict(block, withholding, tells))
            if left != block:
                deeper_than = -1 if block[-1].text.endswith((":", "：")) and not indent else indent
    return kept


def _is_heading(line: Line, label: tuple[str, str]) -> bool:
    return not label[1] or not BULLET.match(line.text)


def _before_verdict(block: list[Line], withholding: Withholding, tells: Callable[[str], bool]) -> list[Line]:
    """What follows a verdict in its paragraph gives the reasons for it, and goes too."""
    text, at, row = "\n".join(line.text for line in block), 0, 0
    for sentence in sentences(text):
        if tells(sentence) and withholding.holds(sentence.strip(" -*>"), block[row].number, OUTCOME):
            left = text[:at].rstrip()
            rows = left.split("\n") if re.search(r"[^\W\d]", left) else []
            return [Line(line.number, row) for line, row in zip(block, rows, strict=False)]
        at, row = at + len(sentence), row + sentence.count("\n")
    return block


def _table(block: list[Line], withholding: Withholding, holds: Callable[[str, int], bool]) -> list[Line]:
    rows = [cells(line.text.rstrip().removesuffix("|")) for line in block]
    gone = {at for at, title in enumerate(rows[0]) if at and title and holds(title.strip("*_ "), block[0].number)}
    kept = []
    for line, row in zip(block, rows, strict=True):
        if line is not block[0] and tells_outcome(row[0]) and withholding.holds(row[0], line.number, OUTCOME):
            continue
        left = [
            "" if is_verdict(cell) and withholding.holds(cell, line.number, OUTCOME) else cell
            for at, cell in enumerate(row)
            if at not in gone
        ]
        kept.append(line if left == row else Line(line.number, f"| {' | '.join(left)} |"))
    return kept
