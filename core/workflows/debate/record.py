"""The decision record, in MADR 4."""

import json
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from plenum.core.engine.log import RunLog
from plenum.core.engine.spend import dollars
from plenum.core.formats.records import RECORD
from plenum.core.text import markdown
from plenum.core.text.plain import one_line
from plenum.core.text.templates import Templates
from plenum.core.workflows.debate.claims import worded
from plenum.core.workflows.debate.labels import ballot_rounds, framing_warnings, table_makeup
from plenum.core.workflows.debate.progress import fired_triggers
from plenum.core.workflows.debate.revisit import link_between
from plenum.core.workflows.debate.state import State
from plenum.core.workflows.debate.turning import turnings
from plenum.core.workflows.debate.verdict import Verdict, dissenters, evidence_points, evidence_sums

TEMPLATE = "record.md"
FORMAT_VERSION = 1
REVIEW_AFTER = timedelta(days=182)


def _yaml(value: str | list[str]) -> str:
    """JSON is YAML, and its quoting keeps a name such as `no` or `a: b` as text."""
    return json.dumps(one_line(value) if isinstance(value, str) else [one_line(v) for v in value], ensure_ascii=False)


TEMPLATES = Templates(
    Path(__file__).parent, {"md": markdown.inline, "block": markdown.block, "yaml": _yaml, "worded": worded}
)


def render(state: State, run: RunLog, verdict: Verdict) -> str:
    decision, tally = state.decision, state.tally()
    chosen = decision.option if decision and decision.option else verdict.option
    day = (decision.at if decision else run.started_at).date()
    text = TEMPLATES.render(
        TEMPLATE,
        version=FORMAT_VERSION,
        state=state,
        run=run,
        verdict=verdict,
        decision=decision,
        accepted=bool(decision and decision.option),
        chosen=state.options[chosen] if chosen else None,
        consulted=[f"{seat} (AI seat)" for seat in state.voters],
        day=day,
        earlier=_earlier_link(state, run),
        triggers=fired_triggers(state),
        review=state.review_on or day + REVIEW_AFTER,
        tally=tally,
        turnings=turnings(state, verdict.option),
        warnings=framing_warnings(state),
        unused=[f"{file}, of {seat}" for seat, file, used in state.dossier_use() if not used],
        dissent=dissenters(state, chosen),
        synthesis=state.synthesis() if verdict.status != "no_quorum" else None,
        bridge=state.said("bridge"),
        survey=state.said("challenge"),
        frame=state.said("frame"),
        table=state.criteria_table(),
        because=_because(state, verdict),
        checks={option: list(_checks(state, option)) for option in state.options},
        points=evidence_points(state),
        sums=evidence_sums(state),
        rounds=ballot_rounds(state),
        makeup=table_makeup(state),
        cost=dollars(run.spend.cost),
    )
    return text + "\n"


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
