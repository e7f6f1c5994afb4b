"""What the seats are told of each option: only as much as does not set the winner apart."""

import re
from collections import Counter
from collections.abc import Callable
from textwrap import dedent
from typing import NamedTuple

from plenum.core.formats.framing.decided.candidates import Candidate
from plenum.core.formats.framing.decided.verdicts import (
    blocks,
    first_sentence,
    is_verdict,
    label_of,
    sentences,
    side_of,
    sift,
)
from plenum.core.formats.framing.decided.withholding import Withholding
from plenum.core.formats.framing.decided.words import pattern, side_named
from plenum.core.formats.framing.outline import BULLET, Line, joined

DETAILS = "option details"
SURPLUS = "uneven pros and cons"


class _Point(NamedTuple):
    """A pro, a con, a label over some, or text that is neither and has no `side`."""

    side: str
    lines: list[Line]
    is_label: bool = False


def details_of(
    candidates: list[Candidate],
    winner: Candidate | None,
    one_sided: bool,
    known: Callable[[str], bool],
    withholding: Withholding,
) -> list[str]:
    """`one_sided`: the record lists only what lost, so all that it says of those is why they did."""
    asked = len(withholding.put_back)
    one_sided = one_sided or _explains_losses(candidates, winner)
    for one in candidates:
        one.said = sift(one.said, withholding, known)
    details = [_as_text(one.said) for one in candidates]
    if not any(details) or len(withholding.put_back) > asked:
        return details
    line = min(one.line for one in candidates)
    place = candidates.index(winner) if winner else None
    if one_sided:
        why = "written to explain why the others lost"
    else:
        levelled = _levelled([_points(one.said) for one in candidates], place)
        if levelled and not withholding.holds(SURPLUS, line, "their numbers show the winner"):
            return details
        details = [_as_text(lines) for lines in levelled] or details
        why = _odd_one_out(details, place)
    if not why or not withholding.holds(DETAILS, line, why):
        return details
    gists = [first_sentence(one.said) for one in candidates]
    neutral = not any(
        side_of(gist) or label_of(gist) or pattern(r"<judging>|\b<contrast>\b").search(gist) for gist in gists
    )
    return gists if winner and all(gists) and neutral else [""] * len(candidates)


def _explains_losses(candidates: list[Candidate], winner: Candidate | None) -> bool:
    """The winner's text opens with a verdict. Or, with no pros and cons, only the losers have a "but", or most of
    them end in a verdict or in one same tag."""
    if winner and is_verdict(first_sentence(winner.said)):
        return True
    losers = [one for one in candidates if one is not winner]
    if any(point.side for one in losers for point in _points(one.said)):
        return False
    but = pattern(r"\b<contrast>\b").search
    if winner and losers and not but(joined(winner.said)) and all(but(joined(one.said)) for one in losers):
        return True
    texts = [next((joined(block) for block in blocks(one.said) if block[0].text), "") for one in losers]
    ends = [said[-1].strip() for text in texts if len(said := sentences(text)) > 1]
    tags = Counter(end for end in ends if len(end.split()) < 3 and len(end) < 20)
    judged = sum(is_verdict(end) or tags[end] > 1 for end in ends)
    return judged > 1 and 2 * judged >= len(losers)


def _points(lines: list[Line]) -> list[_Point]:
    points: list[_Point] = []
    under, depth = "", 0
    for block in blocks(lines):
        text = block[0].text
        indent, mark = len(text) - len(text.lstrip()), None if text.lstrip().startswith("**") else BULLET.match(text)
        label = label_of(text) or (text[mark.end() if mark else 0 :], "")
        last = points[-1] if points else _Point("", [], is_label=True)
        if not block[0].code and not label[1] and (side := side_named(label[0])):
            under = side
            points.append(_Point(under, block, is_label=True))
        elif not last.is_label and (not text or block[0].code or (last.side and indent > depth)):
            last.lines.extend(block)
        elif not text:
            points.append(_Point(under, block, is_label=True))
        else:
            under = under if mark or (last.is_label and not label_of(text)) else ""
            points.append(_Point(under or side_of(text), block))
            depth = indent
    return points


def _levelled(options: list[list[_Point]], winner: int | None) -> list[list[Line]]:
    """Where counting would find the winner, each option's text with as few pros, and cons, as any has. Else nothing."""
    counts = [Counter(point.side for point in points if point.side and not point.is_label) for points in options]
    argued = [count for count in counts if count]
    if len(argued) < 2 or all(count == argued[0] for count in argued):
        return []
    if winner is not None:
        own, others = counts[winner], [count for count in argued if count is not counts[winner]]
        ahead = all(own["pro"] - own["con"] > other["pro"] - other["con"] for other in others)
        unopposed = not own["con"] and all(other["con"] for other in others)
        if not own or not (ahead or unopposed or all(own["pro"] > other["pro"] + 1 for other in others)):
            return []
    fewest = {side: min(count[side] for count in argued) for side in ("pro", "con")}
    levelled: list[list[Line]] = []
    for points in options:
        seen = Counter[str]()
        levelled.append([])
        for point in points:
            seen[point.side] += not point.is_label
            if not point.side or max(seen[point.side], 1) <= fewest[point.side]:
                levelled[-1] += point.lines
    return levelled


def _odd_one_out(details: list[str], winner: int | None) -> str:
    """How the amount that is said sets the winner apart, if it does. Where that is not known, any option may be it."""
    sizes = [len(re.findall(r"\w", re.sub(r"https?://\S+", "", detail))) for detail in details]
    for place in range(len(sizes)) if winner is None else [winner]:
        own, others = sizes[place], sizes[:place] + sizes[place + 1 :]
        if others and all(bool(own) != bool(other) for other in others):
            return "one option alone has them, or lacks them"
        if others and own > 2 * max(others) + 50:
            return "one option has far more than the others"
    return ""


def _as_text(lines: list[Line]) -> str:
    """Less a last label whose text was withheld, and the gaps that withholding left."""
    kept = [line for at, line in enumerate(lines) if line.code or line.text or (at and lines[at - 1].text)]
    while kept and not kept[-1].code and (not kept[-1].text or (label_of(kept[-1].text) or ("", "x"))[1] == ""):
        kept.pop()
    return dedent(joined(kept))
