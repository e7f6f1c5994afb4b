"""Changing the work while it is under way, or after it is done."""

from collections.abc import Sequence

from plenum.core.engine.acts import Act, Parsed
from plenum.core.engine.commands import first_word, known_seat
from plenum.core.errors import BadInput, suggestion
from plenum.core.repository.shell import Ran
from plenum.core.repository.workspace import Place
from plenum.core.teamwork.acts import Tell
from plenum.core.teamwork.model import LEAD
from plenum.core.text.plain import one_line
from plenum.core.workflows.building.added import add_request, questions, writers
from plenum.core.workflows.building.procedures import Procedure, chore
from plenum.core.workflows.building.state import State


class AddTask(Act[State], usage="/task [@SEAT] TEXT", help="Add a task, during the build or after it", live=True):
    seat: str
    text: str

    @classmethod
    def completions(cls, state: State) -> Sequence[str] | None:
        return [f"@{seat}" for seat in writers(state)] or None

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        (word, rest), seats = first_word(text), writers(state)
        if word.startswith("@"):
            seats, text = [known_seat(word, seats)], rest
        elif len(seats) > 1:
            paths = (word.strip("`'\",.:;()") for word in text.split() if "/" in word or "." in word.rstrip("."))
            seats = list(dict.fromkeys(filter(None, map(state.ownership().owner_of, paths))))
        if not text or len(seats) != 1:
            example = f'as in "/task @{writers(state)[0]} Handle an empty list"'
            raise BadInput(f"Say who and what, {example}. The owners are {', '.join(writers(state))}.")
        return cls(seat=seats[0], text=text), f"added a task for {seats[0]}: {text}"

    def apply(self, state: State) -> None:
        add_request(state, self.seat, self.text)


class Reopen(Act[State], usage="/reopen TASK WHY", help="Send a finished task back to its owner", live=True):
    task: str
    why: str

    @classmethod
    def completions(cls, state: State) -> Sequence[str] | None:
        return [job.task.id for job in state.planned() if job.state == "done"] or None

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        id, why = _task_and_text(state, text)
        if id not in (cls.completions(state) or ()):
            raise BadInput(f"Task {id} is not done. Write to its owner, or say /retry if it has failed.")
        if not why:
            raise BadInput(f'Say what is wrong with it, as in "/reopen {id} It forgets the header row".')
        return cls(task=id, why=why), f"reopened task {id}: {why}"

    def apply(self, state: State) -> None:
        _reopen(state, self.task, self.why)


class Check(Act[State], usage="/check TASK COMMAND", help="Change a task's check; none takes it away", live=True):
    task: str
    check: str

    @classmethod
    def completions(cls, state: State) -> Sequence[str] | None:
        return [job.task.id for job in state.planned()] or None

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        id, command = _task_and_text(state, text)
        if not command:
            now = state.changes[id].task.check or "none"
            raise BadInput(f'Add the command, as in "/check {id} pytest tests/test_export.py". It is now: {now}')
        if command.casefold() == "none":
            return cls(task=id, check=""), f"took away the check of task {id}"
        return cls(task=id, check=command), f"changed the check of task {id} to {command}"

    def apply(self, state: State) -> None:
        job = state.team.jobs[self.task]
        state.set_check(self.task, self.check)
        if job.state == "done" and self.check:
            state.when_open(lambda: state.procedures.start(f"task {self.task}", _check_again(state, self.task)))
        elif job.state == "stuck":
            state.team.tasks.requeue(job, job.seat)
        elif job.seat and job.state == "working":
            said = f"The person has changed the check of task {self.task} to: {self.check or 'none'}"
            state.team.tell(job.seat, said, wakes=False)


class Answer(Act[State], usage="/answer TEXT", help="Answer the lead's question", live=True):
    text: str

    @classmethod
    def completions(cls, state: State) -> Sequence[str] | None:
        return () if questions(state) else None

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        if not text:
            raise BadInput('Add your answer, as in "/answer Keep the old name too".')
        return cls(text=text), f'answered "{one_line(questions(state)[0].input["question"])}" with: {text}'

    def apply(self, state: State) -> None:
        call = questions(state)[0]
        state.answers.append((call.input["question"], self.text))
        state.show(LEAD, f"← {self.by}  {self.text}")
        call.answer(f"The person answers: {self.text}")


class Ask(Tell, tag=Tell.tag, usage="@SEAT TEXT", help="Write to a teammate. If it is idle, this is a task", live=True):
    """A teammate with no task cannot edit, so words for one become a task."""

    tasks_for: Sequence[str] = ()

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:  # type: ignore[override]
        told, summary = Tell.parse(state, text)
        to, words = told.stored["to"], told.stored["text"]
        if to == [LEAD] and questions(state):
            return Answer.parse(state, words)
        idle = [seat for seat in to if seat in writers(state) and seat != LEAD and _is_idle(state, seat)]
        if len(to) > 1:
            # What is said to all is not a task for each: the lead finds whose it is.
            return cls(to=[LEAD] if idle == to and LEAD in state.team.teammates else to, text=words), summary
        return cls(to=[] if idle else to, text=words, tasks_for=idle), summary

    def apply(self, state: State) -> None:  # type: ignore[override]
        super().apply(state)
        for seat in self.tasks_for:
            state.team.teammates[seat].stopped = False
            add_request(state, seat, self.text)
        if self.to and state.phase == "done":
            state.when_open(lambda: None)


def _is_idle(state: State, seat: str) -> bool:
    parked = any(job.seat == seat for job in state.team.in_state("escalated", "stuck"))
    return not (state.team.teammates[seat].job or parked)


def _task_and_text(state: State, text: str) -> tuple[str, str]:
    word, rest = first_word(text)
    ids = [job.task.id for job in state.planned()]
    if (id := word.removeprefix("#").rstrip(":,")) not in ids:
        problem = f'There is no task "{word}".' if word else "Name a task."
        raise BadInput(f"{problem} {suggestion(id, ids)}")
    return id, rest


def _reopen(state: State, id: str, why: str) -> None:
    job, earlier = state.team.jobs[id], state.changes[id]
    add_request(state, earlier.task.owner or job.seat or "", why, earlier)


def _check_again(state: State, id: str) -> Procedure[None]:
    job, change = state.team.jobs[id], state.changes[id]
    place = Place("_check", head := state.branch_of(job).head, head)
    found = yield chore("check", job.seat, f"$ {change.task.check}", place=place, task=change.task)
    change.checks = [ran := Ran.model_validate(found)]
    if ran.code != 0:
        _reopen(state, id, f'Its check is now "{ran.command}", which {ran.ending}.\n{ran.output.strip()}')


ACTS = (Ask, AddTask, Reopen, Check, Answer)
