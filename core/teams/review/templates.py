"""Who reviews. A review's template has teammates and no stages, since the course of a review is fixed."""

from pathlib import Path

from pydantic import Field

from plenum.core.errors import BadInput, suggestion
from plenum.core.names import seat_name
from plenum.core.reading.text import read_text
from plenum.core.reading.yaml import load_yaml
from plenum.core.settings.model import Strict
from plenum.core.settings.places import config_folder
from plenum.core.teams.templates.library import Library
from plenum.core.teams.templates.model import Teammate, Template

STOCK = Path(__file__).parent / "stock"


class _File(Strict):
    version: int = Field(default=1, ge=1, le=1)
    description: str = ""
    teammates: tuple[Teammate, ...] = Field(min_length=1)


class ReviewTemplates(Library):
    def __init__(self, project: Path) -> None:
        super().__init__(project)
        self._own = project / ".plenum" / "reviews"
        folders = (STOCK, config_folder() / "reviews", self._own)
        self._files = {seat_name(file.stem): file for folder in folders for file in sorted(folder.glob("*.y*ml"))}

    def get(self, name: str) -> Template:
        if seat_name(name) not in self._files:
            raise BadInput(f'There is no review template "{name[:60]}". {suggestion(name, self.names())}')
        return super().get(seat_name(name))

    def read(self, file: Path, trusted: bool = True) -> Template:
        document = load_yaml(read_text(file), str(file))
        teammates = [each.model_copy(update={"seat": seat_name(each.seat)}) for each in document.parse(_File).teammates]
        template = Template(teammates=tuple(teammates))
        self._check_teammates(template, document, trusted)
        return template
