"""Finds what a record chose, and lays the options out so that nothing sets that one apart."""

import re
from math import log
from statistics import median

from plenum.core.formats.framing.decided.candidates import Candidate, by_label, short_name
from plenum.core.formats.framing.decided.sections import OPTION_LABEL
from plenum.core.formats.framing.decided.verdicts import first_sentence, is_verdict, sentences
from plenum.core.formats.framing.decided.words import pattern, words
from plenum.core.formats.framing.markup import plain
from plenum.core.formats.framing.model import OPTION_IDS, Option
from plenum.core.formats.framing.outline import Line, joined

_SHORT_NAME = 25
_WE_WILL = re.compile(
    r"(?i)(?:(?:we|i|the team)(?:'ll|’ll|'ve| will| shall| have| has| are going to)?|\S+ will(?= use| adopt)) "
    r"(?:(?:decided?|chosen?|choose|agreed|opted|selected|propose)(?: to| on| for| that)? )?(?:go with )?"
)


def named_choice(outcome: list[Line], links: frozenset[str]) -> str:
    """The X of `Chosen option: "X", because …`."""
    found = pattern(r"<choice label>\W{0,3}[:：][*_ ]*(.{1,400})").search(" ".join(line.text for line in outcome[:200]))
    if not found:
        return ""
    quoted = re.match(r"[\"“„«「](.+?)[\"”“»」]", found[1])
    return plain(quoted[1] if quoted else _claim(sentences(found[1])[0]), links).strip(" .,\"'*")


def _claim(sentence: str) -> str:
    """Less its reasons, and what it sets the choice against."""
    return pattern(r",? \b(?:<reason>|<comparing>|and not)\b").split(sentence)[0]


def winner_among(candidates: list[Candidate], named: str, outcome: list[Line], title: str) -> Candidate | None:
    if len(marked := [one for one in candidates if one.marked]) == 1:
        return marked[0]
    standing = [one for one in candidates if one.listing != "rejected"]
    # A list of alternatives mostly leaves the choice out, so a few shared words do not put it there.
    complete = [one for one in standing if one.listing != "alternatives"]
    opening = _claim(plain(first_sentence(outcome)))
    tries = [(named, standing), (opening, standing), (_claim(title), standing), (joined(outcome[:12]), complete)]
    if pattern("<deciding verb> ").match(title) and not any(
        words(one.name) & words(stated_in(title)) for one in standing
    ):
        tries.pop()
    for said, among in tries[:1] if named else tries:
        labels = (OPTION_LABEL.match(said, word.start()) for word in re.finditer(r"\b\w", said[:600]))
        if (label := next(filter(None, labels), None)) and (one := by_label(label[1], among)):
            return one
        spoken = words(said)
        scores = [(_share(one, candidates, spoken), len(words(one.name) & spoken), one) for one in among]
        share, _, best = max(scores, key=lambda score: score[:2], default=(0, 0, None))
        if best and share >= (0.5 if best in complete else 0.9):
            return best
        if said == named and (fuller := [one for one in among if spoken and spoken <= words(one.name)]):
            return fuller[0]
    return None


def own_words(one: Candidate, candidates: list[Candidate]) -> set[str]:
    """Those of its name that no other option's has."""
    name = words(re.sub(r"\(.*\)", "", one.name)) or words(one.name)
    return name.difference(*(words(other.name) for other in candidates if other is not one)) or name


def _share(one: Candidate, candidates: list[Candidate], spoken: set[str]) -> float:
    own = own_words(one, candidates)
    return len(own & spoken) / max(len(own), 1)


def named_in(text: str, candidates: list[Candidate]) -> list[Candidate]:
    spoken = words(text)
    return [one for one in candidates if _share(one, candidates, spoken) >= 0.5]


def stated_in(title: str) -> str:
    """The X of "Use X for Y"."""
    stated = pattern(r"<deciding verb> (.+?)(?: (?:for|as|pour|para|como|für|als) .*)?$").match(_claim(title))
    return stated[1] if stated else ""


