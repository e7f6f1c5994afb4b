"""A title, a question and a file name that do not name the winner."""

import re
from pathlib import PurePath
from unicodedata import east_asian_width

from plenum.core.formats.framing.decided.candidates import Candidate
from plenum.core.formats.framing.decided.choice import named_in, own_words
from plenum.core.formats.framing.decided.naming import mentions
from plenum.core.formats.framing.decided.verdicts import blocks, first_sentence, is_verdict, sentences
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
_OPEN_QUESTION = re.compile(r"(?i)¿?(?:how|which|where|what|wie|welche\w?|wo|cómo|qué|cuál|dónde|comment|quel\w*) ")


def subject_of(title: str) -> str:
    """The title less its number and its kind."""
    return _FILING.sub("", title[:600]).strip().rstrip(".")


def singles_out(text: str, candidates: list[Candidate], winner: Candidate | None) -> bool:
    """It names the winner and no other option. Where the winner is not known, any option named alone may be it."""
    named = named_in(text, candidates)
    return len(named) == 1 and winner in (None, named[0])


def states(subject: str) -> bool:
    """It is an order or a claim, and no topic."""
    stating = r"(?:<deciding verb>|<stating verb>)\b|使用|采用|.*(?:\b<comparing>\b|<statement>)"
    return bool(pattern(stating).match(subject)) or is_verdict(subject)


def title_tells(
    subject: str, candidates: list[Candidate], winner: Candidate | None, context: str, outcome: str, taken: str
) -> bool:
    """`taken` is the name that the decision gives its choice, if it gives one."""
    asks = subject.endswith(("?", "？")) or re.match(
        "(?i)(?:choose|select|pick) (?:an?|the|between|how|which) |how to ", subject
    )
    # "Why X?" asks for the reasons of a choice that is made.
    if (not asks and states(subject)) or re.match(r"(?i)¿?(?:why|warum|pourquoi|por qu[eé]) ", subject):
        return True
    if asks and _OPEN_QUESTION.match(subject) and not named_in(subject, candidates):
        return False
    if len(named := named_in(subject, candidates)) > 1:
        return winner in named and not asks and not re.search(r"(?i)\b(?:or|vs|versus|and|oder|ou|o)\b", subject)
    if not winner and (mentions(taken.lower(), subject) or _repeats(subject, outcome, context)):
        return True
    if winner:
        beside = " ".join(line.text for line in winner.said if line.number == winner.line)
        shared = words(subject) & words(f"{winner.name} {beside}")
        if len(shared) > 1 and shared.difference(*(words(one.name) for one in candidates if one is not winner)):
            return True
    # A word that the context has no need of, and the decision has, belongs to the answer.
    if winner:
        answer = own_words(winner, candidates)
        return singles_out(subject, candidates, winner) or bool(_new_words(subject, context) & answer)
    if any(one.listing == "options" for one in candidates) and singles_out(subject, candidates, None):
        return True
    head, opening = re.split("(?i) for ", subject)[0], (sentences(context.strip()) or [""])[0]
    from_decision = _new_words(head, context) - _new_words(head, outcome)
    return bool(from_decision or _new_words(head, opening) & words(taken))


def _repeats(subject: str, outcome: str, context: str) -> bool:
    """The decision opens with nearly all of the title's words, and the context does not."""
    decision, problem = ((sentences(text.strip()) or [""])[0] for text in (outcome, context))
    own, claim = words(subject), words(pattern(" <purpose> ").split(decision)[0])
    return len(own) > 1 and len(own & claim) >= 0.8 * len(own) and not own <= words(problem)


def _new_words(text: str, context: str) -> set[str]:
    """Those that the context does not use, in any ending or as part of a compound."""
    context = context.casefold()
    unused = (word for word in words(text) - words(context) if not pattern("<any topic>").fullmatch(word))
    return {word for word in unused if len(word) < 5 or word.removesuffix("ing")[:6] not in context}


def topic_of(subject: str, answer: set[str], context: str) -> str:
    """What a title says was to be decided: "Search" from "Use Lunr for search", or from "Search: Lunr".

    `answer` holds the words that name the choice.
    """
    if subject.endswith(("?", "？")):
        return ""
    said = pattern(r",? \(?(?:<comparing>|<reason>|not)\b| and <stating verb> ").split(subject)[0]
    verb = pattern("(<deciding verb>) |<stating verb> (?:<article> )?").match(said)
    purpose = pattern(r" <purpose> (?:<article> )?(.+?)(?: <means> .*| ?[:(].*)?$").search(said)
    # With no verb such as "use", what follows "para" may be where they moved to.
    known = purpose and ((verb and verb[1]) or not _new_words(purpose[1], context))
    if purpose and known and words(purpose[1]) and not (answer and answer <= words(purpose[1])):
        return _capital(purpose[1])
    pieces = pattern(r" ?[:：] ?| [-–—] | \((?=[^()]*\)$)|\)$| <joint> [^:：]*").split(
        said[verb.end() if verb else 0 :]
    )
    # What is used is the answer, and so is a title of one piece with no verb.
    for piece in pieces[bool(verb and verb[1]) :] if verb or pieces[1:] else ():
        if (
            re.search(r"[^\W\d]", piece)
            and words(piece)
            and not words(piece) & answer
            and not _new_words(piece, context)
        ):
            return _capital(piece.strip())
    return ""


def shared_run(subject: str, answer: set[str], context: str) -> str:
    """The title's longest run of words that the context has too: "Git repos" from "Use bare git repos"."""
    parts, opening = (
        pattern(r" <means> |,? \(?(?:<comparing>|not)\b").split(subject)[0].split()[:20],
        (sentences(context) or [""])[0],
    )
    # A phrase ends in the noun that it is about.
    ends = [at for at, word in enumerate([*parts, "for"]) if pattern("<joint>").fullmatch(word)]
    runs = (
        parts[end - size : end] for size in (4, 3, 2, 1) for end in ends if size <= end and size < len(subject.split())
    )
    for run in runs:
        text = " ".join(run)
        neutral = not words(text) & answer or (not answer <= words(text) and mentions(text, opening))
        if words(run[0]) and words(run[-1]) and neutral and mentions(text.lower(), context if run[1:] else opening):
            return _capital(text)
    return ""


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
    told = {word for word in words(framing.file) if not word.isdigit()} - words(title)
    if told <= words("md markdown rst adoc txt doc docs adr adrs decision decisions architecture record stdin"):
        return framing.file
    number = re.match(r"(?i)(?:[a-z]{1,5}[-_]?)?\d+", path.name)
    return f"{number[0]}-…{path.suffix}" if number else "the record"
