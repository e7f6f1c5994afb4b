"""The acts that change what the seats know: facts, evidence, options, claims and weights."""

import re
import shlex
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from plenum.core.engine.acts import Act, Parsed
from plenum.core.engine.commands import first_word, id_and_text, known_seat
from plenum.core.errors import BadInput, suggestion
from plenum.core.formats.evidence import Evidence, load_evidence
from plenum.core.formats.framing.model import MAX_OPTIONS, Option
from plenum.core.text.plain import one_line
from plenum.core.text.quotes import Source
from plenum.core.values import Json
from plenum.core.workflows.debate.acts.parts import Reopening, known_claim, known_option, need, pick
from plenum.core.workflows.debate.claims import Quote, answered
from plenum.core.workflows.debate.criteria import reweighted
from plenum.core.workflows.debate.progress import add_given, add_option
from plenum.core.workflows.debate.seats import seat_and_path, without_dossiers
from plenum.core.workflows.debate.state import Note, State, is_hybrid


class Fact(Reopening, usage="/fact TEXT", help="Tell every seat something that is true"):
    text: str

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        text = need(text, "/fact We have budget for one managed service")
        return cls(text=text), f"added a fact: {text}"

    def change(self, state: State) -> None:
        add_given(state, self.by, "fact", self.text)


class AnswerQuestion(Reopening, usage="/answer QUESTION TEXT", help="Answer a seat's question; that becomes a fact"):
    question: str
    text: str

    @classmethod
    def completions(cls, state: State) -> Sequence[str]:
        return [question.id for question in state.open_questions()]

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        asked = state.questions
        if not (unanswered := [id for id, it in asked.items() if asked[it.same_as or id].status != "answered"]):
            raise BadInput("No question waits for an answer. Tell the seats something with /fact.")
        typed, answer = id_and_text(text)
        if (id := f"q{typed.removeprefix('q')}") not in unanswered:
            problem = f"{id} is answered already." if id in state.questions else "Name the question first."
            raise BadInput(f"{problem} {suggestion(id, unanswered)}")
        answer = need(answer, f"/answer {id} Yes, with last November's traffic")
        question = asked[asked[id].same_as or id]
        return cls(question=question.id, text=answer), f"answered {id}: {answered(question.text, answer)}"

    def change(self, state: State) -> None:
        question = state.questions[self.question]
        question.answer = self.text
        question.fact = add_given(state, self.by, "fact", f"{question.text} {self.text}", (question.text, self.text))
        state.agenda.add_ballot()


class Constraint(Reopening, usage="/constraint TEXT", help="Add a requirement that an option must meet"):
    text: str

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        text = need(text, "/constraint Data stays in the EU")
        return cls(text=text), f"added a constraint: {text}"

    def change(self, state: State) -> None:
        add_given(state, self.by, "constraint", self.text)


class WhatIf(Reopening, usage="/whatif TEXT", help="Fork with a new fact and compare the outcomes", forks=True):
    text: str

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        text = need(text, "/whatif traffic doubles every quarter")
        return cls(text=text), f"asked what if: {text}"

    def change(self, state: State) -> None:
        state.whatif = self.text
        add_given(state, self.by, "fact", self.text)
        state.agenda.add_ballot()


class Reword(Reopening, usage="/question TEXT", help="Reword the question before round 1"):
    text: str

    @classmethod
    def completions(cls, state: State) -> Sequence[str] | None:
        return None if state.opened else ()

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        text = need(text, "/question Where should we store events?")
        return cls(text=text), f"reworded the question: {text}"

    def change(self, state: State) -> None:
        state.question = self.text


class AddEvidence(
    Reopening, usage="/evidence [SEAT=]PATH", help="Give all seats, or one, a file or a folder to quote", reads=True
):
    sources: list[Json]
    seat: str | None = None

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        return cls.read(text, lambda: False)(state)

    @classmethod
    def read(cls, text: str, given_up: Callable[[], bool]) -> Callable[[State], Parsed]:
        need(text, "/evidence docs/load-test.md")
        seat, text = seat_and_path(text)
        try:
            paths = [text] if Path(text).exists() else shlex.split(text)
        except (ValueError, OSError):
            paths = [text]
        return partial(cls._of, load_evidence(paths, given_up), seat, all(Path(path).is_file() for path in paths))

    @classmethod
    def _of(cls, found: Evidence, seat: str | None, named_each: bool, state: State) -> Parsed:
        seat = seat and known_seat(seat, list(state.voters))
        known = {source.name: source.text for source in (state.dossier(seat) if seat else state.evidence)}
        if not seat and not named_each:
            found = without_dossiers(found, [it for each in state.convened for it in state.dossier(each)])
        if not (new := [source for source in found.sources if known.get(source.name) != source.text]):
            raise BadInput(" ".join(["The seats already have that evidence, and it has not changed.", *found.notices]))
        names = [f"{each.name} (version {len(known) + 1})" if each.name in known else each.name for each in new]
        sources = [each.model_dump() | {"name": name} for name, each in zip(names, new, strict=True)]
        listed = ", ".join(names[:5]) + (f" and {len(new) - 5} more" if new[5:] else "")
        did = f"added to the dossier of {seat}" if seat else "added evidence"
        return cls(sources=sources, seat=seat), " ".join([f"{did}: {listed}.", *found.notices])

    def change(self, state: State) -> None:
        state.minutes.append(
            Note("evidence", sources=tuple(Source(**source) for source in self.sources), seat=self.seat)
        )
        state.learnt += 1


