"""Finds what a record chose, and lays the options out so that nothing sets that one apart."""

import re
from collections.abc import Callable
from textwrap import dedent

from plenum.core.formats.framing.decided.candidates import Candidate, by_label, keeps_things, short_name
from plenum.core.formats.framing.decided.sections import OPTION_LABEL
from plenum.core.formats.framing.decided.verdicts import blocks, is_verdict, label_of, sentences, sift
from plenum.core.formats.framing.decided.withholding import Withholding
from plenum.core.formats.framing.decided.words import pattern, words
from plenum.core.formats.framing.markup import plain
from plenum.core.formats.framing.model import OPTION_IDS, Option
from plenum.core.formats.framing.outline import BULLET, Line, joined

DETAILS = "option details"
_WE_WILL = re.compile(
    r"(?i)(?:we|i|the team)(?:'ll|’ll|'ve| will| shall| have| has| are going to)? "
    r"(?:(?:decided?|chosen?|choose|agreed|opted|selected|propose)(?: to| on| for| that)? )?(?:go with )?"
)
_PROPOSES = re.compile(
    r"(?i)(?:(?:this|the) (?:\w+ )?(?:rfc|pep|kep|proposal|document)|we|i) (?:proposes?|suggests?|aims)(?: to| that)? "
)


def first_sentence(lines: list[Line]) -> str:
    for block in blocks(lines):
        text = " ".join(line.text.strip() for line in block)
        if not block[0].code and re.search(r"\w", text) and not re.match(r"\[[^\]]+\]: |\.\. |\||!|<", text):
            mark = BULLET.match(text)
            return sentences(text[mark.end() if mark else 0 :] or text)[0].strip()
    return ""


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


def unlisted_choice(outcome: list[Line], title: str, title_tells: bool) -> str:
    """A name for a choice that the record does not list among its options."""
    if stated := stated_in(title):
        return stated
    if title_tells and not title.endswith(("?", "？")):
        return _claim(title)
    sentence = _claim(plain(first_sentence(outcome)))
    lead = _WE_WILL.match(sentence)
    name = short_name(sentence[lead.end() :] if lead else sentence)
    usable = len(name.split()) > 2 or lead or not name.isascii()
    return name[:1].upper() + name[1:] if usable and not sentence.endswith(":") and not is_verdict(name) else ""


def with_proposal(candidates: list[Candidate], title: str, summary: list[Line]) -> Candidate:
    """Adds an RFC's proposal to its alternatives, and doing nothing, which is always one."""
    sentence = plain(first_sentence(summary))
    lead = _PROPOSES.match(sentence) or re.match(
        r"(?i)this (?:(?:rfc|pep|kep|proposal) (?:is )?|is a proposal to )", sentence
    )
    sentence = sentence[lead.end() :] if lead else sentence
    sentence = sentence[:1].upper() + sentence[1:]
    line = summary[0].number if summary else 1
    proposal = Candidate(title or short_name(sentence) or "Make the change", line, [Line(line, sentence)] * bool(title))
    if not any(map(keeps_things, candidates)):
        candidates.append(Candidate("Keep things as they are", line, [Line(line, "Make no change.")]))
    candidates.append(proposal)
    return proposal


def details_of(
    candidates: list[Candidate],
    winner: Candidate | None,
    one_sided: bool,
    known: Callable[[str], bool],
    withholding: Withholding,
) -> list[str]:
    """`one_sided`: the record lists only what lost, so all that it says of those is why they did."""
    asked = len(withholding.put_back)
    for one in candidates:
        one.said = sift(one.said, withholding, known)
    details = [dedent(joined(_without_bare_labels(one.said))) for one in candidates]
    described = [bool(re.search(r"\w", re.sub(r"https?://\S+", "", detail))) for detail in details]
    if not any(details) or len(withholding.put_back) > asked:
        return details
    alone = [one for one, has in zip(candidates, described, strict=True) if described.count(has) == 1]
    line = min(one.line for one in candidates)
    if one_sided:
        if not withholding.holds(DETAILS, line, "written to explain why the others lost"):
            return details
        gists = [first_sentence(one.said) for one in candidates]
        judged = pattern("<judging>").search(" ".join(gists))
        return gists if winner and all(gists) and not judged else [""] * len(candidates)
    stands_out = len(candidates) > 1 and (winner in alone if winner else bool(alone))
    if stands_out and withholding.holds(DETAILS, line, "one option alone has them, or lacks them"):
        return [""] * len(candidates)
    return details


def _without_bare_labels(lines: list[Line]) -> list[Line]:
    """Less a last label whose text was withheld, and the gaps that withholding left."""
    kept = [line for at, line in enumerate(lines) if line.code or line.text or (at and lines[at - 1].text)]
    while kept and not kept[-1].code and (not kept[-1].text or (label_of(kept[-1].text) or ("", "x"))[1] == ""):
        kept.pop()
    return kept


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
