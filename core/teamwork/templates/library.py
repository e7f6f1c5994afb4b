"""The templates that a project can use. The project's go over the user's, and those over the stock ones."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from plenum.core.errors import BadInput, suggestion
from plenum.core.formats.framing.perspectives import FACILITATOR
from plenum.core.formats.profiles import Profiles
from plenum.core.settings.held import Override
from plenum.core.settings.model import Settings
from plenum.core.settings.places import config_folder, lies_in, project_folder
from plenum.core.teamwork.model import LEAD
from plenum.core.teamwork.roles import Role, cast
from plenum.core.teamwork.templates.model import BY_LEAD, BuildTemplate, ReviewTemplate, Template
from plenum.core.teamwork.templates.reading import read_template
from plenum.core.text.files import read_text
from plenum.core.text.names import seat_name
from plenum.core.text.yaml import load_yaml

STOCK = Path(__file__).parent / "stock"
LEAD_PROFILE = "team-lead"

Sort = TypeVar("Sort", ReviewTemplate, BuildTemplate)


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
        template = self._as_written(name)
        kept = {seat: own for seat, own, _ in self._unaccepted(seat_name(name), template)}
        teammates = (each.model_copy(update={"model": kept.get(each.seat, each.model)}) for each in template.teammates)
        return template.model_copy(update={"teammates": tuple(teammates)})

    def held(self) -> list[Override]:
        """The models that the project's templates give a seat in place of the user's, until that is accepted."""
        held: list[Override] = []
        for name in (name for name, file in self._files.items() if file.parent == self._own):
            # A faulty template is reported when it is used.
            with suppress(BadInput):
                held += [override for _, _, override in self._unaccepted(name, self._as_written(name))]
        return held

    def _unaccepted(self, name: str, template: Template) -> Iterator[tuple[str, str, Override]]:
        """Each seat whose model the project would change, with the user's own."""
        folder, own_models = config_folder() / "templates", self.profiles.own_models
        if self._files[name].parent != self._own or os.path.realpath(self._own) == os.path.realpath(folder):
            return
        files = [file for file in sorted(folder.glob("*.y*ml")) if seat_name(file.stem) == name]
        replaced = {each.seat: each for each in self.read(files[-1]).teammates} if files else {}
        for each in template.teammates:
            role, theirs = seat_name(each.profile or each.seat), replaced.get(each.seat)
            own = theirs and (theirs.model or own_models.get(seat_name(theirs.profile or theirs.seat)))
            own = own or own_models.get(role) or own_models.get(each.seat)
            profile = self.profiles.get(role)
            assert profile
            model = each.model or profile.model
            # Where the profile alone names the model, the profile is what has to be accepted.
            if own and own != model and (each.model or own != own_models.get(role)):
                override = Override(("template", name, each.seat, "model"), model or "the default")
                if not override.is_accepted(project_folder(self._project)):
                    yield each.seat, own, override

    def _as_written(self, name: str) -> Template:
        if not (file := self._files.get(seat_name(name))):
            raise BadInput(f'There is no template "{name[:60]}". {suggestion(name, self.names())}')
        if file.parent == self._own and not lies_in(file, self._project):
            raise BadInput("This is a link out of the project, so it is not read. Copy what it points to.", str(file))
        return self.read(file)

    def of_sort(self, name: str, sort: type[Sort]) -> Sort:
        if not isinstance(template := self.get(name), sort):
            wanted = sort.model_fields["runs"].default
            fix = f"Run it with: plenum team REQUEST --template {seat_name(name)}"
            raise BadInput(f'The template {seat_name(name)} has "runs: {template.runs}", so it is no {wanted}. {fix}')
        return template

    def read(self, file: Path) -> Template:
        """Routing and the commands ask for stock templates by name, so one that replaces them keeps their sort."""
        document = load_yaml(read_text(file), str(file))
        template = read_template(document, file.stem, self.profiles, trusted=file.absolute().parent != self._own)
        stock = STOCK / f"{seat_name(file.stem)}.yaml"
        if file != stock and stock.is_file() and (runs := self.read(stock).runs) != template.runs:
            problem = f'This replaces the stock template {stock.stem}, so it needs "runs: {runs}". Or rename the file.'
            raise BadInput(problem, document.name, document.line("runs"))
        return template

    def roles(self, template: Template, settings: Settings) -> list[Role]:
        """The teammates, and then a debate's facilitator, or the lead if a stage has work for one."""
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
        led = template.runs == "stages" and any(stage.does in BY_LEAD for stage in template.stages)
        return [*roles, self.lead(settings)] if led else roles

    def lead(self, settings: Settings) -> Role:
        profile = self.profiles.get(LEAD_PROFILE)
        assert profile
        return cast(LEAD, profile, settings, "lead")
