"""The templates of teams that build. The project's go over the user's, and those over the stock ones."""

import os
from pathlib import Path
from typing import Literal

from pydantic import Field

from plenum.core.errors import BadInput
from plenum.core.names import seat_name
from plenum.core.reading.text import read_text
from plenum.core.reading.yaml import load_yaml
from plenum.core.settings.places import config_folder
from plenum.core.teams.templates.library import Library
from plenum.core.teams.templates.model import Stage, Template

STOCK = Path(__file__).parent / "stock"


class BuildTemplate(Template):
    runs: Literal["stages"] = "stages"
    stages: tuple[Stage, ...] = Field(default=(), max_length=0)
    guidance: str = ""
    """How the lead should share out the work."""
    approval: bool = False
    """Every task needs its owner's plan approved."""


class BuildLibrary(Library):
    def __init__(self, project: Path) -> None:
        super().__init__(project)
        self._own /= "build"
        self._files = {
            seat_name(file.stem): file
            for folder in (STOCK, config_folder() / "templates" / "build", self._own)
            if os.path.isdir(folder)  # noqa: PTH112 (Path's raises for a folder that may not be read)
            for file in sorted(folder.glob("*.y*ml"))
        }

    def get(self, name: str) -> BuildTemplate:
        if name not in self._files:
            raise BadInput(f'There is no template "{name}" that builds. Choose from {", ".join(self.names())}.')
        template = super().get(name)
        assert isinstance(template, BuildTemplate)
        return template

    def read(self, file: Path, trusted: bool = True) -> BuildTemplate:
        document = load_yaml(read_text(file), str(file))
        template = document.parse(BuildTemplate)
        teammates = tuple(each.model_copy(update={"seat": seat_name(each.seat)}) for each in template.teammates)
        template = template.model_copy(update={"name": seat_name(file.stem), "teammates": teammates})
        self._check_teammates(template, document, trusted)
        return template
