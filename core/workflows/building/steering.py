"""Changing the work while it is under way, or after it is done."""

from collections.abc import Sequence

from plenum.core.engine.acts import Act, Parsed
from plenum.core.engine.commands import first_word, known_seat
from plenum.core.errors import BadInput, suggestion
from plenum.core.teamwork.acts import Tell
from plenum.core.teamwork.model import LEAD
from plenum.core.text.plain import one_line
from plenum.core.workflows.building.added import add_request, questions, reopen_task, writers
from plenum.core.workflows.building.checks import check_again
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
        reopen_task(state, self.task, self.why)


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
        ids = [self.task, *(change.task.id for change in state.reopenings(self.task))]
        for id in ids:
            _change_check(state, id, self.check)
        # Where the task has been reopened, the gate of that work runs the new check.
        if self.check and all(id in state.changes and state.team.jobs[id].state == "done" for id in ids):
            state.when_open(lambda: state.procedures.start(f"task {self.task}", check_again(state, self.task)))
        elif self.check and state.team.jobs[self.task].state == "done":
            state.test_anew()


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
            add_request(state, seat, self.text)
        if self.to and state.is_current:
            state.reopen()


def _is_idle(state: State, seat: str) -> bool:
    """One whose task is handed in will read nothing more, if the gate takes it."""
    job = state.team.teammates[seat].job
    parked = any(each.seat == seat for each in state.team.in_state("escalated", "stuck"))
    return not (parked or (job and job.state == "working"))


def _task_and_text(state: State, text: str) -> tuple[str, str]:
    word, rest = first_word(text)
    ids = [job.task.id for job in state.planned()]
    if (id := word.removeprefix("#").rstrip(":,")) not in ids:
        problem = f'There is no task "{word}".' if word else "Name a task."
        raise BadInput(f"{problem} {suggestion(id, ids)}")
    return id, rest


def _change_check(state: State, id: str, check: str) -> None:
    state.set_check(id, check)
    if not (job := state.team.jobs.get(id)):
        return
    if job.state == "stuck":
        state.team.tasks.requeue(job, job.seat)
    elif job.seat and job.state == "working":
        state.team.tell(job.seat, f"The person has changed the check of task {id} to: {check or 'none'}", wakes=False)


ACTS = (Ask, AddTask, Reopen, Check, Answer)
