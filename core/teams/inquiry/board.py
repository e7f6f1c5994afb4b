"""A reading team on screen: its panes, its tasks, and how far it agrees."""

from dataclasses import replace

from plenum.core.board import METER, OUTCOME, Bar, Board, Line, Meter, Node, Sheet, Span, Table, heading, line
from plenum.core.engine.run import Run
from plenum.core.plain import one_line
from plenum.core.teams.crew import view
from plenum.core.teams.crew.model import ENDED, LEAD
from plenum.core.teams.inquiry.ledger import Claim, Ledger
from plenum.core.teams.inquiry.report import NAME, answer
from plenum.core.teams.inquiry.team import Team
from plenum.core.teams.inquiry.words import STANCES, TONES, agreement, point_lines, quote_count
from plenum.core.teams.roles import why_model
from plenum.core.teams.templates.model import BY_LEAD


def board(team: Team, run: Run) -> Board:
    reasons = {role.seat: why_model(run, role.seat, role.reason) for role in team.setup.roles}
    panes = [
        replace(pane, lines=(line(Span(f"Model: {reasons[pane.seat]}", "dim")), *pane.lines))
        for pane in view.panes(team.crew)
    ]
    return Board(
        run.started.title,
        one_line(team.setup.request.text[:500]),
        stage(team),
        tuple(panes),
        _meter(team),
        _graph(team),
        notice=_notice(team, run),
    )


def stage(team: Team) -> str:
    name = team.setup.template.name.capitalize()
    return f"{name} · {'done' if team.over else team.rounds[-1].stage.title.lower()}"


def sheet(team: Team, run: Run, ref: str) -> Sheet | None:
    if ref == OUTCOME:
        return _outcome(team, run)
    if ref == METER:
        return _votes(team.ledger)
    if claim := team.ledger.claims.get(ref):
        return _claim(team.ledger, claim)
    return view.sheet(team.crew, ref)


def _notice(team: Team, run: Run) -> Line:
    if (needed := view.notice(team.crew)).spans:
        return needed
    if failed := team.crew.in_state("failed"):
        job = failed[0]
        return line(Span(f"Task {job.task.id} failed. ", "bad"), f"{one_line(job.why)} /retry starts it afresh.")
    if team.over and (path := run.path_from_here(NAME)):
        return line(Span(f"{team.ledger.verdict or 'Done'}. ", "strong"), f"The report is in {path}", ref=OUTCOME)
    return Line() if len(run.timeline) > 1 else line(Span(f"Route: {team.setup.route}. ", "strong"), team.setup.reason)


def _meter(team: Team) -> Meter:
    ledger, jobs = team.ledger, team.crew.jobs.values()
    found, sought = ledger.quotes()
    quotes = [Bar("quotes found", found, sought, faint=True)] if sought else []
    texts = [line(Span(f"{c.id} ", "strong"), one_line(c.stated.text), ref=c.id, hang=3) for c in ledger.ranked()]
    if not ledger.voters:
        stated = f"{ledger.template.claims.capitalize()}: {len(ledger.claims)}"
        tasks = Bar("tasks done", sum(job.state == "done" for job in jobs), len(jobs))
        voting = any(each.does == "vote" for each in team.coming)
        headline = line(Span(stated, "strong"), Span(" · no vote yet" * voting, "dim"))
        return Meter("Agreement", headline, line(f"{stated} · {quote_count(ledger)}"), (tasks, *quotes, *texts))
    bars = [
        Bar(
            f"{c.id} {ledger.status(c) if ledger.ruling else ''}".strip(),
            c.agreeing,
            len(ledger.voters),
            None,
            ledger.threshold,
        )
        for c in ledger.ranked()
    ]
    headline = line(Span(f"{ledger.verdict} · " if ledger.verdict else "", "strong"), Span(agreement(ledger), "strong"))
    return Meter("Agreement", headline, line(*headline.spans, f" · {quote_count(ledger)}"), (*bars, *quotes, *texts))


