"""The decision record in MADR 4, the minutes behind it, and the pre-read."""

import json
import re
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

from plenum.core.engine.log import RunLog
from plenum.core.engine.spend import dollars
from plenum.core.formats.records import RECORD
from plenum.core.text import markdown
from plenum.core.text.plain import one_line, printable
from plenum.core.text.templates import Templates
from plenum.core.workflows.debate.claims import worded
from plenum.core.workflows.debate.labels import VIEWS, ballot_rounds, framing_warnings, table_makeup
from plenum.core.workflows.debate.progress import fired_triggers
from plenum.core.workflows.debate.record_ids import Ids
from plenum.core.workflows.debate.record_page import SIZES, Page
from plenum.core.workflows.debate.revisit import link_between
from plenum.core.workflows.debate.state import State, is_hybrid
from plenum.core.workflows.debate.turning import turnings
from plenum.core.workflows.debate.verdict import Verdict, dissenters, evidence_points, evidence_sums

TEMPLATE = "record.md"
FORMAT_VERSION = 1
REVIEW_AFTER = timedelta(days=182)
OPENING_WORDS = 350
PAGE_WORDS = 1000
"""Beyond the framing that people gave."""


def _yaml(value: str | list[str]) -> str:
    """JSON is YAML, and its quoting keeps a name such as `no` or `a: b` as text."""
    return json.dumps(one_line(value) if isinstance(value, str) else [one_line(v) for v in value], ensure_ascii=False)


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{printable(text).rstrip()}\n{fence}"


TEMPLATES = Templates(
    Path(__file__).parent,
    {
        "md": markdown.inline,
        "block": markdown.block,
        "yaml": _yaml,
        "worded": worded,
        "fenced": _fenced,
        "seat": "{} (AI seat)".format,
    },
)


def render(state: State, run: RunLog, verdict: Verdict) -> str:
    """One page. The opening, and then the rest, each say as much as fits."""
    shared, ids = _shared(state, run, verdict), Ids(state)
    pages = [Page(state, verdict, _chosen(state, verdict), ids, *size) for size in SIZES]
    for top in pages:
        opening = TEMPLATES.render("record_opening.md", page=top, **shared)
        if len(opening.split()) <= OPENING_WORDS:
            break
    most = PAGE_WORDS + _words_given(state)
    for page in pages:
        text = TEMPLATES.render(TEMPLATE, opening=opening, top=top, page=page, **shared)
        if len(text.split()) <= most:
            break
    return text + "\n"


def minutes(state: State, run: RunLog, verdict: Verdict) -> str:
    chosen = _chosen(state, verdict)
    text = TEMPLATES.render(
        "record_minutes.md",
        **_shared(state, run, verdict),
        tally=state.tally(),
        turnings=turnings(state, verdict.option),
        warnings=framing_warnings(state),
        unused=[f"{file}, of {seat}" for seat, file, used in state.dossier_use() if not used],
        dissent=dissenters(state, chosen),
        people_dissent=state.polls[-1].dissent(chosen) if chosen in state.polled_on else [],
        synthesis=state.synthesis() if verdict.status != "no_quorum" else None,
        bridge=state.said("bridge"),
        survey=state.said("challenge"),
        frame=state.said("frame"),
        table=state.criteria_table(),
        checks={option: list(_checks(state, option)) for option in state.options},
        points=evidence_points(state),
        sums=evidence_sums(state),
        rounds=ballot_rounds(state),
        views=VIEWS,
        cost=dollars(run.spend.cost),
    )
    return text + "\n"


def pre_read(state: State) -> str:
    """A hybrid comes out of the seats' positions, so it is left out with them."""
    options = [option for option in state.options.values() if not is_hybrid(option.id)]
    return TEMPLATES.render("record_pre_read.md", state=state, options=options) + "\n"


def _chosen(state: State, verdict: Verdict) -> str | None:
    return (state.decision and state.decision.option) or verdict.option


def _shared(state: State, run: RunLog, verdict: Verdict) -> dict[str, Any]:
    decision, chosen = state.decision, _chosen(state, verdict)
    day = (decision.at if decision else run.started_at).date()
    return {
        "version": FORMAT_VERSION,
        "state": state,
        "run": run,
        "verdict": verdict,
        "decision": decision,
        "accepted": bool(decision and decision.option),
        "overruled": bool(decision and decision.kind == "overrule"),
        "chosen": state.options[chosen] if chosen else None,
        "because": _because(state, verdict),
        "day": day,
        "review": state.review_on or day + REVIEW_AFTER,
        "earlier": _earlier_link(state, run),
        "triggers": fired_triggers(state),
        "makeup": table_makeup(state),
    }


def _words_given(state: State) -> int:
    """Those of the framing, with the facts and constraints that people added to it."""
    framing = state.framing
    given = [state.question, framing.context, *framing.stakeholders, *state.constraints.values()]
    given += [f"{option.name} {option.detail}" for option in framing.options]
    given += [criterion.name for criterion in framing.criteria]
    given += [claim.whole for claim in state.claims.values() if claim.kind == "fact" and not claim.struck]
    return len(" ".join(given).split())


def _because(state: State, verdict: Verdict) -> str:
    if state.decision and state.decision.kind == "overrule":
        return f"the decision-makers gave this reason: {state.decision.reason}"
    if state.setup.rule in ("unanimous", "two-thirds"):
        return verdict.why
    return f"it won under the {state.setup.rule} rule. {verdict.why}"


def _checks(state: State, option: str) -> Iterator[tuple[str, str]]:
    """What each seat said of an option that came after round 1."""
    for stage in state.agenda.done:
        for seat, reply in stage.replies.items():
            yield from ((seat, check["text"]) for check in reply.get("checks") or () if check["option"] == option)


def _earlier_link(state: State, run: RunLog) -> str | None:
    if not state.setup.revisits:
        return None
    directory = Path(run.started.directory)
    return link_between(directory / (state.setup.out or "") / RECORD, directory / state.setup.revisits.record)
