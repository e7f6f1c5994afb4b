"""What opens from the board: the outcome, the checklist, a claim, a task or one turn."""

from collections.abc import Iterable, Iterator

from plenum.core.engine.board import METER, OUTCOME, Details, Line, Span, Table, heading, line
from plenum.core.formats.plan import Task
from plenum.core.formats.plan.checklist import CHECKS, Check
from plenum.core.workflows.gate import decision
from plenum.core.workflows.gate.claims import Claim
from plenum.core.workflows.gate.state import Revision, State
from plenum.core.workflows.gate.view.labels import claim_line, grade, how_to_build, quote_lines, stance, status, verdict
from plenum.core.workflows.gate.view.panes import revision_lines, said, seat_of


def details(state: State, ref: str, file: str, run: str) -> Details | None:
    if ref == OUTCOME:
        return Details(state.plan.title, tuple(_outcome(state, file, run)))
    if ref == METER:
        return Details("Coverage", tuple(_coverage(state)))
    if claim := state.claims.get(ref):
        return Details(f"{claim.id} on {claim.check}", tuple(_claim(claim)))
    if task := next((task for task in state.plan.tasks if f"task {task.id}" == ref), None):
        return Details(f"Task {task.id}: {task.title}", tuple(_task(state, task)))
    heard = next((one for one in state.heard if one.key == ref), None)
    if isinstance(heard, Revision) and heard.diff:
        return Details("Revision", tuple(revision_lines(heard)))
    return Details(seat_of(heard), tuple(said(state, heard))) if heard else None


def _section(title: str, lines: Iterable[Line]) -> list[Line]:
    body = list(lines)
    return [heading(title), *body] if body else []


def _bullets(texts: Iterable[str]) -> Iterator[Line]:
    return (line(f"- {text}", hang=2) for text in texts)


def _fact(name: str, value: str) -> Line:
    return line(Span(f"{name:<15}", "dim"), value, hang=15)


def _defect(claim: Claim) -> Iterator[Line]:
    yield claim_line(claim)
    for name, text in (("Answer", claim.answer), ("Fix", claim.edit)):
        if text:
            yield line(Span(f"   {name}: {text}", "dim"), ref=claim.id, hang=3)


def _outcome(state: State, file: str, run: str) -> Iterator[Line]:
    yield line(verdict(state))
    if decision.finished(state):
        yield _fact("Decision", decision.decide(state).policy)
    yield _fact("Plan", file)
    yield _fact("Profile", f"{state.profile.name}: {state.reason}")
    covered = state.covered()
    yield _fact("Focuses", "  ".join(f"{'✓' if one in covered else '○'} {one}" for one in state.profile.focuses))
    yield _fact("Critical path", " → ".join(state.plan.critical_path()))
    if lane := state.next_lane():
        yield _fact("Next lane", lane.label)
    if revision := next((one for one in reversed(state.heard) if isinstance(one, Revision)), None):
        failed = [line(Span(f"The plan is as it was. {revision.failure}", "bad"))] if revision.failure else []
        yield from _section("Revision", revision_lines(revision) if revision.diff else failed)
    yield from _section("Open defects", (one for claim in state.defects() for one in _defect(claim)))
    if not decision.finished(state):
        return
    blockers, unmet = decision.blocking(state), decision.unmet(state)
    if blockers:
        ids = ", ".join(claim.id for claim in blockers)
        unmet = [f"It is blocked by {ids}. Mend the plan, or have /revise do it.", *unmet[len(blockers) :]]
    yield from _section("Before it can be approved", _bullets(unmet))
    if not unmet:
        yield from _section("Conditions for the team", _bullets(decision.conditions(state)))
        yield Line()
        yield line(how_to_build(file) if state.approved_by else f"Next: plenum approve {run}")


def _coverage(state: State) -> Iterator[Line | Table]:
    def result(check: Check) -> Line:
        defects = [claim for claim in state.defects() if claim.check == check.id]
        if claim := defects[0] if defects else state.inspection.get(check.id):
            return line(status(claim), f" {', '.join(one.id for one in defects or [claim])}", ref=claim.id)
        if check.by_code:
            return line(grade("none"))
        return line(Span("not yet judged" if check.focus in state.profile.focuses else "not in this profile", "dim"))

    profile = state.profile
    yield line(verdict(state))
    yield _fact("Profile", f"{profile.name}: {state.reason}")
    yield _fact("Rounds", f"{len(state.rounds)}, of {len(profile.rounds)} to {profile.max_rounds}")
    yield _fact("Exchanges", f"at most {profile.exchanges} a round")
    yield _fact("Reply tokens", f"{state.tokens:,} of {profile.total_tokens:,}, at most {profile.turn_tokens:,} a turn")
    yield Line()
    rows = [
        (line(check.id), line(check.text), line("code" if check.by_code else "inspector"), result(check))
        for check in CHECKS.values()
    ]
    yield Table(tuple(map(line, ("Check", "What", "By", "Result"))), tuple(rows))


def _claim(claim: Claim) -> Iterator[Line]:
    yield line(status(claim), Span(f"  {CHECKS[claim.check].text}", "dim"))
    yield from (line(Span(f"Task {id}", "dim"), ref=f"task {id}") for id in claim.tasks)
    for comment in (claim.comment, *claim.replies):
        yield Line()
        yield line(Span(f"{comment.author} ", "strong"), Span(f"{comment.kind} · ", "dim"), stance(comment))
        yield line(comment.text)
        yield from quote_lines(comment)
    for title, text in (("Proposed edit", claim.edit), ("Answered", claim.answer), ("Struck", claim.struck)):
        yield from _section(title, [line(text)] if text else [])


def _task(state: State, task: Task) -> Iterator[Line]:
    plan = state.plan
    facts = {
        "Description": task.description,
        "Owner": task.owner or "anyone who may write its files",
        "Files": ", ".join(task.files),
        "Depends on": ", ".join(task.depends_on),
        "Covers": "; ".join(f"{id} {plan.acceptance.get(id, '(not in the plan)')}" for id in task.covers),
        "Check": task.check,
        "Done when": task.done_when,
        "Days": f"{task.days:g}" if plan.estimated else "",
        "Critical path": "It is on it" if task.id in plan.critical_path() else "",
        "Phase": task.phase or "",
    }
    yield from (_fact(name, value) for name, value in facts.items() if value)
    own = [claim for claim in state.defects() if task.id in claim.tasks]
    yield from _section("Open defects", (one for claim in own for one in _defect(claim)))
