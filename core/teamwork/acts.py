"""What a person can say to any team. Every command takes effect at once, during a step too."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from plenum.core.engine.acts import Act, Parsed
from plenum.core.engine.commands import first_word, known_seat
from plenum.core.errors import BadInput, suggestion
from plenum.core.teamwork.model import ENDED, LEAD, PERSON, Job, Letter
from plenum.core.teamwork.team import Team


class HasTeam(Protocol):
    team: Team


class Tell(Act[HasTeam], tag="message", usage="@SEAT TEXT", help="Send a teammate, or all, a message", live=True):
    to: list[str]
    text: str

    @classmethod
    def completions(cls, state: HasTeam) -> Sequence[str]:
        return [*state.team.teammates, "all"]

    @classmethod
    def parse(cls, state: HasTeam, text: str) -> Parsed:
        (word, rest), seats = first_word(text), list(state.team.teammates)
        whom = known_seat(word, [*seats, "all"])
        if not rest:
            raise BadInput(f'Add the message, as in "@{word} look at the tests first".')
        to = [seat for seat in seats if seat != LEAD] or seats if whom == "all" else [whom]
        return cls(to=to, text=rest), f"told {whom}: {rest}"

    def apply(self, state: HasTeam) -> None:
        for seat in self.to:
            state.team.teammates[seat].stopped = False
            state.team.mailboxes.send(Letter(PERSON, seat, self.text))


class Reassign(Act[HasTeam], usage="/reassign TASK SEAT", help="Give a task to another teammate", live=True):
    task: str
    to: str

    @classmethod
    def completions(cls, state: HasTeam) -> Sequence[str] | None:
        return _unfinished(state.team)

    @classmethod
    def parse(cls, state: HasTeam, text: str) -> Parsed:
        word, rest = first_word(text)
        id, seat = _job(state.team, word).task.id, known_seat(rest.removeprefix("to "), list(state.team.teammates))
        if problem := state.team.tasks.cannot_reassign(id, seat):
            raise BadInput(problem)
        return cls(task=id, to=seat), f"gave task {id} to {seat}"

    def apply(self, state: HasTeam) -> None:
        state.team.tasks.requeue(state.team.jobs[self.task], self.to)


class Stop(Act[HasTeam], usage="/stop SEAT", help="Stop a teammate until you write to it", live=True):
    seat: str

    @classmethod
    def completions(cls, state: HasTeam) -> Sequence[str] | None:
        return _unfinished(state.team) and list(state.team.teammates)

    @classmethod
    def parse(cls, state: HasTeam, text: str) -> Parsed:
        if state.team.teammates[seat := known_seat(text, list(state.team.teammates))].stopped:
            raise BadInput(f"{seat} is stopped already. A message sets it going again.")
        return cls(seat=seat), f"stopped {seat}"

    def apply(self, state: HasTeam) -> None:
        teammate = state.team.teammates[self.seat]
        teammate.stopped, teammate.answering, teammate.rested = True, None, None
        teammate.mailbox = [replace(letter, wakes=False) for letter in teammate.mailbox]


class Drop(Act[HasTeam], usage="/drop TASK", help="Give a task up, and go on without it", live=True):
    task: str

    @classmethod
    def completions(cls, state: HasTeam) -> Sequence[str] | None:
        return _unfinished(state.team)

    @classmethod
    def parse(cls, state: HasTeam, text: str) -> Parsed:
        if (job := _job(state.team, first_word(text)[0])).state in ("done", "submitted", "failed"):
            raise BadInput(f"Task {job.task.id} is {job.state} already.")
        return cls(task=job.task.id), f"dropped task {job.task.id}"

    def apply(self, state: HasTeam) -> None:
        state.team.tasks.leave(state.team.jobs[self.task], "failed", "The person dropped it.")


class Retry(Act[HasTeam], usage="/retry [TASK]", help="Start failed or stuck tasks afresh", live=True):
    tasks: list[str]

    @classmethod
    def completions(cls, state: HasTeam) -> Sequence[str] | None:
        return [job.task.id for job in state.team.in_state("failed", "stuck")] or None

    @classmethod
    def parse(cls, state: HasTeam, text: str) -> Parsed:
        word, lost = first_word(text)[0], state.team.in_state("failed", "stuck")
        if not (ids := [job.task.id for job in lost if word in ("", job.task.id, job.seat)]):
            raise BadInput(f'No failed or stuck task goes by "{word}". /retry alone takes them all.')
        return cls(tasks=ids), f"retried {', '.join(ids)}"

    def apply(self, state: HasTeam) -> None:
        for job in (state.team.jobs[id] for id in self.tasks):
            state.team.tasks.requeue(job, job.seat)


def _unfinished(team: Team) -> list[str] | None:
    return [id for id, job in team.jobs.items() if job.state != "done"] or None


def _job(team: Team, typed: str) -> Job:
    """By its id, or by the name of the teammate who is on it."""
    theirs = (job for job in team.jobs.values() if job.seat == typed.removeprefix("@") and job.state not in ENDED)
    if job := team.jobs.get(typed.removeprefix("#")) or min(theirs, key=lambda j: j.state == "waiting", default=None):
        return job
    problem = f'There is no task "{typed}".' if typed else "Name a task."
    raise BadInput(f"{problem} {suggestion(typed, team.jobs)}")


ACTS = (Tell, Reassign, Stop, Drop, Retry)
