"""A review as Markdown, safe to paste into a pull request."""

import re
from pathlib import Path

from plenum.core.text.markdown import inline
from plenum.core.text.plain import printable
from plenum.core.text.templates import Templates
from plenum.core.values import Json
from plenum.core.workflows.review.finding import TOP


def _fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", code))])
    return f"{fence}\n{printable(code)}\n{fence}"


_TEMPLATES = Templates(Path(__file__).parent, {"text": inline, "fenced": _fenced})


def markdown(review: Json) -> str:
    """`review` is the `--json` object."""
    return _TEMPLATES.render("report.md", top=TOP, **review)
