"""Whether a title or a driver is known to leave a record's decision open.

Its words are compared with those of the problem, the options and the decision, which takes no vocabulary.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from plenum.core.formats.framing.decided.candidates import Candidate
from plenum.core.formats.framing.decided.choice import named_in
from plenum.core.formats.framing.decided.naming import mentions
from plenum.core.formats.framing.decided.verdicts import is_verdict
from plenum.core.formats.framing.decided.words import pattern, words

_NAME = re.compile(r"(?<=\w )[A-Z]\w+|\b\w+[A-Z\d]\w*")


def states(subject: str) -> bool:
    """It is an order or a claim, and no topic."""
    stating = r"(?:\[.*?\] )?(?:<deciding verb>|<stating verb>)\b|使用|采用|.*(?:\b<comparing>\b|<statement>)"
    return bool(pattern(stating).match(subject)) or is_verdict(subject)


def missing(among: set[str], text: str) -> set[str]:
    """The words that the text does not use, in any ending or as part of a compound."""
    if not among:
        return set()
    folded, used = _read(text)
    return {word for word in among - used if len(word) < 5 or word.removesuffix("ing")[:6] not in folded}


@lru_cache(maxsize=8)
def _read(text: str) -> tuple[str, set[str]]:
    """The same context is asked about for each driver and each piece of the title."""
    return text.casefold(), words(text)


def topic_words(text: str) -> set[str]:
    """Less those that any title may have, such as "strategy"."""
    return {word for word in words(text) if not pattern("<any topic>").fullmatch(word)}


@dataclass(frozen=True)
class Neutrality:
    subject: str
    """The record's title, less its number."""
    problem: str
    """How the context opens, and its question."""
    context: str
    """All that is known to come before the decision."""
    decision: list[str]
    """Its first paragraphs: one at least."""
    answer: set[str]
    """The words that tell the choice from the other options. Empty if the choice was not found."""
    options: list[Candidate]
    listed: Candidate | None
    """The winner, if the record itself lists it beside a rival."""

    def allows_title(self) -> bool:
        """It names several options alike, asks an open question, or is a topic."""
        subject = self.subject
        if pattern("¿?<asking why> ").match(subject):
            return False
        is_open = subject.endswith(("?", "？")) or not states(subject)
        sides = pattern(r" <either>\.? ").split(subject)
        if is_open and sides[1:] and (named_in(subject, self.options)[1:] or len(subject.split()) == 3):
            return True
        if pattern("¿?<open question> ").match(subject):
            return not self._names_answer(subject)
        return is_open and self.is_topic(subject)

    def is_topic(self, text: str) -> bool:
        """Each word is the problem's, or else is known not to be the decision's."""
        beyond = missing(topic_words(text), self.problem) - self._inside_names(text)
        new = missing(beyond, self.context)
        if self._names_answer(text) or any(map(self._takes_a_side, beyond)):
            return False
        # Words from nowhere may be the choice in other terms. The less is known of it, the fewer pass.
        if len(new) > (3 if self.listed else 2 if self.answer else 1):
            return False
        if self.listed:
            # Its name is known. The decision's opening is read only in case the wrong one was taken for the winner.
            return new == missing(new, self.decision[0])
        return beyond == missing(beyond, self.decision[0]) and new == missing(new, " ".join(self.decision))

    def title_is_the_choice(self) -> bool:
        """More than a doubt: it gives an order, or the decision repeats it or alone explains a word of it."""
        own = topic_words(self.subject)
        new = missing(own, self.context)
        repeated = 4 * len(missing(own, self.decision[0])) <= len(own) or new != missing(new, " ".join(self.decision))
        return not self.allows_title() and (states(self.subject) or repeated)

    def allows_driver(self, driver: str) -> bool:
        """It weighs a rival too, or has neither most of the choice's words nor a name that the choice brings."""
        shared = missing(topic_words(driver) & self.answer, self.problem)
        names = words(" ".join([*_NAME.findall(driver), *self.subject.split()[states(self.subject) :]]))
        if 2 * len(shared) <= len(self.answer) and not missing(shared & names, self.context):
            return True
        return bool(self.listed) and any(one is not self.listed for one in named_in(driver, self.options))

    def _inside_names(self, text: str) -> set[str]:
        """The context may give in full a name that it opened without, as in "data [science] pipelines"."""
        parts = text.split()
        runs = (parts[at : at + 3] for at in range(len(parts) - 2))
        whole = (run for run in runs if all(map(topic_words, run)) and mentions(" ".join(run), self.context))
        return {
            word for run in whole if not missing(words(f"{run[0]} {run[2]}"), self.problem) for word in words(run[1])
        }

    def _names_answer(self, text: str) -> bool:
        """One word of a long name may be its topic, if the problem has it too."""
        shared = self.answer - missing(self.answer, " ".join([*topic_words(text), *re.findall(r"\b\d+\b", text)]))
        return len(shared) >= min(2, max(len(self.answer) / 2, 1)) or bool(missing(shared, self.problem))

    def _takes_a_side(self, word: str) -> bool:
        having = {word in words(one.name) for one in self.options}
        return bool(self.listed) and len(having) > 1