def _graph(team: Team) -> tuple[Node, ...]:
    nodes = [replace(node, critical=False) for node in view.nodes(team.crew)]
    last = [f"task:{id}" for id in team.rounds[-1].ids]
    lost = all(job.state in ENDED for job in team.crew.jobs.values())
    for number, coming in enumerate(team.coming):
        owners = [LEAD] if coming.does in BY_LEAD else list(coming.seats or team.at_work) or [""]
        added = [
            Node(f"coming:{number}:{owner}", coming.title, "skipped" if lost else "pending", tuple(last), owner or None)
            for owner in owners
        ]
        nodes, last = nodes + added, [node.id for node in added]
    return tuple(nodes)


def _claim_line(ledger: Ledger, claim: Claim) -> Line:
    status = [Span(f"{ledger.status(claim)}  ", TONES[claim.standing])] if ledger.ruling else []
    places = [each.cited["found"] for each in (claim.stated, *claim.support) if each.mark == "quoted"]
    notes = [f"{claim.agreeing}/{len(ledger.voters)} agree"] * bool(ledger.voters)
    notes += [f"{place['file']}:{place['line']}" for place in places[:1]]
    notes += ["quote not found"] * (claim.stated.mark == "misquoted")
    text = one_line(claim.stated.text)
    return line(
        Span(f"{claim.id} ", "strong"), *status, text, Span(f"  {' · '.join(notes)}", "dim"), ref=claim.id, hang=3
    )


def _outcome(team: Team, run: Run) -> Sheet:
    ledger = team.ledger
    blocks = [line(Span(f"Route: {team.setup.route}. {team.setup.reason}", "dim"))]
    if text := answer(team):
        blocks += [heading(ledger.verdict or "Answer"), *map(line, text.split("\n"))]
    if ledger.claims:
        counts = [agreement(ledger)] * bool(ledger.voters) + [quote_count(ledger)]
        blocks += [heading(ledger.template.claims.capitalize()), *(_claim_line(ledger, c) for c in ledger.ranked())]
        blocks.append(line(Span(" · ".join(counts), "dim")))
    if gaps := [f"Task {job.task.id} ({job.seat}): {job.why}" for job in team.unfinished] + ledger.shortfalls:
        blocks += [heading("Unfinished"), *(line(one_line(gap), hang=2) for gap in gaps)]
    if team.unfinished:
        blocks.append(line(f'To start failed or stuck tasks afresh: plenum say {run.id} "/retry"'))
    if path := run.path_from_here(NAME):
        blocks += [heading("Report"), line(path)]
    return Sheet(run.started.title, tuple(blocks))


def _votes(ledger: Ledger) -> Sheet:
    rule = "A claim is agreed when two thirds of those asked say so. Whoever did not vote counts against it."
    rows = [
        (
            line(f"{claim.id} {one_line(claim.stated.text)}", ref=claim.id),
            *(
                line(STANCES[claim.votes[seat][0]] if seat in claim.votes else Span("–", "dim"))
                for seat in ledger.voters
            ),
            line(f"{claim.agreeing}/{len(ledger.voters)}" if ledger.voters else "no vote yet"),
        )
        for claim in ledger.ranked()
    ]
    header = tuple(map(line, (ledger.template.claims.capitalize(), *ledger.voters, "Agree")))
    return Sheet(
        "Agreement",
        (line(f"{agreement(ledger)} · {quote_count(ledger)}"), line(Span(rule, "dim")), Table(header, tuple(rows))),
    )


def _claim(ledger: Ledger, claim: Claim) -> Sheet:
    blocks = point_lines(claim, claim.stated)
    for point in (*claim.support, *claim.against):
        blocks += [heading(point.seat), *point_lines(claim, point)]
    if claim.votes:
        votes = [
            line(STANCES[stance], f" {seat}: {one_line(why)}", hang=2) for seat, (stance, why) in claim.votes.items()
        ]
        blocks += [heading("Votes"), *votes]
    if ledger.ruling:
        blocks += [heading(ledger.status(claim).capitalize()), line(one_line(f"{claim.overruled} {claim.why}"))]
    return Sheet(f"{claim.id}, from {claim.stated.seat}", tuple(replace(each, ref=None) for each in blocks))
