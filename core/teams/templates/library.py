"""The templates that a project can use. The project's go over the user's, and those over the stock ones."""

import os
from pathlib import Path

from plenum.core.debate.setup import FACILITATOR
from plenum.core.errors import BadInput, suggestion
from plenum.core.names import seat_name
from plenum.core.profiles import Profiles
from plenum.core.reading.text import read_text
from plenum.core.reading.yaml import Document, load_yaml
from plenum.core.settings.load import user_aliases
from plenum.core.settings.model import Settings
from plenum.core.settings.places import config_folder, lies_in
from plenum.core.settings.untrusted import reaches_provider
from plenum.core.teams.crew.model import LEAD, PERSON
from plenum.core.teams.roles import Role, cast
from plenum.core.teams.templates.model import BY_LEAD, MOST_TEAMMATES, Template

STOCK = Path(__file__).parent / "stock"
LEAD_PROFILE = "team-lead"


class Library:
    def __init__(self, project: Path) -> None:
        self.profiles = Profiles(project)
        self._project = project
        self._own = project / ".plenum" / "templates"
        self._files = {
            seat_name(file.stem): file
            for folder in (STOCK, config_folder() / "templates", self._own)
            if os.path.isdir(folder)  # noqa: PTH112 (Path's raises for a folder that may not be read)
            for file in sorted(folder.glob("*.y*ml"))
        }

    def names(self) -> list[str]:
        return sorted(self._files)

    def get(self, name: str) -> Template:
        file = self._files[name]
        trusted = file.parent != self._own
        if not trusted and not lies_in(file, self._project):
            raise BadInput("This is a link out of the project, so it is not read. Copy what it points to.", str(file))
        return self.read(file, trusted)

    def read(self, file: Path, trusted: bool = True) -> Template:
        document = load_yaml(read_text(file), str(file))
        template = document.parse(Template)
        teammates = [each.model_copy(update={"seat": seat_name(each.seat)}) for each in template.teammates]
        stages = [each.model_copy(update={"seats": tuple(map(seat_name, each.seats))}) for each in template.stages]
        name = seat_name(template.name or file.stem) or "team"
        template = template.model_copy(update={"name": name, "teammates": tuple(teammates), "stages": tuple(stages)})
        self._check_teammates(template, document, trusted)
        _check_stages(template, document)
        return template

    def roles(self, template: Template, settings: Settings) -> list[Role]:
        """The teammates, and then the lead if the template has work for one."""
        roles = []
        for each in template.teammates:
            profile = self.profiles.get(each.profile or each.seat)
            assert profile
            if each.brief:
                fragment = f"{profile.prompt_fragment.strip()}\n\n{each.brief.strip()}"
                profile = profile.model_copy(update={"prompt_fragment": fragment})
            roles.append(cast(each.seat, profile, settings, each.work, each.model))
        if template.runs == "debate":
            return [*roles, cast(FACILITATOR, self.lead(settings).profile, settings, "lead")]
        led = any(stage.does in BY_LEAD for stage in template.stages)
        return [*roles, self.lead(settings)] if led else roles

    def lead(self, settings: Settings) -> Role:
        profile = self.profiles.get(LEAD_PROFILE)
        assert profile
        return cast(LEAD, profile, settings, "lead")

    def _check_teammates(self, template: Template, document: Document, trusted: bool) -> None:
        seats = [each.seat for each in template.teammates]
        if len(seats) > MOST_TEAMMATES:
            problem = f"A team has {MOST_TEAMMATES} teammates at most, and this has {len(seats)}. Merge some roles."
            raise BadInput(problem, document.name, document.line("teammates", MOST_TEAMMATES))
        for at, each in enumerate(template.teammates):
            if not each.seat or each.seat.isdigit() or each.seat in (LEAD, PERSON, "all", *seats[:at]):
                key, problem = "seat", f'"{each.seat}" is taken or cannot name a seat. Choose another name.'
            elif not self.profiles.get(wanted := each.profile or each.seat):
                key, problem = "profile", f'There is no profile "{wanted}". {suggestion(wanted, self.profiles.names())}'
            elif each.model and not trusted and reaches_provider(each.model, user_aliases()):
                key, problem = "model", f"A project's template cannot choose a provider. Pass --model {each.seat}=…."
            else:
                continue
            raise BadInput(problem, document.name, document.line("teammates", at, key))


def _check_stages(template: Template, document: Document) -> None:
    seats, order = [each.seat for each in template.teammates], [stage.does for stage in template.stages]
    if (template.runs == "stages") != bool(order):
        problem = "A debate has its own rounds. Delete the stages." if order else 'Add "stages": what the team does.'
        raise BadInput(problem, document.name, document.line("stages"))
    if len({word.casefold() for _, word in template.statuses}) < 3:
        raise BadInput("The three statuses must be different words.", document.name, document.line("statuses"))
    for at, stage in enumerate(template.stages):
        before, following = order[:at], order[at + 1 : at + 2]
        if unknown := [seat for seat in stage.seats if seat not in seats]:
            problem = f'There is no teammate "{unknown[0]}". {suggestion(unknown[0], seats)}'
        elif stage.does in BY_LEAD and stage.seats:
            problem = f'Only the lead can "{stage.does}". Delete "seats".'
        elif stage.does in ("split", "suppose") and at:
            problem = f'"{stage.does}" hands out the work, so it must be the first stage.'
        elif stage.does == "split" and following != ["find"]:
            problem = 'A "find" stage must follow "split".'
        elif stage.does == "test" and "suppose" not in before:
            problem = '"test" needs hypotheses. Start with a "suppose" stage.'
        elif stage.does in ("challenge", "vote", "rule") and not {"find", "suppose"} & set(before):
            problem = f'There is nothing to "{stage.does}" yet. Put a "find" or "suppose" stage before it.'
        elif stage.does == "rule" and following:
            problem = '"rule" must be the last stage.'
        else:
            continue
        raise BadInput(problem, document.name, document.line("stages", at))
    if (template.verdicts or template.document) and order[-1:] != ["rule"]:
        line = document.line("verdicts" if template.verdicts else "document")
        raise BadInput('The lead gives this when it rules. End with a "rule" stage.', document.name, line)
