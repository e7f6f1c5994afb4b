"""The options of an RFC or a PEP: its proposal, its real alternatives, and doing nothing."""

import re

from plenum.core.formats.framing.decided.candidates import Candidate, keeps_things, short_name
from plenum.core.formats.framing.decided.verdicts import first_sentence, paragraphs, sentences
from plenum.core.formats.framing.decided.withholding import Withholding
from plenum.core.formats.framing.decided.words import words
from plenum.core.formats.framing.markup import plain
from plenum.core.formats.framing.outline import Line

_PROPOSES = re.compile(
    r"(?i)(?:here,? |(?:in|with) this \w+,? )?(?:(?:this|the) (?:\w+ )?(?:rfc|pep|kep|proposal|document)|we|i) "
    r"(?:would like to )?(?:proposes?|suggests?|aims)(?: to| that)? "
    r"|this (?:(?:rfc|pep|kep|proposal) (?:is )?|is a proposal to |proposes (?:to )?)"
)
_SETS_THE_SCENE = re.compile(r"(?i)(?:the|this|there|it|we|currently|today|by|when|in|at|as|since)\b")


def add_proposal(candidates: list[Candidate], title: str, summary: list[Line], is_slug: bool) -> Candidate:
    """A feature's name, such as `const_panic`, says too little: it gives way to the summary's words for the change."""
    proposing = next((said for text in paragraphs(summary) for said in sentences(text) if _PROPOSES.match(said)), "")
    sentence = plain(proposing or first_sentence(summary))
    sentence = sentence[lead.end() :] if (lead := _PROPOSES.match(sentence)) else sentence
    sentence = sentence[:1].upper() + sentence[1:]
    line = summary[0].number if summary else 1
    described = short_name(re.split(r", (?:it|which|so|thus|such as|as|\w+ing) ", sentence)[0])
    # What is left of a sentence that was cut at its first words, such as "In", names nothing.
    described = described if described[3:] and words(described) else ""
    fits = described and not described.endswith("…") and (proposing or not _SETS_THE_SCENE.match(sentence))
    if title and not (is_slug and fits):
        proposal = Candidate(title, line, [Line(line, sentence)])
    else:
        proposal = Candidate(described or "Make the change", line)
    if not any(map(keeps_things, candidates)):
        candidates.append(Candidate("Keep things as they are", line, [Line(line, "Make no change.")]))
    candidates.append(proposal)
    return proposal


def drop_variants(candidates: list[Candidate], text: str, context: str, withholding: Withholding) -> None:
    """An alternative in terms that the design coined takes the proposal for granted, and only varies a part of it."""
    rows = text.split("\n")
    design = "\n".join(rows[: min((one.line for one in candidates), default=1) - 1])
    for one in list(candidates):
        terms = re.findall(r"`([^`]{2,60})`", "".join(sentences(rows[one.line - 1][:300].lstrip("1234567890. "))[:1]))
        coined = any(term not in context and design.count(f"`{term}`") > 1 for term in terms)
        if coined and withholding.holds(one.name, one.line, "a variant of the proposal"):
            candidates.remove(one)
