"""A decision with a known answer. A model wrote and labelled the files in `cases/`."""

from pathlib import Path
from typing import Literal

import yaml

from plenum.core.values import Frozen, Json

SEATS = ("security", "performance", "simplicity")
OPTIONS = ("A", "B", "C")


class Case(Frozen):
    name: str
    framing: Json
    dossiers: dict[str, str]
    right: Literal["A", "B", "C"]
    tempting: Literal["A", "B", "C"]
    why: str

    def framing_file(self) -> str:
        return yaml.safe_dump(self.framing | {"perspectives": list(SEATS)}, sort_keys=False, allow_unicode=True)


def load_cases() -> dict[str, Case]:
    files = sorted(Path(__file__).with_name("cases").glob("*.yaml"))
    return {file.stem: Case(name=file.stem, **yaml.safe_load(file.read_text(encoding="utf-8"))) for file in files}
