"""Teammates, their tasks and their mail, folded from events. It is pure, like the workflow that holds it.

A workflow makes a `Team`, adds tasks, and then:

    def take(self, entry):
        self.team.apply(entry)
        for job in self.team.in_state("submitted"):      # only for `judged` tasks
            self.team.accept(job.task.id)                # or refuse(id, why), now or after chores of its own
        for call in self.team.held_calls():              # only for its own `held` tools
            call.release()                               # or call.answer(why, error=True), now or after an act
        self.team.settle()                               # after any ruling on a call
        ...                                              # add more tasks at any time

    def next(self):
        return Step("work", "Work", work) if (work := self.team.work()) else None

With no work left, `team.needs_person()` says why the run cannot go on, if it cannot. `workflow.TeamWorkflow` has the
team's commands and chores, and `view` its panes, nodes and details.
"""

import re
from collections.abc import Callable, Sequence

from plenum.core.engine.board import Span, line
from plenum.core.engine.steps import Chore, Turn
from plenum.core.journal.events import ChoreDone, Entry, TurnFailed, TurnFinished
from plenum.core.teamwork import team_tools as tools
from plenum.core.teamwork.conversations import Conversations
from plenum.core.teamwork.dispatch import Dispatcher
from plenum.core.teamwork.mailboxes import PROMPTS, Mailboxes
from plenum.core.teamwork.model import LEAD, PERSON, Job, JobState, Letter, Member, Task, Teammate
from plenum.core.teamwork.tasks import TaskList
from plenum.core.teamwork.tools.chores import WAIT
from plenum.core.teamwork.tools.conversation import Call, Conversation
from plenum.core.teamwork.tools.quotes import quote_chore
from plenum.core.text.names import seat_name
from plenum.core.text.quotes import QuoteIndex, Source, citations

MOST_REPLACEMENTS = 2
MOST_ESCALATIONS = 3
MOST_REFUSALS = 5


