"""The lead's one task, and the route that follows from its facts."""

from pathlib import Path

from plenum.core.teamwork.model import LEAD, Member, Task
from plenum.core.teamwork.team import Team
from plenum.core.teamwork.tools.conversation import Allowance
from plenum.core.text.templates import Templates
from plenum.core.values import Json
from plenum.core.workflows.route.facts import FIELDS, Facts
from plenum.core.workflows.route.setup import Setup

PROMPTS = Templates(Path(__file__).parent / "prompts")
TASK = "facts"


class State:
    def __init__(self, setup: Setup) -> None:
        self.setup, self.choice = setup, setup.chosen
        self.team = Team([Member(LEAD, setup.lead.profile, setup.root, allowance=Allowance(turns=15))], setup.project)
        self.facts: Facts | None = None
        self.tried: Json | None = None
        """What came of trying the project's commands."""
        if not setup.chosen:
            brief = PROMPTS.render("facts", request=setup.request, extra=setup.prompt)
            self.team.add(Task(TASK, "Size up the request", brief, LEAD, finish=FIELDS, vital=True))

    @property
    def trying(self) -> bool:
        return self.setup.tries_commands and self.tried is None
