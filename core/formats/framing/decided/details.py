"""What the seats are told of each option: all of it, unless it was written to explain the decision."""

import re
from collections import Counter
from collections.abc import Callable
from textwrap import dedent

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
from plenum.core.formats.framing.decided.words import pattern
from plenum.core.formats.framing.outline import Line, joined

DETAILS = "option details"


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
    why = "written to explain why the others lost" if one_sided else _odd_one_out(candidates, details, winner)
    if not why or not withholding.holds(DETAILS, min(one.line for one in candidates), why):
        return details
    gists = [first_sentence(one.said) for one in candidates]
    neutral = not any(
        side_of(gist) or label_of(gist) or pattern(r"<judging>|\b<contrast>\b").search(gist) for gist in gists
    )
    return gists if winner and all(gists) and neutral else [""] * len(candidates)


def _explains_losses(candidates: list[Candidate], winner: Candidate | None) -> bool:
    """The winner's text opens with a verdict, or most of the losers' end in a verdict or in one same tag."""
    if winner and is_verdict(first_sentence(winner.said)):
        return True
    losers = [one for one in candidates if one is not winner]
    if any(side_of(line.text) for one in losers for line in one.said):
        return False
    texts = [next((joined(block) for block in blocks(one.said) if block[0].text), "") for one in losers]
    ends = [said[-1].strip() for text in texts if len(said := sentences(text)) > 1]
    tags = Counter(end for end in ends if len(end.split()) < 3 and len(end) < 20)
    judged = sum(is_verdict(end) or tags[end] > 1 for end in ends)
    return judged > 1 and 2 * judged >= len(losers)


def _odd_one_out(candidates: list[Candidate], details: list[str], winner: Candidate | None) -> str:
    """Where the winner is not known, any option may be it."""
    described = [bool(re.search(r"\w", re.sub(r"https?://\S+", "", detail))) for detail in details]
    alone = [one for one, has in zip(candidates, described, strict=True) if described.count(has) == 1]
    stands_out = len(candidates) > 1 and (winner in alone if winner else bool(alone))
    return "one option alone has them, or lacks them" if stands_out else ""


def _as_text(lines: list[Line]) -> str:
    """Less a last label whose text was withheld, and the gaps that withholding left."""
    kept = [line for at, line in enumerate(lines) if line.code or line.text or (at and lines[at - 1].text)]
    while kept and not kept[-1].code and (not kept[-1].text or (label_of(kept[-1].text) or ("", "x"))[1] == ""):
        kept.pop()
    return dedent(joined(kept))