class Team:
    def __init__(
        self,
        members: Sequence[Member],
        briefing: str | Callable[[], str] = "",
        check_in: float = 300,
        sources: Sequence[Source] = (),
    ) -> None:
        """`briefing` is told to all, and cached: put the request and `settings.prompt` in it. A function is called as
        each conversation begins. `sources` are quotable beside the repository's files."""
        self.teammates = {member.seat: Teammate(member) for member in members}
        self.jobs: dict[str, Job] = {}
        """By task id, in the order in which they are claimed."""
        self.mailboxes = Mailboxes(self.teammates, self.jobs)
        self.tasks = TaskList(self.teammates, self.jobs)
        self._conversations = Conversations(
            self.tasks, self.mailboxes, briefing if callable(briefing) else lambda: briefing
        )
        self._dispatcher = Dispatcher(self.tasks, self._conversations)
        self._check_in, self._sources = check_in, QuoteIndex(sources)

    def seat(self, members: Sequence[Member]) -> None:
        """Grow the team to these members, in this order. Those who sit already stay as they are."""
        teammates = {member.seat: self.teammates.get(member.seat) or Teammate(member) for member in members}
        self.teammates.clear()
        self.teammates.update(teammates)
        self.tasks.reseat()

    def rebrief(self) -> None:
        """The briefing has changed since the first tasks were claimed."""
        common = self._conversations.common()
        for teammate in self.teammates.values():
            if teammate.conversation:
                teammate.conversation.rebrief(common)

    def add(self, *tasks: Task) -> None:
        """What a task comes after must be among these or added earlier. Whatever is free starts at once."""
        for task in tasks:
            self.tasks.add(task)
        self.settle()

    def in_state(self, *states: JobState) -> list[Job]:
        return self.tasks.in_state(*states)

    def held_calls(self) -> list[Call]:
        """Calls of the workflow's own `held` tools. Each waits for a ruling, and only its teammate waits with it."""
        return [
            call
            for teammate in self.teammates.values()
            if teammate.conversation and (call := teammate.conversation.held())
        ]

    def needs_person(self) -> list[Job]:
        """The tasks that only the person can move, by a message, `/retry`, `/reassign` or `/drop`."""
        return self.in_state("stuck")

    def work(self) -> list[Turn | Chore]:
        work: list[Turn | Chore] = []
        for teammate in self.teammates.values():
            due = teammate.conversation.work() if teammate.conversation else []
            if teammate.job and teammate.job.state == "checking":
                due = [
                    quote_chore(
                        _quotes_key(teammate.job),
                        teammate.seat,
                        teammate.member.root,
                        [*citations(teammate.job.result)],
                    )
                ]
            elif (
                due
                and teammate.job
                and LEAD in self.teammates
                and teammate.seat != LEAD
                and teammate.checked_at != teammate.progress
            ):
                due.append(Chore(_silence_key(teammate), None, "", WAIT, {"seconds": self._check_in}, background=True))
            work += due
        return work

    def apply(self, entry: Entry) -> None:
        """Give it every entry. It passes over those that are not its own."""
        event = entry.event
        if isinstance(event, TurnFinished | TurnFailed | ChoreDone):
            for teammate in self.teammates.values():
                if (conversation := teammate.conversation) and conversation.apply(event):
                    teammate.progress += 1
                    teammate.absent = event.cause if isinstance(event, TurnFailed) and conversation.vital else None
                    # Most events only move one conversation along, and then the tasks need no look.
                    return self.settle() if self._attend(teammate) else None
                if isinstance(event, ChoreDone) and teammate.job:
                    self._take_chore(teammate, teammate.job, event)
        self.settle()

    def migrate_key(self, key: str) -> str:
        """Version 1 numbered a team's conversations in the order in which they began, as in `backend/7/2`."""
        old, keys = re.fullmatch(r"([^/]+/)([1-9]\d*)(/[\d.]+)", key), self._conversations.keys
        return keys[int(old[2]) - 1] + old[3] if old and old[1][:-1] in self.teammates else key

    def accept(self, id: str) -> None:
        """A `submitted` task is done."""
        self.tasks.accept(self.jobs[id])
        self.settle()

    def refuse(self, id: str, reason: str) -> None:
        """Send a `submitted` result back to its teammate. After five refusals the task is stuck."""
        job = self.jobs[id]
        assert job.finishing
        job.refusals, job.result = job.refusals + 1, None
        if job.refusals >= MOST_REFUSALS:
            self.tasks.leave(job, "stuck", f"Its result was refused {job.refusals} times. {reason}")
        else:
            job.state = "working"
            job.finishing.answer(f"Refused: {reason}", error=True)
        self.settle()

    def fail(self, id: str, reason: str) -> None:
        """End a task in any state. It blocks only what comes after it."""
        self.tasks.leave(self.jobs[id], "failed", reason)
        self.settle()

    def withdraw(self, ids: Sequence[str], reason: str) -> None:
        """Take tasks off the list, to add others in their place. No task may come after them."""
        for id in ids:
            self.tasks.leave(self.jobs[id], "blocked", reason)
            self.tasks.remove(id)
        self.settle()

    def tell(self, to: str, text: str, sender: str = LEAD, wakes: bool = True) -> None:
        """Send a message on the workflow's behalf."""
        self.mailboxes.send(Letter(sender, to, text, wakes))
        self.settle()

    def settle(self) -> None:
        """Start whatever has become possible. The team's own methods do this; call it after ruling on a `Call`."""
        if any(teammate.stopped for teammate in self.teammates.values()):
            self.tasks.strand()
        while any([self._attend(teammate) for teammate in self.teammates.values()]) or self._dispatcher.give_work():  # noqa: C419 (all attend)
            pass
        lead = self.teammates.get(LEAD)
        for job in self.in_state("escalated"):
            if not job.advice and not (lead and (lead.answering or lead.job)):
                job.state = "stuck"

    def _attend(self, teammate: Teammate) -> bool:
        """Answer the team's own tools, and deal with a conversation that has ended."""
        if not (conversation := teammate.conversation):
            return False
        job, call = teammate.job, conversation.held()
        if call and call.tool is tools.SEND_MESSAGE:
            self.mailboxes.send_for(call)
        elif call and call.tool is tools.REASSIGN:
            id, to = call.input["task"], seat_name(call.input["to"])
            problem = self.tasks.cannot_reassign(id, to) or (job and job.task.id == id and "That task is your own.")
            if not problem:
                self.tasks.requeue(self.jobs[id], to)
                teammate.show(line(Span(f"↻ gave task {id} to {to}", "strong")))
            call.answer(problem or "Reassigned.", error=bool(problem))
        elif not job:
            return self._attend_answering(teammate, conversation, call)
        elif call and call.tool is tools.ESCALATE:
            self._escalate(teammate, job, call)
        elif call and call.tool.name == tools.FINISH_TASK:
            self._hand_in(teammate, job, call)
        elif conversation.state == "looping" and job.replacements < MOST_REPLACEMENTS:
            job.replacements, job.handed_over = job.replacements + 1, conversation.hand_over_note(conversation.why)
            teammate.show(line(Span(f"↻ replaced by a fresh teammate: it {conversation.why}", "warn"), hang=2))
            self._conversations.open(job)
        elif conversation.state == "looping":
            self.tasks.leave(job, "stuck", f"It {conversation.why}, and so did its {MOST_REPLACEMENTS} replacements.")
        elif conversation.state in ("spent", "failed"):
            self.tasks.leave(job, "failed", conversation.why)
            teammate.absent = conversation.why
        else:
            return False
        return True

    def _attend_answering(self, teammate: Teammate, conversation: Conversation, call: Call | None) -> bool:
        answer = conversation.prose
        if call and call.tool.name == tools.FINISH_TASK:
            answer = call.input["summary"]
            call.answer("Sent.", rest=True)
        elif conversation.state == "running":
            return False
        for seat in list(teammate.owes) if answer else ():
            self.mailboxes.send(Letter(teammate.seat, seat, answer or "", wakes=False))
        if not answer:
            teammate.show(line(Span(f"✗ no answer: {conversation.why}", "warn"), hang=2))
        teammate.answering, teammate.owes, teammate.rested = None, [], conversation if answer else None
        return True

    def _escalate(self, teammate: Teammate, job: Job, call: Call) -> None:
        text = PROMPTS.render("escalation", task=job.task, **call.input)
        call.answer("The task is put aside until there is an answer.", rest=True)
        job.escalations += 1
        to_lead = LEAD in self.teammates and job.escalations <= MOST_ESCALATIONS
        self.tasks.leave(job, "escalated" if to_lead else "stuck", f"It needs: {call.input['need']}")
        self.mailboxes.send(Letter(teammate.seat, LEAD if to_lead else PERSON, text))

    def _hand_in(self, teammate: Teammate, job: Job, call: Call) -> None:
        if any(letter.sender == PERSON for letter in teammate.mailbox):
            return call.answer("Not taken yet: the person has written to you. Heed that, then finish.")
        job.result, job.finishing, job.submissions = call.input, call, job.submissions + 1
        job.state = "checking"
        if not any(citations(job.result)):
            self.tasks.submit(job)

    def _take_chore(self, teammate: Teammate, job: Job, event: ChoreDone) -> None:
        if job.state == "checking" and event.key == _quotes_key(job):
            found, literal = event.result.get("found", []), not (job.conversation and job.conversation.mends)
            for number, cited in enumerate(citations(job.result)):
                cited["found"] = found[number] if found else {"mark": "misquoted"}
                if cited["found"]["mark"] != "quoted":
                    given = self._sources.find(cited["quote"], literal=literal)
                    cited["found"] = given.model_dump() if given.file else cited["found"]
                cited["quote"] = cited["found"].get("words") or cited["quote"]
            if problem := not literal and job.task.vet(job):
                self.refuse(job.task.id, problem)
            else:
                self.tasks.submit(job)
        elif event.key == _silence_key(teammate) and teammate.conversation and (due := teammate.conversation.work()):
            teammate.checked_at = teammate.progress
            doing = due[0].doing if isinstance(due[0], Chore) else "waiting for its model"
            text = PROMPTS.render("silence", seat=teammate.seat, task=job.task, seconds=self._check_in, doing=doing)
            self.teammates[LEAD].mailbox.append(Letter(teammate.seat, LEAD, text))
            self.teammates[LEAD].show(line(Span(f"… {teammate.seat} is silent, so the lead checks in", "warn"), hang=2))


def _quotes_key(job: Job) -> str:
    return f"quotes/{job.task.id}/{job.submissions}"


def _silence_key(teammate: Teammate) -> str:
    return f"silence/{teammate.seat}/{teammate.progress}"
