"""The room's view of a review: agreement and clean passes on the meter, and the tasks in the graph."""

from collections import Counter
from dataclasses import replace
from itertools import zip_longest

from plenum.core.engine.board import OUTCOME, Bar, Board, Details, Line, Meter, NextAction, Node, Pane, Span, line
from plenum.core.engine.log import RunLog
from plenum.core.teamwork import view as team_view
from plenum.core.teamwork.model import LEAD
from plenum.core.teamwork.roles import why_model
from plenum.core.text.plain import counted, one_line
from plenum.core.workflows.review import labels as words
from plenum.core.workflows.review.finding import SEVERITIES, TOP, ranked
from plenum.core.workflows.review.state import CLEAN_PASSES, MOST_PASSES, STAGES, Passes
from plenum.core.workflows.review.verdict import merge_advice, verdict
from plenum.core.workflows.review.view.outcome import ending, extent, outcome

_STAGES = {"find": "Reviewing independently", "refute": "Refuting each other", "rule": "The lead rules"}


def board(passes: Passes, run: RunLog) -> Board:
    finished = not passes.busy()
    page = (line(verdict(passes)), *outcome(passes, run.id)) if finished else ()
    return Board(
        title=run.started.title,
        question=extent(passes),
        stage=stage_of(passes),
        panes=tuple(_pane(passes, run, pane) for pane in team_view.panes(passes.team)),
        meter=_meter(passes),
        graph=_graph(passes),
        round=str(passes.number),
        notice=team_view.notice(passes.team) if passes.team.needs_person() else _notice(passes),
        next_action=_next_action(passes) if finished else None,
        page=Details(ending(passes).text, page) if finished else None,
        finished=finished,
    )


def stage_of(passes: Passes) -> str:
    if passes.earlier.proofs():
        return "Running the tests of earlier findings"
    if not (now := passes.now()):
        return "Finished"
    return f"Pass {now.number} of {MOST_PASSES} at most · {now.stage}" if passes.setup.audit else _STAGES[now.stage]


def _next_action(passes: Passes) -> NextAction | None:
    if fixes := passes.to_fix():
        return NextAction(f"Fix {counted(len(fixes), 'finding')}", "fix", next_run=True, unasked=True)
    if passes.team.in_state("failed", "stuck"):
        return NextAction("Retry", "retry")
    fixable = passes.findings.counted() and not passes.setup.barred
    return NextAction("Fix findings", "fix", typed_only=True) if fixable else None


def _notice(passes: Passes) -> Line:
    if passes.busy():
        unable = passes.trials.unable if passes.setup.workspace or not passes.team.in_state("done") else ""
        return line(Span(f"Reviewers run no code. {unable}", "dim")) if unable else Line()
    if fixes := passes.to_fix():
        return line(f"Chosen for fixing on a branch: {', '.join(finding.id for finding in fixes)}.")
    if listed := passes.findings.serious():
        fix = f"/fix all or /fix {listed[0].id} builds the fixes on a branch. " * (not passes.setup.barred)
        return line(Span(f"{fix}/dismiss drops one for good.", "dim"), ref=OUTCOME)
    if unmet := passes.criteria.unmet():
        return line(one_line(f"If you disagree that it is not met, say /dismiss {unmet[0].criterion.id}."), ref=OUTCOME)
    return line(merge_advice(passes) or verdict(passes), ref=OUTCOME)


def _pane(passes: Passes, run: RunLog, pane: Pane) -> Pane:
    """A reviewer's badge is what it found, once it has handed anything in."""
    why = why_model(run, pane.seat, passes.reviewers.get(pane.seat, passes.setup.lead).reason)
    pane = replace(pane, lines=(line(Span(f"Model: {why}", "dim")), *pane.lines))
    jobs = [job for job in passes.team.jobs.values() if job.seat == pane.seat]
    if pane.aside or passes.team.teammates[pane.seat].stopped or {job.state for job in jobs} & {"stuck", "failed"}:
        return pane
    if not any(job.state == "done" for job in jobs):
        return pane if jobs[1:] else replace(pane, badge=Line())
    own = [finding for finding in passes.findings.by_id.values() if pane.seat in finding.found_by]
    gravest = next((finding.severity for finding in ranked(own) if finding.counts), "low")
    return replace(pane, badge=line(Span(f"{len(own)} found", words.TONES[gravest])))


def _meter(passes: Passes) -> Meter:
    findings, seats = passes.findings, len(passes.reviewers)
    listed = findings.counted()
    counts = Counter(finding.severity for finding in listed)
    tally = [Span(f"{counts[each]}\xa0{each} ", words.TONES[each]) for each in SEVERITIES if counts[each]]
    rows: list[Bar | Line] = [line(*tally, ref=OUTCOME)] if tally else []
    clean = min(passes.clean_run(), CLEAN_PASSES)
    if passes.setup.audit:
        rows.append(Bar("clean passes", clean, CLEAN_PASSES))
    parts = passes.jobs_of(passes.number, "find")
    if (done := sum(job.state == "done" for job in parts)) < len(parts) or not listed:
        rows.append(Bar("reviewed", done, len(parts), faint=True))
    # Nobody is asked to agree with what a test has shown.
    argued = [finding for finding in listed if not finding.reproduced]
    if len(argued) < len(listed):
        rows.append(Bar("reproduced", len(listed) - len(argued), len(listed)))
    if argued:
        rows.append(Bar("agreed by all", sum(len(finding.agreed) == seats for finding in argued), len(argued)))
    for finding in listed[:TOP]:
        dots = "●" * len(finding.agreed) + "✗" * len(finding.refuted_by)
        mark = Span(f" {dots.ljust(seats, '○')} ", words.TONES[finding.severity])
        rows.append(line(Span(finding.id, "strong"), mark, one_line(finding.title), ref=finding.id, hang=3))
    apart = {name: len(findings.standing(name)) for name in ("rejected", "dismissed")} | {
        "unverified": len(findings.unverified)
    }
    if uncounted := [f"{count}\xa0{name}" for name, count in apart.items() if count]:
        rows.append(line(Span(" · ".join(uncounted), "dim"), ref=OUTCOME))
    audit = f"{clean}/{CLEAN_PASSES} clean passes" if passes.setup.audit else ""
    return Meter("Agreement", line(ending(passes), ref=OUTCOME), line(ending(passes), "  ", *tally, audit), tuple(rows))


def _graph(passes: Passes) -> tuple[Node, ...]:
    """Tasks that run side by side share a row. The stages that may still come are drawn ahead."""
    drawn = {node.id: node for node in team_view.nodes(passes.team)}
    nodes: list[Node] = []
    before: tuple[str, ...] = ()
    now = passes.now()
    for number in range(1, passes.number + 1):
        for stage in STAGES:
            label = f"{stage}, pass {number}" if passes.setup.audit else stage
            by_seat: dict[str, list[str]] = {}
            for job in passes.jobs_of(number, stage):
                by_seat.setdefault(passes.shares[job.task.id].seat, []).append(f"task:{job.task.id}")
            rows = [tuple(filter(None, row)) for row in zip_longest(*by_seat.values())]
            for part, row in enumerate(rows, 1):
                shown = f"{label}, part {part}" if rows[1:] else label
                nodes += [replace(drawn[id], label=shown, after=before, critical=False) for id in row]
                before = row
            if not rows and now and now.number == number and STAGES.index(stage) > STAGES.index(now.stage):
                nodes.append(Node(f"{number}-{stage}", label, "pending", before, LEAD if stage == "rule" else None))
                before = (nodes[-1].id,)
    return tuple(nodes)
