"""A title, a question and a file name that do not name the winner."""

import re
from pathlib import PurePath
from unicodedata import east_asian_width

from plenum.core.formats.framing.decided.candidates import Candidate
from plenum.core.formats.framing.decided.choice import named_in
from plenum.core.formats.framing.decided.naming import mentions
from plenum.core.formats.framing.decided.neutral import Neutrality, missing, states, topic_words
from plenum.core.formats.framing.decided.verdicts import blocks, first_sentence, sentences
from plenum.core.formats.framing.decided.words import pattern, words
from plenum.core.formats.framing.markup import plain
from plenum.core.formats.framing.model import Framing
from plenum.core.formats.framing.outline import BULLET, Line

UNTITLED = "An open decision"
_FILING = re.compile(
    r"(?i)^[^\w\[`\"“«„¿]*(?:\[?(?:[\w-]+-)?(?:\w?\w?dr|rfc|kep|pep|d)[-_ ]?#?\d[\d.-]*\]?(?: ?[.:：·•|–—-])? ?"
    r"|\d+ ?[.:·–—-] |0\d+ |9(?:\.\d+)+\.? |(?:\w+ ){0,3}decision record #?\d+ ?[.:–—-] "
    r"|(?:(?:architectur\w+ )?decision record(?: \(adr\))?|adr|rfc|proposal|decision)(?::| [-–—]| for) )*"
)
_LETTERS = re.compile(r"[^\W\d_]+")
_ANY_FILE = "md markdown rst adoc txt doc docs adr adrs decision decisions architecture record stdin"


def subject_of(title: str) -> str:
    """The title less its number and its kind."""
    return _FILING.sub("", title[:600]).strip().rstrip(".")


def singles_out(text: str, candidates: list[Candidate], winner: Candidate | None) -> bool:
    """It names the winner and no other option. Where the winner is not known, any option named alone may be it."""
    named = named_in(text, candidates)
    return len(named) == 1 and winner in (None, named[0])


def topic_of(subject: str, neutral: Neutrality) -> str:
    """What a title says was to be decided: "Search" from "Use Lunr for search", or from "Search: Lunr"."""
    if subject.endswith(("?", "？")):
        return ""
    said = pattern(r",? \(?(?:<comparing>|<reason>|not)\b| and <stating verb> ").split(subject)[0]
    verb = pattern("(<deciding verb>) |<stating verb> (?:<article> )?").match(said)
    used = bool(verb and verb[1])
    purpose = pattern(r" <purpose> (?:<article> )?(.+?)(?: <means> .*| ?[:(].*)?$").search(said)
    # With no verb such as "use", what follows "para" may be where they moved to.
    if used and purpose and words(purpose[1]) and not (neutral.answer and neutral.answer <= words(purpose[1])):
        return _capital(purpose[1])
    pieces = pattern(r" ?[:：] ?| [-–—] | \((?=[^()]*\)$)|\)$| <joint> [^:：]*").split(
        said[verb.end() if verb else 0 :]
    )
    # What is used is the answer, and so is a title of one piece with no verb.
    parts = [*(purpose.groups() if purpose else ()), *(pieces[used:] if verb or pieces[1:] else ())]
    return next((_capital(part.strip()) for part in parts if _is_known(part, neutral)), "")


def shared_run(subject: str, neutral: Neutrality) -> str:
    """The title's longest run of words that the context has too: "Git repos" from "Use bare git repos"."""
    parts = pattern(r" <means> |,? \(?(?:<comparing>|not)\b").split(subject)[0].split()[:20]
    # A phrase ends in the noun that it is about.
    ends = [at for at, word in enumerate([*parts, "for"]) if pattern("<joint>").fullmatch(word)]
    runs = (
        parts[end - size : end] for size in (4, 3, 2, 1) for end in ends if size <= end and size < len(subject.split())
    )
    for run in runs:
        text, source = " ".join(run), neutral.context if run[1:] else neutral.problem
        if words(run[0]) and words(run[-1]) and mentions(text.lower(), source) and _is_known(text, neutral):
            return _capital(text)
    return ""


def _is_known(part: str, neutral: Neutrality) -> bool:
    own = topic_words(part)
    return bool(own) and not missing(own, neutral.context) and not states(part) and neutral.is_topic(part)


def stand_in_title(run: str, question: str, names: list[str], context: list[Line]) -> str:
    """For a title with no topic: made of what the seats get anyway, and never cut off. `run` is the last resort."""
    names = [re.sub(r" \(.*\)$", "", name) for name in names]
    opening = re.sub(r" \([^()]*\)", "", plain(first_sentence(context)[:500]))
    opening = re.split(r"[:;] |：|,? (?:which|because|but) ", opening)[0].strip(" .。")
    titles = (
        question,
        f"{', '.join(names[:-1])} or {names[-1]}" if len(set(names)) == len(names) > 1 else "",
        opening if _width(opening) > 20 and not opening.endswith(":") else "",
    )
    return next((title for most in (80, 130) for title in titles if 0 < _width(title) <= most), run or UNTITLED)


def _width(text: str) -> int:
    return len(text) + sum(east_asian_width(char) == "W" for char in text)


def _capital(text: str) -> str:
    return text[0].upper() + text[1:] if text.split()[0].islower() else text


def question_in(lines: list[Line]) -> Line | None:
    """The questions in the last paragraph that asks any."""
    for block in reversed(list(blocks(lines))):
        text = " ".join(line.text.strip() for line in block)
        mark = BULLET.match(text)
        parts = [part.replace("**", "").strip(" *_>") for part in sentences(text[mark.end() if mark else 0 :])]
        if not block[0].code and (asked := [part for part in parts if part.endswith(("?", "？"))]):
            # "But where?" needs the sentence before it.
            lead = parts[: parts.index(asked[0])][-1:] if _width(" ".join(asked)) < 20 else []
            return Line(block[0].number, " ".join([*lead, *asked]))
    return None


def neutral_file_name(framing: Framing) -> str:
    """Seats and guests see it beside each quote, and `0007-use-valkey.md` would tell them the outcome."""
    path = PurePath(framing.file)
    # A stand-in for the title may name every option, and the file only the winner.
    title = "" if any(part.name == "title" for part in framing.withheld) else framing.title
    known = {*_LETTERS.findall(title.casefold()), *_ANY_FILE.split()}
    if known.issuperset(_LETTERS.findall(framing.file.casefold())):
        return framing.file
    number = re.match(r"(?i)(?:(?:\w?\w?dr|rfc|kep|pep)[-_]?)?\d+(?![^\W_])", path.name)
    return f"{number[0]}-…{path.suffix}" if number else "the record"
