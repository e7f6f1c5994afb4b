"""Where a drafting stands: reading, drafting, mending, or waiting for the person."""

from pathlib import Path

from plenum.core.engine.board import Line, Span, heading, line
from plenum.core.engine.reader import parse_reply
from plenum.core.engine.shapes import Fields, Words, reply_cap
from plenum.core.engine.steps import LOST, Step, Turn, Unfit
from plenum.core.formats.plan import Plan, Problem, check_plan, plan_yaml
from plenum.core.journal.events import Event, TurnFailed, TurnFinished
from plenum.core.models.protocol import Capacity, Message, Reply, Request, Text
from plenum.core.teamwork.tools.conversation import Allowance, Conversation
from plenum.core.teamwork.tools.reading import READ_TOOLS
from plenum.core.teamwork.tools.spec import ToolSpec
from plenum.core.text.plain import counted, one_line
from plenum.core.text.templates import Templates
from plenum.core.values import Frozen, Json
from plenum.core.workflows.plan.replies import SPOKEN, carried_risks, draft_shape, plan_from
from plenum.core.workflows.plan.setup import LEAD, Setup

PROMPTS = Templates(Path(__file__).parent / "prompts", {"line": one_line})
DRAFTS = 3
"""Tries at a plan that passes the code checks."""
_REPLY_CAP = 24_000
_FINISH = ToolSpec(
    "finish_task",
    "End your reading. Your summary is all that you will have of it when you write the plan.",
    Fields({"summary": Words("The layout, the files to change, the conventions and the test commands.", 8_000)}),
    lambda _: "finishing",
    held=True,
    closing=True,
)


class Draft(Frozen):
    plan: Plan
    problems: tuple[Problem, ...]
    headline: str = ""

    @property
    def broken(self) -> bool:
        return any(problem.fatal for problem in self.problems)


class State:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.lines: list[Line] = []
        """The lead's pane."""
        self.notes: str | None = None
        """What the lead learnt of the repository. None while it reads."""
        self.drafts: list[Draft] = []
        self.wishes: list[str] = []
        self.accepted = False
        self.failure: str | None = None
        self.since = 0
        """The drafts before this one were made before the latest wish."""
        self._system = PROMPTS.render("lead", setup=setup)
        self._reading = Conversation(
            "read",
            LEAD,
            [self._system],
            PROMPTS.render("read", brief=setup.brief),
            (*READ_TOOLS, _FINISH),
            setup.root,
            Allowance(turns=20),
            show=self.lines.append,
            vital=True,
        )

    @property
    def settled(self) -> bool:
        recent = self.drafts[self.since :]
        return bool(recent) and (not recent[-1].problems or len(recent) >= DRAFTS)

    @property
    def best(self) -> Draft | None:
        """Of the drafts since the latest wish, the soundest: a mend can make things worse."""
        recent = self.drafts[self.since :] or self.drafts[-1:]
        return min(reversed(recent), key=lambda draft: (draft.broken, len(draft.problems)), default=None)

    @property
    def unaccepted(self) -> bool:
        """A conversion speaks for the person's own plan, so they see it before it is written."""
        return self.setup.brief.kind == "conversion" and not self.accepted

    def next(self) -> Step | None:
        if self.notes is None:
            return Step("read", "Read the repository", self._reading.work())
        if self.settled:
            return None
        return Step(f"draft-{self.since}", "Draft the plan", [self._turn()], unasked=bool(self.since))

    def apply(self, event: Event) -> None:
        if self.notes is None:
            self._reading.apply(event)
            self._hear_reading()
        elif isinstance(event, TurnFailed):
            self.failure = event.cause
        elif isinstance(event, TurnFinished):
            self.drafts.append(draft := Draft.model_validate(event.reply))
            self.failure = None
            self.lines += [Line(), heading(f"Draft {len(self.drafts)}"), line(draft.headline), *problem_lines(draft)]

    def _hear_reading(self) -> None:
        reading = self._reading
        if call := reading.held():
            self.notes = call.input["summary"]
            call.answer("Noted.", rest=True)
            self.lines += map(line, filter(str.strip, call.input["summary"].split("\n")))
        elif reading.state != "running":
            self.notes = reading.hand_over_note("did not finish reading")
            self.lines.append(line(Span(f"It stopped reading, and drafts from what it has: {reading.why}", "warn")))

    def _turn(self) -> Turn:
        brief, shape = self.setup.brief, draft_shape(self.setup.brief)
        earlier = self.best

        def request(capacity: Capacity) -> Request:
            asked = [
                Text(
                    text=PROMPTS.render("draft", brief=brief, notes=self.notes, risks=carried_risks(brief)), cache=True
                )
            ]
            if earlier or self.wishes:
                shown = {"plan": earlier and plan_yaml(earlier.plan), "most": 5 if capacity.small else 40}
                asked.append(Text(text=PROMPTS.render("mend", earlier=earlier, wishes=self.wishes, **shown)))
            schema = shape.schema(capacity.small)
            return Request(
                system=(Text(text=self._system, cache=True),),
                messages=(Message(role="user", parts=tuple(asked)),),
                max_tokens=reply_cap(schema, capacity, _REPLY_CAP),
                reply_schema=schema,
            )

        def read(reply: Reply) -> Json:
            if lost := (found := parse_reply(reply, shape)).get(LOST):
                raise Unfit("; ".join(lost))
            plan = plan_from(found, brief)
            problems = tuple(check_plan(plan))
            return Draft(plan=plan, problems=problems, headline=found["summary"] or plan.title).model_dump(mode="json")

        bulk = [(brief.file or "the request", len(brief.text))]
        return Turn(f"draft-{len(self.drafts) + 1}", LEAD, request, read, SPOKEN, bulk=bulk)


def problem_lines(draft: Draft) -> list[Line]:
    if not draft.problems:
        return [line(Span(f"✓ {counted(len(draft.plan.tasks), 'task')}, and every code check holds", "good"))]
    return [line(Span(f"✗ {problem.check} ", "bad"), problem.text, hang=2) for problem in draft.problems]
