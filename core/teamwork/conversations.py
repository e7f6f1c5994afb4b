"""Starts a teammate's conversation, for a task or for its mail: what it is told, and which tools it has."""

from collections import Counter
from collections.abc import Callable, Sequence

from plenum.core.teamwork import team_tools as tools
from plenum.core.teamwork.mailboxes import PROMPTS, Mailboxes
from plenum.core.teamwork.model import ENDED, LEAD, Job, Teammate
from plenum.core.teamwork.tasks import TaskList
from plenum.core.teamwork.tools.conversation import Allowance, Conversation
from plenum.core.teamwork.tools.reading import READ_TOOLS
from plenum.core.teamwork.tools.spec import ToolSpec


class Conversations:
    def __init__(self, tasks: TaskList, mailboxes: Mailboxes, briefing: Callable[[], str]) -> None:
        self._tasks, self._mailboxes, self._briefing = tasks, mailboxes, briefing
        self._attempts = Counter[str]()
        self.keys: list[str] = []
        """Of all that were begun, in order."""

    def common(self) -> str:
        return PROMPTS.render("team", seats=self._tasks.teammates, briefing=self._briefing())

    def open(self, job: Job) -> None:
        teammate, task = self._tasks.teammates[job.seat or ""], job.task
        earlier = [each for each in self._tasks.in_state("done") if each.seat == teammate.seat][-5:]
        brief = task.brief if isinstance(task.brief, str) else task.brief()
        opening = PROMPTS.render("task", task=task, brief=brief, earlier=earlier, handed_over=job.handed_over)
        offered = [
            *teammate.member.tools,
            tools.finish_task(task.finish),
            *([] if teammate.seat == LEAD else [tools.ESCALATE]),
        ]
        job.state = "working"
        job.conversation = self._converse(
            teammate, opening, offered, teammate.member.allowance, task.talks, task.vital, task.material()
        )

    def wake(self, teammate: Teammate) -> None:
        unfinished = (
            [job for job in self._tasks.jobs.values() if job.state not in ENDED] if teammate.seat == LEAD else []
        )
        text, finish = PROMPTS.render("woken", jobs=unfinished[:50]), tools.finish_task({})
        teammate.wakings += 1
        if teammate.rested:
            teammate.answering, teammate.rested.vital = teammate.rested, False
            barred = dict.fromkeys(tool.name for tool in (*teammate.member.tools, tools.ESCALATE))
            teammate.rested.wake(text, {**barred, finish.name: finish.input}, listens=True)
        else:
            teammate.answering = self._converse(teammate, text, [finish], Allowance(turns=10), talks=True, vital=False)
            teammate.answering.listens = True

    def _converse(
        self,
        teammate: Teammate,
        opening: str,
        offered: Sequence[ToolSpec],
        allowance: Allowance,
        talks: bool,
        vital: bool,
        shared: str = "",
    ) -> Conversation:
        self._attempts[what := f"{teammate.seat}/{f'task {teammate.job.task.id}' if teammate.job else 'mail'}"] += 1
        self.keys.append(f"{what}/{self._attempts[what]}")
        teammate.progress += 1
        social = [tools.SEND_MESSAGE, *([tools.REASSIGN] if teammate.seat == LEAD else [])]
        standing = teammate.member.standing_tools
        return Conversation(
            self.keys[-1],
            teammate.seat,
            [self.common(), f"Your name is {teammate.seat}.\n\n{teammate.member.profile.prompt()}"],
            opening,
            [*READ_TOOLS, *(social if talks and len(self._tasks.teammates) > 1 else []), *offered, *standing],
            teammate.member.root,
            allowance,
            collect_mail=lambda: self._mailboxes.collect(teammate),
            show=teammate.show,
            vital=vital,
            shared=shared,
        )
