"""A title, a question and a file name that do not name the winner."""

import re
from pathlib import PurePath
from textwrap import shorten

from plenum.core.formats.framing.decided.candidates import Candidate
from plenum.core.formats.framing.decided.choice import named_in, own_words
from plenum.core.formats.framing.decided.verdicts import blocks, is_verdict, sentences
from plenum.core.formats.framing.decided.words import pattern, words
from plenum.core.formats.framing.markup import plain
from plenum.core.formats.framing.model import Framing
from plenum.core.formats.framing.outline import BULLET, Line, joined

UNTITLED = "An open decision"
_FILING = re.compile(
    r"(?i)^[^\w\[`\"“«„¿]*(?:\[?(?:[\w-]+-)?(?:\w?\w?dr|rfc|kep|pep|d)[-_ ]?#?\d[\d.-]*\]?(?: ?[.:：·•|–—-])? ?"
    r"|\d+ ?[.:·–—-] |0\d+ |9(?:\.\d+)+\.? |(?:\w+ ){0,3}decision record #?\d+ ?[.:–—-] "
    r"|(?:(?:architectur\w+ )?decision record(?: \(adr\))?|adr|rfc|proposal|decision)(?::| [-–—]| for) )*"
)
_ANY_TOPIC = {"approach", "strategy", "choice", "selection", "decision"}
_OPEN_QUESTION = re.compile(r"(?i)¿?(?:how|which|where|what|wie|welche\w?|wo|cómo|qué|cuál|dónde|comment|quel\w*) ")


def subject_of(title: str) -> str:
    """The title less its number and its kind."""
    return _FILING.sub("", title[:600]).strip().rstrip(".")


def singles_out(text: str, candidates: list[Candidate], winner: Candidate | None) -> bool:
    """It names the winner and no other option. Where the winner is not known, any option named alone may be it."""
    named = named_in(text, candidates)
    return len(named) == 1 and winner in (None, named[0])


def title_tells(
    subject: str, candidates: list[Candidate], winner: Candidate | None, context: str, outcome: str
) -> bool:
    states = (
        r"(?:<deciding verb>|<stating verb>)\b|使用|采用|.*(?:\b(?:<comparing>|should|must|will)\b|[うくすつむるい]$)"
    )
    asks = subject.endswith(("?", "？")) or re.match(
        "(?i)(?:choose|select|pick) (?:an?|the|between|how|which) ", subject
    )
    if not asks and (pattern(states).match(subject) or is_verdict(subject)):
        return True
    if asks and _OPEN_QUESTION.match(subject) and not named_in(subject, candidates):
        return False
    if len(named := named_in(subject, candidates)) > 1:
        return winner in named and not asks and not re.search(r"(?i)\b(?:or|vs|versus|and|oder|ou|o)\b", subject)
    if winner and len(words(subject) & words(f"{winner.name} {joined(winner.said[:1])}")) > 1:
        return True
    # A word that the context has no need of, and the decision has, belongs to the answer.
    answer = own_words(winner, candidates) if winner else words(outcome)
    return singles_out(subject, candidates, winner) or bool((words(subject) & answer) - words(context) - _ANY_TOPIC)


def neutral_subject(subject: str, answer: set[str]) -> str:
    """The Y of "Use X for Y"."""
    purpose = pattern(r"<deciding verb> .+? (?:for|as|pour|comme|para|como|für|als) (.+)").match(subject)
    if not purpose or pattern(r"\b<comparing>\b").search(subject) or (answer and answer <= words(purpose[1])):
        return ""
    return purpose[1][:1].upper() + purpose[1][1:]


def stand_in_title(question: str, names: list[str], opening: str) -> str:
    """Made of what the seats get anyway. `opening` is the context's first sentence."""
    choice = f"{', '.join(names[:-1])} or {names[-1]}" if names[1:] else ""
    for title in (question, choice):
        if 0 < len(title) <= 90:
            return title
    opening = plain(opening[:500]).strip(" .:") or UNTITLED
    return shorten(opening, 80, placeholder="…") if " " in opening[:40] else opening[:40]


def question_in(lines: list[Line]) -> Line | None:
    """The questions in the last paragraph that asks any."""
    for block in reversed(list(blocks(lines))):
        text = " ".join(line.text.strip() for line in block)
        mark = BULLET.match(text)
        parts = [part.strip(" *_>") for part in sentences(text[mark.end() if mark else 0 :])]
        if not block[0].code and (asked := [part for part in parts if part.endswith(("?", "？"))]):
            return Line(block[0].number, " ".join(asked))
    return None


def neutral_file_name(framing: Framing) -> str:
    """Seats and guests see it beside each quote, and `0007-use-valkey.md` would tell them the outcome."""
    path = PurePath(framing.file)
    told = {word for word in words(framing.file) if not word.isdigit()} - words(framing.title)
    if told <= words("md markdown rst adoc txt doc docs adr adrs decision decisions architecture record stdin"):
        return framing.file
    number = re.match(r"(?i)(?:[a-z]{1,5}[-_]?)?\d+", path.name)
    return f"{number[0]}-…{path.suffix}" if number else "the record"
