"""The Markdown report that a reading team ends with."""

from pathlib import Path

from plenum.core import markdown
from plenum.core.engine.run import Run
from plenum.core.prompts import Templates
from plenum.core.teams.inquiry.team import Team
from plenum.core.teams.inquiry.words import agreement, quote_count
from plenum.core.teams.roles import why_model

NAME = "report"
_REPORTS = Templates(Path(__file__).parent, {"inline": markdown.inline, "block": markdown.block})


def answer(team: Team) -> str:
    """The lead's summary. A team that has no lead answers with the summaries of its last stage."""
    if team.ledger.ruling:
        return str(team.ledger.ruling["summary"])
    jobs = [team.crew.jobs[id] for id in team.rounds[-1].ids] if team.over else []
    return "\n\n".join(job.result["summary"] for job in jobs if job.result)


def render(team: Team, run: Run) -> str:
    roster = [
        (role.seat, run.model_of(role.seat), why_model(run, role.seat, role.reason))
        for role in team.setup.roles
        if role.seat in team.crew.mates
    ]
    text = _REPORTS.render(
        "report.md",
        run=run,
        team=team,
        ledger=team.ledger,
        template=team.setup.template,
        answer=answer(team),
        agreement=agreement(team.ledger),
        quotes=quote_count(team.ledger),
        roster=roster,
        local=any(model.startswith("local:") for _, model, _ in roster),
    )
    return f"{text}\n"
