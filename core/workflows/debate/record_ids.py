"""The record lists no claim by its id, so an id in somebody's prose would point at nothing."""

import re

from plenum.core.workflows.debate.claims import Claim, point_of
from plenum.core.workflows.debate.state import State

# Not a part of a longer name, such as c5.xlarge or logs/c5.
_ID = re.compile(r"(?<![\w./-])[A-Za-z]{1,2}\d+(?![\w]|[.-][A-Za-z]{3})")
_ASIDE = re.compile(r" ?[(\[]([^()\[\]]*)[)\]]")
_FILLER = re.compile(r"(?i)\b(?:see|also|and|per|cf|claims?|facts?|challenges?)\b|\W")


class Ids:
    def __init__(self, state: State) -> None:
        meanings = {id: _quoted(text) for id, text in state.constraints.items()}
        meanings |= {id: _quoted(each.text) for id, each in state.questions.items()}
        meanings |= {id: _quoted(each.point) for id, each in state.challenges.items()}
        meanings |= {id: _meaning(claim) for id, claim in state.claims.items()}
        # A word of the user's own, such as a machine called c5, is no id.
        framing = state.framing
        theirs = " ".join([framing.question, framing.context, *(f"{it.name} {it.detail}" for it in framing.options)])
        self._meanings = {id: meanings[id] for id in meanings.keys() - set(_ID.findall(theirs))}

    def replaced(self, text: str) -> str:
        """A model's prose: a citation in brackets goes, and an id in a sentence gives way to what it stands for."""
        return _ID.sub(lambda id: self._explain(id[0]) or id[0], self._uncited(text))

    def explained(self, text: str) -> str:
        """A person's words, all of them, with each id explained."""
        return _ID.sub(lambda id: f"{id[0]} ({said})" if (said := self._explain(id[0])) else id[0], text)

    def _explain(self, id: str) -> str:
        meaning = self._uncited(self._meanings.get(id, ""))
        return _ID.sub(lambda inner: "another point" if inner[0] in self._meanings else inner[0], meaning)

    def _uncited(self, text: str) -> str:
        def kept(aside: re.Match[str]) -> str:
            rest = _ID.sub(lambda id: "" if id[0] in self._meanings else id[0], aside[1])
            return "" if rest != aside[1] and not _FILLER.sub("", rest) else aside[0]

        return _ASIDE.sub(kept, text)


def _meaning(claim: Claim) -> str:
    if claim.struck:
        return "a claim that was struck"
    if claim.answers:
        return f"the answer {_quoted(claim.answers[1])} to {_quoted(claim.answers[0])}"
    return _quoted(claim.point) if claim.survives else f"the conceded claim {_quoted(claim.point)}"


def _quoted(text: str) -> str:
    return f'"{point_of(text).rstrip(".")}"'
