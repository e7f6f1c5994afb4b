"""The forms for a new review, plan or team."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from textual.binding import BindingType
from textual.widget import Widget

from plenum.core.engine.board import Line, Span, line
from plenum.core.engine.engine import Engine
from plenum.core.engine.workflow import Start
from plenum.core.errors import BadInput, PlenumError
from plenum.core.repository.files import REPORTS
from plenum.core.session.session import Flags
from plenum.core.settings.places import check_output_folder, project_folder
from plenum.core.teamwork.request import read_request
from plenum.core.workflows.plan.briefs import read_brief
from plenum.core.workflows.plan.start import new_plan
from plenum.core.workflows.review.start import ReviewFlags, new_review
from plenum.core.workflows.route.next_run import TeamFlags
from plenum.core.workflows.route.start import new_route, with_prices
from plenum.tui.screens.dialog import Dialog, Reading, answer
from plenum.tui.screens.new_debate import NewDebateDialog, budget_of, listed
from plenum.tui.widgets.field import Entry, Field
from plenum.tui.widgets.keybar import Hint
from plenum.tui.widgets.page import Note


class NewRunDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = NewDebateDialog.BINDINGS
    HEADING: ClassVar[str]
    ABOUT: ClassVar[str]
    ASKS: ClassVar[Mapping[str, str]]
    """Each field's label and placeholder."""

    def __init__(self, enter: Callable[[Engine], None]) -> None:
        super().__init__(self.HEADING)
        self._session, self._enter = self.plenum.session, enter
        usual = {
            "Model": "As each role suits; or haiku, opus, local, SEAT=MODEL",
            "Budget": f"{self._session.settings.budget or 'None'}; in dollars",
        }
        self._fields = {label: Field(placeholder=hint) for label, hint in {**self.ASKS, **usual}.items()}
        self._answer = Reading([line(Span(self.ABOUT, "dim"))], spare=len(self._fields) + 5)
        self._answer.can_focus = False

    def read(self, typed: Mapping[str, str], flags: Flags) -> Start:
        raise NotImplementedError

    def parts(self) -> Sequence[Widget]:
        return [*(Entry(label, field) for label, field in self._fields.items()), Note(Line()), self._answer]

    def hints(self) -> list[Hint]:
        return [("start", "enter", "Start"), ("app.focus_next", "↑↓", "Field")]

    def action_start(self) -> None:
        if not self.is_active:
            return
        typed = {label: field.value.strip() for label, field in self._fields.items()}
        try:
            flags = Flags(listed(typed["Model"]), budget_of(typed["Budget"]))
            engine = self._session.start(self.read(typed, flags), flags)
        except PlenumError as error:
            return self._answer.show([answer(str(error), bad=True)])
        self.action_close()
        self._enter(engine)


class NewReviewDialog(NewRunDialog):
    HEADING = "New review"
    ABOUT = "Reviewers read the change and try to refute each other's findings. No file is edited."
    ASKS: ClassVar = {
        "What": "This branch; or a commit, A..B, --staged, or paths",
        "Template": "review; or architecture, code, or your own",
    }

    def read(self, typed: Mapping[str, str], flags: Flags) -> Start:
        try:
            what = shlex.split(typed["What"])
        except ValueError:
            raise BadInput("A quotation mark or a backslash is left open in What. Close it, or take it out.") from None
        return new_review(what, self._session.settings, ReviewFlags(typed["Template"] or None))


class NewPlanDialog(NewRunDialog):
    HEADING = "New plan"
    ABOUT = "The lead reads the repository and drafts a plan, which can then go to the review gate."
    ASKS: ClassVar = {
        "From": "A request, a decision record's path, or a run's id",
        "Write to": "plans/TITLE.yaml; a new file",
    }

    def read(self, typed: Mapping[str, str], flags: Flags) -> Start:
        if not typed["From"]:
            raise BadInput("Type a request, the path of a decision record, or the id of a debate.")
        check_output_folder(project_folder() / ".plenum/gates", project_folder())
        out = Path(typed["Write to"]) if typed["Write to"] else None
        return new_plan(read_brief(typed["From"], self._session.read), self._session.settings, out)


class NewTeamDialog(NewRunDialog):
    HEADING = "New team"
    ABOUT = "The lead reads the repository and reports facts. Code then picks one agent, subagents or a team."
    ASKS: ClassVar = {"Request": "What to research, investigate or build; or a file's path"}

    def read(self, typed: Mapping[str, str], flags: Flags) -> Start:
        if not typed["Request"]:
            raise BadInput('Say what you want, such as "Why is checkout slow?".')
        check_output_folder(project_folder() / REPORTS, project_folder())
        route = new_route(read_request(typed["Request"]), self._session.settings, TeamFlags())
        return with_prices(route, self._session.preview(route, flags), self._session.models)


FORMS: dict[str, type[NewRunDialog]] = {"review": NewReviewDialog, "plan": NewPlanDialog, "team": NewTeamDialog}
