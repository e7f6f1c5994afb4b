"""The Markdown report that a reading team ends with."""

from pathlib import Path

from plenum.core.engine.log import RunLog
from plenum.core.teamwork.roles import why_model
from plenum.core.text import markdown
from plenum.core.text.templates import Templates
from plenum.core.workflows.team.labels import agreement, quote_count
from plenum.core.workflows.team.state import State

NAME = "report"
_REPORTS = Templates(Path(__file__).parent, {"inline": markdown.inline, "block": markdown.block})


def answer(state: State) -> str:
    """The lead's summary. A team that has no lead answers with the summaries of its last stage."""
    if state.claims.ruling:
        return str(state.claims.ruling["summary"])
    jobs = [state.team.jobs[id] for id in state.rounds[-1].ids] if state.over else []
    return "\n\n".join(job.result["summary"] for job in jobs if job.result)


def render(state: State, run: RunLog) -> str:
    roster = [
        (role.seat, run.model_of(role.seat), why_model(run, role.seat, role.reason))
        for role in state.setup.roles
        if role.seat in state.team.teammates
    ]
    text = _REPORTS.render(
        "report.md",
        run=run,
        state=state,
        claims=state.claims,
        template=state.setup.template,
        answer=answer(state),
        agreement=agreement(state.claims),
        quotes=quote_count(state.claims),
        roster=roster,
        local=any(model.startswith("local:") for _, model, _ in roster),
    )
    return f"{text}\n"
