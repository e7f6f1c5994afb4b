"""Where a drafting stands: reading, drafting, mending, or waiting for the person."""

from pathlib import Path

from plenum.core.engine.board import Line, Span, heading, line
from plenum.core.engine.reader import parse_reply
from plenum.core.engine.shapes import Maybe, Words, reply_cap
from plenum.core.engine.steps import LOST, Step, Turn, Unfit
from plenum.core.formats.plan import Plan, Problem, check_plan, plan_yaml
from plenum.core.journal.events import ChoreDone, Event, TurnFailed, TurnFinished
from plenum.core.models.protocol import Capacity, Message, Reply, Request, Text
from plenum.core.repository.overview import fitted
from plenum.core.teamwork.tools.conversation import Allowance, Conversation
from plenum.core.teamwork.tools.reading import READ_TOOLS
from plenum.core.teamwork.tools.spec import ToolSpec, result
from plenum.core.text.plain import counted, one_line
from plenum.core.text.templates import Templates
from plenum.core.values import Frozen, Json
from plenum.core.workflows.plan.replies import SPOKEN, Finish, carried_risks, draft_shape, plan_from
from plenum.core.workflows.plan.setup import LEAD, Brief, Setup

PROMPTS = Templates(Path(__file__).parent / "prompts", {"line": one_line})
DRAFTS = 3
"""Tries at a plan that passes the code checks."""
_REPLY_CAP = 24_000
FINISH = "finish_task"


class Draft(Frozen):
    plan: Plan
    problems: tuple[Problem, ...]
    headline: str = ""

    @property
    def broken(self) -> bool:
        return any(problem.fatal for problem in self.problems)


def _drafted(found: Json, brief: Brief) -> Json:
    """A `Draft`, as JSON. Raises `Unfit`."""
    plan = plan_from(found, brief)
    problems = tuple(check_plan(plan))
    return Draft(plan=plan, problems=problems, headline=found["summary"] or plan.title).model_dump(mode="json")


def check_draft(found: Json, brief: Brief) -> Json:
    """For a draft that came with the end of the reading. As a chore, what the checks found is journaled."""
    try:
        return result("Noted.") | {"draft": _drafted(found, brief)}
    except Unfit as unfit:
        return result(f"The plan cannot be used: {unfit}. Make the whole call again.", error=True)


def _finish_tool(setup: Setup) -> ToolSpec:
    summary = Words("The layout, the files to change, the conventions and the test commands.", 8_000)
    fields = {"summary": summary} | ({"plan": Maybe(draft_shape(setup.brief))} if setup.drafts_at_once else {})
    rules = PROMPTS.render("at_once", risks=carried_risks(setup.brief))
    about = "End your reading. You will have nothing of it afterwards but what you give here."
    return ToolSpec(FINISH, about, Finish(fields, rules), lambda _: "finishing", held=True, closing=True)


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
        self._summary = ""
        self._system = PROMPTS.render("lead", setup=setup)
        self._reading = Conversation(
            "read",
            LEAD,
            [self._system],
            PROMPTS.render("read", brief=setup.brief),
            (*READ_TOOLS, _finish_tool(setup)),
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
        if self.notes is None and isinstance(event, ChoreDone) and "draft" in event.result:
            self.notes = self._summary
            self._add(Draft.model_validate(event.result["draft"]))
            # The lead hears of a wish only when it is asked for a draft.
            self.since = len(self.drafts) if self.wishes else 0
        elif self.notes is None:
            self._reading.apply(event)
            self._hear_reading()
        elif isinstance(event, TurnFailed):
            self.failure = event.cause
        elif isinstance(event, TurnFinished):
            self._add(Draft.model_validate(event.reply))

    def _add(self, draft: Draft) -> None:
        self.drafts.append(draft)
        self.failure = None
        self.lines += [Line(), heading(f"Draft {len(self.drafts)}"), line(draft.headline), *problem_lines(draft)]

    def _hear_reading(self) -> None:
        reading = self._reading
        call = reading.held()
        if call and call.input.get("plan") and LOST not in call.input:
            self._summary = call.input["summary"]
            call.release()
        elif call:
            drafted = call.input.get("plan") or {}
            self.notes = "\n".join([call.input["summary"], *drafted.get("notes", ())])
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
                system=(Text(text=fitted(self._system, capacity.context_tokens), cache=True),),
                messages=(Message(role="user", parts=tuple(asked)),),
                max_tokens=reply_cap(schema, capacity, _REPLY_CAP),
                reply_schema=schema,
            )

        def read(reply: Reply) -> Json:
            if lost := (found := parse_reply(reply, shape)).get(LOST):
                raise Unfit("; ".join(lost))
            return _drafted(found, brief)

        bulk = [(brief.file or "the request", len(brief.text))]
        return Turn(f"draft-{len(self.drafts) + 1}", LEAD, request, read, SPOKEN, bulk=bulk)


def problem_lines(draft: Draft) -> list[Line]:
    if not draft.problems:
        return [line(Span(f"✓ {counted(len(draft.plan.tasks), 'task')}, and every code check holds", "good"))]
    return [line(Span(f"✗ {problem.check} ", "bad"), problem.text, hang=2) for problem in draft.problems]
