"""The fields of `finish_task` in each stage."""

from collections.abc import Sequence
from typing import Any

from plenum.core.engine.shapes import At, Fields, Items, Maybe, Pick, Shape, Words
from plenum.core.engine.steps import Unfit
from plenum.core.frozen import frozen
from plenum.core.teamwork.tools.spec import Exact, Number
from plenum.core.workflows.review.criteria import MET, NOT_MET, UNKNOWN
from plenum.core.workflows.review.finding import CATEGORIES, SEVERITIES


@frozen
class Whole(Items):
    """Version 1 refused the whole list for one slip, and its journals are read so."""

    def read(self, value: Any, at: At) -> list[Any]:
        if not at.literal:
            return super().read(value, at)
        if not isinstance(value, list):
            raise Unfit(f'"{at}" must be a list, which may be empty')
        return [self.shape.read(item, at) for item in value]


FINDING = Fields(
    {
        "title": Words("The defect in one line.", 120),
        "severity": Pick(SEVERITIES),
        "category": Pick(CATEGORIES),
        "file": Words("From the repository's root.", 300),
        "line": Maybe(Number("The line on which the quote starts."), spare=True),
        "quote": Maybe(Words("The faulty code, copied exactly. Without it the finding does not count.", 300)),
        "scenario": Words("The input or event that triggers it, and what then goes wrong.", 800),
        "fix": Maybe(Words("The smallest change that mends it.", 500)),
    }
)
_TEST = Fields(
    {
        "path": Words("A new file, from the repository's root, named after the defect.", 300),
        "content": Exact("The whole file. It fails now, and passes once the defect is mended."),
        "command": Words("Runs this test alone, from the repository's root.", 500),
    }
)


def findings(tests: bool, criteria: Sequence[str]) -> dict[str, Shape]:
    finding = Fields({**FINDING.fields, "test": Maybe(_TEST)}) if tests else FINDING
    fields: dict[str, Shape] = {"findings": Whole(finding, 30, about="Empty if you found no defect.", kept=True)}
    if criteria:
        assessed = Fields(
            {
                "criterion": Pick(criteria),
                "verdict": Pick((MET, NOT_MET, UNKNOWN)),
                "evidence": Words("The file and line, or the test, that shows it.", 300),
            }
        )
        about = "One for each success criterion."
        fields["criteria"] = Maybe(Items(assessed, len(criteria), len(criteria), about, one_per="criterion"))
    return fields


def verdicts(ids: Sequence[str]) -> dict[str, Shape]:
    verdict = Fields(
        {
            "finding": Pick(ids),
            "verdict": Pick(("agree", "refute", "unsure")),
            "reason": Words("What you checked, with file and line.", 500),
        }
    )
    return {"verdicts": Items(verdict, 2 * len(ids), len(ids), "One for each finding.", one_per="finding")}


def rulings(ids: Sequence[str], known: Sequence[str]) -> dict[str, Shape]:
    ruling = Fields(
        {
            "finding": Pick(ids),
            "ruling": Pick(("uphold", "reject")),
            "reason": Words("The evidence that decides it.", 500),
            "regrade": Maybe(Pick(SEVERITIES, "Only if its severity is wrong.")),
            "same_as": Maybe(Pick(known, "Only if it is another finding over again.")) if known[1:] else None,
        }
    )
    return {"rulings": Items(ruling, 2 * len(ids), len(ids), "One for each finding.", needed=True, one_per="finding")}
