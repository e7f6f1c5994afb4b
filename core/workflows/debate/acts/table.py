"""The acts that change who sits at the table, and what the seats are asked to do."""

from collections.abc import Sequence
from typing import ClassVar

from plenum.core.engine.acts import Act, Parsed
from plenum.core.engine.commands import first_word, known_seat
from plenum.core.errors import BadInput
from plenum.core.formats.framing.perspectives import FACILITATOR, MAX_SEATS, MIN_SEATS, STOCK
from plenum.core.workflows.debate.acts.parts import Reopening, known_option, need
from plenum.core.workflows.debate.agenda import Task
from plenum.core.workflows.debate.seats import seat_for
from plenum.core.workflows.debate.state import State, is_hybrid


class Ask(Act[State], tag="ask", usage="@SEAT TEXT", help="Ask a seat, or all, now"):
    seats: list[str]
    text: str

    @classmethod
    def completions(cls, state: State) -> Sequence[str]:
        return [*state.voters, FACILITATOR, "all"]

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        typed, question = first_word(text)
        seat = known_seat(typed, cls.completions(state))
        need(question, f"@{typed} What would change your mind?")
        return cls(seats=list(state.voters) if seat == "all" else [seat], text=question), f"asked {seat}: {question}"

    def apply(self, state: State) -> None:
        state.agenda.interpose("ask", "question", tuple(self.seats), self.text)


class AddSeat(
    Reopening, tag="seat_add", usage="/seat add|drop NAME", help="Change the table; a new seat first votes blind"
):
    name: str
    brief: str

    @classmethod
    def completions(cls, state: State) -> Sequence[str]:
        return [*(f"add {name}" for name in STOCK if name not in state.voters), *(f"drop {n}" for n in state.voters)]

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        verb, name = first_word(text)
        if verb.casefold() not in ("add", "drop") or not name:
            raise BadInput('Write "/seat add NAME" or "/seat drop NAME".')
        if verb.casefold() == "drop":
            seat = known_seat(name, list(state.voters))
            if len(state.voters) <= MIN_SEATS:
                raise BadInput(f"A debate needs {MIN_SEATS} seats. Add another before you drop {seat}.")
            return DropSeat(name=seat), f"dropped the seat {seat}"
        found = seat_for(name, state.directory)
        if found.seat.name in state.voters:
            raise BadInput(f"{found.seat.name} already has a seat. Name another perspective.")
        if len(state.voters) >= MAX_SEATS:
            raise BadInput(f"The table has its {MAX_SEATS} seats. Drop one first.")
        return cls(**dict(found.seat)), " ".join([f"added the seat {found.seat.name}.", *found.notices])

    def change(self, state: State) -> None:
        """A seat that was dropped comes back as a new one."""
        name = self.name
        state.voters[name], state.ballots[name], state.scores[name] = self.brief, [], {}
        state.missed.pop(name, None)
        state.last_turn.pop(name, None)
        if name not in state.convened:
            state.convened.append(name)
        if not state.agenda.owes("positions", name):
            _vote_blind(state, (name,))


class DropSeat(Reopening, tag="seat_drop"):
    name: str

    def change(self, state: State) -> None:
        del state.voters[self.name]
        for question in state.open_questions():
            question.hanging.pop(self.name, None)


class Advocate(Reopening, usage="/advocate [OPTION]", help="A devil's advocate attacks the leader"):
    option: str
    task: ClassVar[tuple[Task, str]] = ("attack", "devil's advocate")

    @classmethod
    def completions(cls, state: State) -> Sequence[str]:
        return list(state.options)

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        _need_ballots(state)
        if not (option := known_option(state, text) if text else state.tally().leader):
            raise BadInput(f'No option leads. Name one, as in "/{cls.tag} {next(iter(state.options))}".')
        return cls(option=option), f"called a {cls.task[1]} against {option if text else 'the leader'}"

    def change(self, state: State) -> None:
        state.agenda.interpose(*self.task, subject=self.option)


class Premortem(Advocate, usage="/premortem [OPTION]", help="Every seat says how the leader failed a year on"):
    task = ("premortem", "pre-mortem")


class AddRound(Reopening, usage="/round", help="Add a round of challenge and response"):
    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        _need_quorum(state, cls.tag, text)
        return cls(), "added a round"

    def change(self, state: State) -> None:
        state.agenda.add_round()


class Revote(Reopening, usage="/revote", help="Take fresh ballots now"):
    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        _need_quorum(state, cls.tag, text)
        _need_ballots(state)
        return cls(), "called a revote"

    def change(self, state: State) -> None:
        state.agenda.interpose("ballot", "revote")


class Retry(Reopening, usage="/retry SEAT", help="Try an absent seat, or all, again"):
    seats: list[str]

    @classmethod
    def completions(cls, state: State) -> Sequence[str]:
        latest = [seat for seat, stage in state.last_turn.items() if seat in stage.failures]
        here = [seat for seat in latest if seat in state.voters or seat not in state.convened]
        return list(dict.fromkeys([*state.absent(), *here, "all"]))

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        seat = known_seat(text or "all", list(dict.fromkeys([*state.voters, FACILITATOR, *cls.completions(state)])))
        if not (failed := [each for each in cls.completions(state)[:-1] if seat in (each, "all")]):
            raise BadInput(f"{'No seat is' if seat == 'all' else 'That seat is not'} absent.")
        return cls(seats=failed), f"tried {', '.join(failed)} again"

    def change(self, state: State) -> None:
        failed = {seat: state.missed.get(seat) or state.last_turn[seat] for seat in self.seats}
        # A retry that was stopped, or halted by a cap, is still due, and must not be taken twice.
        failed = {seat: stage for seat, stage in failed.items() if not state.agenda.owes(stage.task, seat)}
        for stage in dict.fromkeys(failed.values()):
            again = tuple(seat for seat in failed if failed[seat] is stage)
            if stage in state.agenda.pending:
                # Its step was stopped half-way, so the turn simply falls due again.
                for seat in again:
                    del stage.failures[seat]
                    state.missed.pop(seat, None)
            elif stage.task == "positions":
                _vote_blind(state, again)
            else:
                state.agenda.interpose(stage.task, f"{stage.label}, again", again, stage.subject)
                if stage.task == "bridge":
                    state.agenda.add_ballot()


def _vote_blind(state: State, seats: tuple[str, ...]) -> None:
    state.agenda.interpose("positions", "blind position", seats)
    if any(map(is_hybrid, state.options)):
        state.agenda.add_ballot(tuple(seat for seat in seats if seat != FACILITATOR))


def _need_quorum(state: State, command: str, text: str) -> None:
    if text:
        raise BadInput(f"/{command} takes nothing after it.")
    if not state.due() and not state.tally().quorum:
        raise BadInput('Too few seats have voted to go on. Try "/retry all", or drop the absent seats.')


def _need_ballots(state: State) -> None:
    if not state.tally().latest or any(s.task == "positions" and not s.seats for s in state.agenda.pending):
        raise BadInput("The seats have not all taken their positions yet. Finish round 1 first.")