def taken_in(outcome: list[Line]) -> str:
    """The X of a decision that opens "We will use X for Y", or that is X and no more."""
    sentence = _claim(plain(first_sentence(outcome)[:600]))
    if len(sentence.split()) <= 2 and sentence.isascii() and not sentence.endswith(":"):
        return pattern("^(?:<deciding verb>|<taking>) ").sub("", sentence).rstrip(".")
    found = pattern(
        r"(?<!not )(?<!n.t )(?<!never )(?<!longer )\b(?:<deciding verb>|<taking>) (?:(?:to )?<deciding verb> )?"
        r"(?:<article> )?"
        r"(.+?)(?= <joint> |[,;:(]| [-–—] |\.?$)"
        r"|([a-z][a-z\d .+-]*?) ?を(?:採用|使用|利用)|(?:使用|采用) ?([a-z][a-z\d .+-]*)"
    ).search(sentence)
    return found[found.lastindex].strip() if found and found.lastindex else ""


def set_against(title: str) -> list[str]:
    """The X and Y of "X instead of Y"."""
    sides = re.split(r"(?i),? (?:instead of|rather than|anstelle von|statt|au lieu de|en (?:lugar|vez) de) ", title)
    if len(sides) != 2 or title.endswith(("?", "？")):
        return []
    chosen = pattern("^<deciding verb> ").sub("", sides[0])
    # What both are for would otherwise describe the loser alone, and an article would set it apart.
    other = re.sub(r"(?i)^(?:an?|the) | for .*", "", sides[1])
    names = [re.sub(r"(?i)^(?:an?|the) ", "", chosen), other]
    distinct = all(names) and names[0].casefold() != other.casefold()
    return [name[0].upper() + name[1:] if name.split()[0].islower() else name for name in names] if distinct else []


def unlisted_choice(outcome: list[Line], title: str, title_tells: bool, rivals: list[Candidate]) -> str:
    """A name for a choice that the record does not list: the one most like its rivals' in length, so as to blend in."""
    sentence = _claim(plain(first_sentence(outcome)))
    lead = _WE_WILL.match(sentence) or pattern(r"(?:\w+ ){0,3}<verdict>(?:,| de| que)? ").match(sentence)
    clause = short_name((sentence[lead.end() :] if lead else sentence).partition(", which ")[0])
    usable = (len(clause.split()) > 2 or lead or not clause.isascii()) and not is_verdict(clause)
    taken = taken_in(outcome)
    stating = title.endswith(("?", "？")) or pattern("<statement>").search(title)
    names = [
        stated_in(title) or (_claim(title) if title_tells and not stating else ""),
        taken if len(taken.split()) > 1 or lead or title_tells else "",
    ]
    usual = median(len(one.name) for one in rivals)
    if usable and not sentence.endswith(":") and (usual > _SHORT_NAME or not any(names)):
        names.append(clause)
    return min(filter(None, names), key=lambda name: abs(log(len(name) / max(usual, 1))), default="")


def laid_out(candidates: list[Candidate], details: list[str], prose: str, decided: bool) -> tuple[Option, ...]:
    """In the order of the alphabet, since writers put the winner first or last. Labels that the text cites stay."""
    cited = re.search(
        r"(?i)\b(?:option|alternative|variante|opción|opção) (?:\d|(?-i:[A-I]))\b", " ".join([prose, *details])
    )
    pairs = list(zip(candidates, details, strict=True))
    labelled = cited and all(one.label for one in candidates)
    if decided and not labelled:
        pairs.sort(key=lambda pair: pair[0].name.casefold())
    return tuple(
        Option(id=id, name=f"Option {one.label}: {one.name}" if labelled else one.name, detail=detail)
        for id, (one, detail) in zip(OPTION_IDS, pairs, strict=False)
    )
