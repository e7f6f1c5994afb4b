"""What is checked under each focus, and by whom."""

from dataclasses import dataclass
from typing import Literal

Focus = Literal["spec", "wbs", "schedule", "quality"]
FOCUSES: tuple[Focus, ...] = ("spec", "wbs", "schedule", "quality")


@dataclass(frozen=True)
class Check:
    id: str
    focus: Focus
    text: str
    by_code: bool = False


CHECKS = {
    check.id: check
    for check in (
        Check("SC-01", "spec", "Every acceptance check has a task, and every task an acceptance check", by_code=True),
        Check("SC-02", "spec", "What is left out is said"),
        Check("SC-03", "spec", "The hypothesis could be proved wrong"),
        Check("SC-04", "spec", "The main unknowns are among the risks"),
        Check("WB-01", "wbs", "Each task's finish is concrete"),
        Check("WB-02", "wbs", "Nothing needed is missing, and nothing is surplus"),
        Check("WB-03", "wbs", "The graph is sound, and each task's files are its owner's", by_code=True),
        Check("WB-04", "wbs", "Each task passes the scope gate", by_code=True),
        Check("SH-01", "schedule", "The critical path is known", by_code=True),
        Check("SH-02", "schedule", "Any phases start and end observably"),
        Check("SH-03", "schedule", "Any estimates are believable"),
        Check("SH-04", "schedule", "Tasks that may run together share no file", by_code=True),
        Check("QL-01", "quality", "Each task has a check or a done_when", by_code=True),
        Check("QL-02", "quality", "From medium risk up, something is verified before the last task", by_code=True),
        Check("QL-03", "quality", "There are checkpoints and a way back"),
        Check("QL-04", "quality", "Testing that is left to the end has a reason"),
    )
}


def inspected(focuses: tuple[Focus, ...]) -> list[Check]:
    """The checks of these focuses that need the inspector."""
    return [check for check in CHECKS.values() if check.focus in focuses and not check.by_code]
