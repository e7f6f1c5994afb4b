"""Decides what a free teammate does next."""

from plenum.core.engine.board import Span, line
from plenum.core.teamwork.conversations import Conversations
from plenum.core.teamwork.mailboxes import worded
from plenum.core.teamwork.model import PERSON, Job, Teammate
from plenum.core.teamwork.tasks import TaskList
from plenum.core.text.plain import one_line

MOST_WAKINGS = 12
"""By other teammates. The person can always wake one."""


class Dispatcher:
    def __init__(self, tasks: TaskList, conversations: Conversations) -> None:
        self._tasks, self._conversations = tasks, conversations

    def give_work(self) -> bool:
        """Give one free teammate something to do: a task that was put aside, a new one, or its mail."""
        free = [teammate for teammate in self._tasks.teammates.values() if not (teammate.job or teammate.answering)]
        self._tasks.update_waiting()
        for teammate in free:
            parked = [job for job in self._tasks.in_state("escalated", "stuck") if job.seat == teammate.seat]
            if job := next((job for job in parked if job.advice), None):
                self._go_on_with(teammate, job)
                return True
            if not teammate.stopped and (job := self._tasks.first_for(teammate.seat)):
                self._claim(teammate, job)
                return True
        for teammate in free:
            senders = {letter.sender for letter in teammate.mailbox if letter.wakes}
            if PERSON in senders or (senders and not teammate.stopped and teammate.wakings < MOST_WAKINGS):
                self._conversations.wake(teammate)
                return True
        return False

    def _claim(self, teammate: Teammate, job: Job) -> None:
        teammate.job, teammate.absent = job, None
        job.seat, job.claims, job.why = teammate.seat, job.claims + 1, ""
        title, id = Span(f"▸ {one_line(job.task.title)}", "strong"), Span(f"  task {job.task.id}", "dim")
        teammate.show(line(title, id, ref=f"task:{job.task.id}", hang=2))
        self._conversations.open(job)

    def _go_on_with(self, teammate: Teammate, job: Job) -> None:
        advice, job.advice = "\n\n".join(map(worded, job.advice)), []
        if job.conversation and job.conversation.state == "resting":
            teammate.job, job.state, job.why = job, "working", ""
            job.conversation.wake(advice)
        else:
            self._tasks.requeue(job, teammate.seat)
            job.handed_over += f"\n\n{advice}"