class AddOption(Reopening, usage="/option NAME", help="Add an option; before round 1, also drop ID or rename ID NAME"):
    name: str
    detail: str

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        text = need(text, "/option Managed ClickHouse")
        edit = re.fullmatch(r"drop ([A-Z]\d?)|rename ([A-Z]\d?) (.+)", text, re.IGNORECASE)
        if edit and state.opened:
            raise BadInput(
                "Options keep their ids and names once round 1 has begun. Add another, or undo to the start."
            )
        if edit and edit[1]:
            return DropOption.parse(state, edit[1])
        name, _, detail = (edit[3] if edit else text).partition(": ")
        need(name := name.rstrip(": "), "/option Managed ClickHouse: a vendor runs it", "The option has no name")
        id = known_option(state, edit[2]) if edit else None
        if (same := state.option_named(name)) and same.id != id:
            raise BadInput(f'"{same.name}" is already option {same.id}. Name a different one.')
        if id:
            return RenameOption(
                id=id, name=name, detail=detail or state.options[id].detail
            ), f"renamed option {id}: {name}"
        if sum(not is_hybrid(id) for id in state.options) >= MAX_OPTIONS:
            raise BadInput(f"A debate takes at most {MAX_OPTIONS} options. Start another debate for the rest.")
        return cls(name=name, detail=detail), f"added an option: {name}"

    def change(self, state: State) -> None:
        option = add_option(state, self.name, self.detail)
        if state.opened:
            state.minutes.append(Note("option", text=f"{option.id}. {option.name}"))
            state.agenda.add_ballot()


class RenameOption(Reopening, tag="option_rename"):
    id: str
    name: str
    detail: str

    def change(self, state: State) -> None:
        state.options[self.id] = Option(id=self.id, name=self.name, detail=self.detail)


class DropOption(Reopening, tag="option_drop"):
    id: str

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        id = known_option(state, text)
        if len(state.options) <= 2:
            raise BadInput("A debate needs two options. Add another before you drop this one.")
        if any(claim.option == id for claim in state.claims.values()):
            raise BadInput(f"People have argued over {id}. Undo that before you drop it.")
        if state.sealed.size or state.polls:
            # The next option to be added would take over its letter, and with it their votes.
            raise BadInput(
                "People have voted on these options. Undo their ballots first, or use /people -NAME for a guest's."
            )
        return cls(id=id), f"dropped option {id}: {state.options[id].name}"

    def change(self, state: State) -> None:
        del state.options[self.id]


class Strike(Reopening, usage="/strike CLAIM REASON", help="Stop a claim from counting"):
    claim: str
    reason: str

    @classmethod
    def completions(cls, state: State) -> Sequence[str]:
        return [claim.id for claim in state.claims.values() if not claim.struck]

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        typed, reason = first_word(need(text, "/strike c7 We already have a contract for that"))
        id = known_claim(state, typed).id
        if state.claims[id].struck:
            raise BadInput(f"{id} is already struck.")
        need(reason, f"/strike {id} We already have a contract for that", "The record keeps the reason, so give one")
        return cls(claim=id, reason=reason), f"struck {id}: {reason}"

    def change(self, state: State) -> None:
        claim = state.claims[self.claim]
        claim.struck = (self.by, self.reason)
        for resting in (c for c in state.claims.values() if c.quote.file == f"{claim.kind} {claim.id}"):
            resting.quote = Quote()
        state.minutes.append(Note("strike", claim, text=self.reason))


class Weigh(Act[State], usage="/weight CRITERION PERCENT", help="Move the criteria table"):
    index: int
    weight: float

    @classmethod
    def completions(cls, state: State) -> Sequence[str]:
        return [criterion.name for criterion in state.criteria]

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        if len(names := cls.completions(state)) < 2:
            raise BadInput("Weights need two or more criteria. List them in the framing.")
        found = re.fullmatch(r"(.+?)[\s=:]+(\d{1,3}(?:[.,]\d{1,4})?)\s*(%?)", one_line(text)[:1000])
        number = float(found[2].replace(",", ".")) if found else -1
        if not found or not 0 <= number <= 100:
            raise BadInput(f'Name a criterion and a share from 0 to 100, as in "/weight {names[0]} 40".')
        weight = number if number < 1 and not found[3] else number / 100
        index = pick(found[1], dict(enumerate(names)), "criterion", first=1)
        return cls(index=index, weight=weight), f"set the weight of {names[index]} to {100 * weight:g}%"

    def apply(self, state: State) -> None:
        state.before_weighing = state.criteria_table()
        state.criteria = reweighted(state.criteria, self.index, self.weight)
