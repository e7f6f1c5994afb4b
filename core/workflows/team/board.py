"""A reading team on screen: its panes, its tasks, and how far it agrees."""

from dataclasses import replace

from plenum.core.engine.board import METER, OUTCOME, Bar, Board, Details, Line, Meter, Node, Span, Table, heading, line
from plenum.core.engine.log import RunLog
from plenum.core.teamwork import view
from plenum.core.teamwork.model import ENDED, LEAD
from plenum.core.teamwork.roles import why_model
from plenum.core.teamwork.templates.model import BY_LEAD
from plenum.core.text.plain import one_line
from plenum.core.workflows.team.claims import Claim, Claims
from plenum.core.workflows.team.labels import STANCES, TONES, agreement, point_lines, quote_count
from plenum.core.workflows.team.report import NAME, answer
from plenum.core.workflows.team.state import State


def board(state: State, run: RunLog) -> Board:
    reasons = {role.seat: why_model(run, role.seat, role.reason) for role in state.setup.roles}
    panes = [
        replace(pane, lines=(line(Span(f"Model: {reasons[pane.seat]}", "dim")), *pane.lines))
        for pane in view.panes(state.team)
    ]
    return Board(
        run.started.title,
        one_line(state.setup.request.text[:500]),
        stage(state),
        tuple(panes),
        _meter(state),
        _graph(state),
        notice=_notice(state, run),
    )


def stage(state: State) -> str:
    name = state.setup.template.name.capitalize()
    return f"{name} · {'done' if state.over else state.rounds[-1].stage.title.lower()}"


def details(state: State, run: RunLog, ref: str) -> Details | None:
    if ref == OUTCOME:
        return _outcome(state, run)
    if ref == METER:
        return _votes(state.claims)
    if claim := state.claims.by_id.get(ref):
        return _claim(state.claims, claim)
    return view.details(state.team, ref)


def _notice(state: State, run: RunLog) -> Line:
    if (needed := view.notice(state.team)).spans:
        return needed
    if failed := state.team.in_state("failed"):
        job = failed[0]
        return line(Span(f"Task {job.task.id} failed. ", "bad"), f"{one_line(job.why)} /retry starts it afresh.")
    if state.over and (path := run.path_from_here(NAME)):
        return line(Span(f"{state.claims.verdict or 'Done'}. ", "strong"), f"The report is in {path}", ref=OUTCOME)
    return (
        Line() if len(run.timeline) > 1 else line(Span(f"Route: {state.setup.route}. ", "strong"), state.setup.reason)
    )


def _meter(state: State) -> Meter:
    claims, jobs = state.claims, state.team.jobs.values()
    found, sought = claims.quotes()
    quotes = [Bar("quotes found", found, sought, faint=True)] if sought else []
    texts = [line(Span(f"{c.id} ", "strong"), one_line(c.stated.text), ref=c.id, hang=3) for c in claims.ranked()]
    if not claims.voters:
        stated = f"{claims.template.claims.capitalize()}: {len(claims.by_id)}"
        tasks = Bar("tasks done", sum(job.state == "done" for job in jobs), len(jobs))
        voting = any(each.does == "vote" for each in state.coming)
        headline = line(Span(stated, "strong"), Span(" · no vote yet" * voting, "dim"))
        return Meter("Agreement", headline, line(f"{stated} · {quote_count(claims)}"), (tasks, *quotes, *texts))
    bars = [
        Bar(
            f"{c.id} {claims.status(c) if claims.ruling else ''}".strip(),
            c.agreeing,
            len(claims.voters),
            None,
            claims.threshold,
        )
        for c in claims.ranked()
    ]
    headline = line(Span(f"{claims.verdict} · " if claims.verdict else "", "strong"), Span(agreement(claims), "strong"))
    return Meter("Agreement", headline, line(*headline.spans, f" · {quote_count(claims)}"), (*bars, *quotes, *texts))


