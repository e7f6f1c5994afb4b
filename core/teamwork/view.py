"""A team's part of the board, and of the `--json` object."""

from plenum.core.engine.board import Details, Line, Node, NodeState, Pane, Span, Tone, heading, line
from plenum.core.graph import critical_path, topological_order
from plenum.core.teamwork.model import LEAD, Job, JobState, Teammate
from plenum.core.teamwork.team import Team
from plenum.core.text.plain import one_line
from plenum.core.text.quotes import citations
from plenum.core.values import Json

_NODES: dict[JobState, NodeState] = {"waiting": "pending", "done": "done", "failed": "failed", "blocked": "skipped"}
_TONES: dict[JobState, Tone] = {"escalated": "warn", "stuck": "bad", "failed": "bad", "blocked": "dim"}


def panes(team: Team) -> tuple[Pane, ...]:
    """In the order of the members. The lead's stands aside, unless it is alone."""
    return tuple(
        Pane(
            teammate.seat,
            _badge(team, teammate),
            teammate.headline,
            (*([line(Span(teammate.member.reason, "dim"))] if teammate.member.reason else []), *teammate.lines),
            teammate.absent,
            aside=teammate.seat == LEAD and len(team.teammates) > 1,
            idle=not (teammate.job or teammate.answering or _is_parked(team, teammate)),
        )
        for teammate in team.teammates.values()
    )


def nodes(team: Team) -> tuple[Node, ...]:
    """A node for each task. Its id and its ref are `task:ID`; `details` opens that."""
    graph = {id: job.task.after for id, job in team.jobs.items()}
    critical = set(critical_path(graph))
    return tuple(_node(team.jobs[id], id in critical) for id in topological_order(graph))


def details(team: Team, ref: str) -> Details | None:
    if not ref.startswith("task:") or not (job := team.jobs.get(ref.removeprefix("task:"))):
        return None
    blocks = [line(f"{job.seat or 'Unclaimed'} · ", Span(job.state, _TONES.get(job.state, "plain")))]
    if job.task.after:
        blocks.append(line(Span(f"After {', '.join(job.task.after)}", "dim")))
    if job.why:
        blocks.append(line(job.why))
    if job.result:
        blocks += [heading("Result"), *map(line, job.result["summary"].split("\n"))]
    if cited := list(citations(job.result)):
        blocks += [heading("Quotes"), *map(quote_line, cited)]
    return Details(f"Task {job.task.id}: {one_line(job.task.title)}", tuple(blocks))


def quote_line(cited: Json) -> Line:
    found, words = cited.get("found") or {}, f'"{one_line(cited["quote"])}"'
    if found.get("mark") == "quoted":
        return line(Span("✓ ", "good"), words, Span(f"  {found['file']}:{found['line']}", "dim"), hang=2)
    if found.get("mark") == "misquoted":
        return line(Span("✗ ", "bad"), words, Span("  quote not found", "bad"), hang=2)
    return line(Span(f"· {words}  not checked", "dim"), hang=2)


def notice(team: Team) -> Line:
    """What the person should do about the first task that needs them. Empty if none does."""
    if not (stuck := team.needs_person()):
        return Line()
    job = stuck[0]
    ways = f"@{job.seat} TEXT, " * bool(job.seat) + f"/retry, /reassign {job.task.id} SEAT or /drop {job.task.id}"
    return line(Span(f"Task {job.task.id} needs you. ", "warn"), f"{one_line(job.why)} Say {ways}.")


def tasks(team: Team) -> list[Json]:
    return [
        {"id": id, "title": job.task.title, "owner": job.seat, "status": job.state, "why": job.why or None}
        for id, job in team.jobs.items()
    ]


def _is_parked(team: Team, teammate: Teammate) -> bool:
    return any(job.seat == teammate.seat for job in team.in_state("stuck", "escalated"))


def _badge(team: Team, teammate: Teammate) -> Line:
    if teammate.stopped:
        return line(Span("stopped", "warn"))
    own = [job for job in team.jobs.values() if job.seat == teammate.seat]
    if any(job.state == "stuck" for job in own):
        return line(Span("needs you", "bad"))
    done = sum(job.state == "done" for job in own)
    return line(Span(f"{done}/{len(own)}", "good" if done == len(own) else "plain")) if own else Line()


def _node(job: Job, critical: bool) -> Node:
    return Node(
        f"task:{job.task.id}",
        one_line(job.task.title),
        _NODES.get(job.state, "due"),
        tuple(f"task:{id}" for id in job.task.after),
        job.seat,
        critical,
        line(Span(job.state, _TONES[job.state])) if job.state in _TONES else Line(),
        f"task:{job.task.id}",
    )