def _graph(state: State) -> tuple[Node, ...]:
    nodes = [replace(node, critical=False) for node in view.nodes(state.team)]
    last = [f"task:{id}" for id in state.rounds[-1].ids]
    lost = all(job.state in ENDED for job in state.team.jobs.values())
    for number, coming in enumerate(state.coming):
        owners = [LEAD] if coming.does in BY_LEAD else list(coming.seats or state.at_work) or [""]
        added = [
            Node(f"coming:{number}:{owner}", coming.title, "skipped" if lost else "pending", tuple(last), owner or None)
            for owner in owners
        ]
        nodes, last = nodes + added, [node.id for node in added]
    return tuple(nodes)


def _claim_line(claims: Claims, claim: Claim) -> Line:
    status = [Span(f"{claims.status(claim)}  ", TONES[claim.standing])] if claims.ruling else []
    places = [each.cited["found"] for each in (claim.stated, *claim.support) if each.mark == "quoted"]
    notes = [f"{claim.agreeing}/{len(claims.voters)} agree"] * bool(claims.voters)
    notes += [f"{place['file']}:{place['line']}" for place in places[:1]]
    notes += ["quote not found"] * (claim.stated.mark == "misquoted")
    text = one_line(claim.stated.text)
    return line(
        Span(f"{claim.id} ", "strong"), *status, text, Span(f"  {' · '.join(notes)}", "dim"), ref=claim.id, hang=3
    )


def _outcome(state: State, run: RunLog) -> Details:
    claims = state.claims
    blocks = [line(Span(f"Route: {state.setup.route}. {state.setup.reason}", "dim"))]
    if text := answer(state):
        blocks += [heading(claims.verdict or "Answer"), *map(line, text.split("\n"))]
    if claims.by_id:
        counts = [agreement(claims)] * bool(claims.voters) + [quote_count(claims)]
        blocks += [heading(claims.template.claims.capitalize()), *(_claim_line(claims, c) for c in claims.ranked())]
        blocks.append(line(Span(" · ".join(counts), "dim")))
    if gaps := [f"Task {job.task.id} ({job.seat}): {job.why}" for job in state.unfinished] + claims.shortfalls:
        blocks += [heading("Unfinished"), *(line(one_line(gap), hang=2) for gap in gaps)]
    if state.unfinished:
        blocks.append(line(f'To start failed or stuck tasks afresh: plenum say {run.id} "/retry"'))
    if path := run.path_from_here(NAME):
        blocks += [heading("Report"), line(path)]
    return Details(run.started.title, tuple(blocks))


def _votes(claims: Claims) -> Details:
    rule = "A claim is agreed when two thirds of those asked say so. Whoever did not vote counts against it."
    rows = [
        (
            line(f"{claim.id} {one_line(claim.stated.text)}", ref=claim.id),
            *(
                line(STANCES[claim.votes[seat][0]] if seat in claim.votes else Span("–", "dim"))
                for seat in claims.voters
            ),
            line(f"{claim.agreeing}/{len(claims.voters)}" if claims.voters else "no vote yet"),
        )
        for claim in claims.ranked()
    ]
    header = tuple(map(line, (claims.template.claims.capitalize(), *claims.voters, "Agree")))
    return Details(
        "Agreement",
        (line(f"{agreement(claims)} · {quote_count(claims)}"), line(Span(rule, "dim")), Table(header, tuple(rows))),
    )


def _claim(claims: Claims, claim: Claim) -> Details:
    blocks = point_lines(claim, claim.stated)
    for point in (*claim.support, *claim.against):
        blocks += [heading(point.seat), *point_lines(claim, point)]
    if claim.votes:
        votes = [
            line(STANCES[stance], f" {seat}: {one_line(why)}", hang=2) for seat, (stance, why) in claim.votes.items()
        ]
        blocks += [heading("Votes"), *votes]
    if claims.ruling:
        blocks += [heading(claims.status(claim).capitalize()), line(one_line(f"{claim.overruled} {claim.why}"))]
    return Details(f"{claim.id}, from {claim.stated.seat}", tuple(replace(each, ref=None) for each in blocks))
