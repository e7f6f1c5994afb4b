"""What opens in a build: a task with its diff, a branch, the meter and the summary."""

from collections.abc import Iterator
from itertools import chain

from plenum.core.engine.board import METER, OUTCOME, Details, Line, Span, Tone, heading, line
from plenum.core.engine.log import RunLog
from plenum.core.engine.spend import dollars
from plenum.core.repository.branches import Diff
from plenum.core.repository.shell import Ran
from plenum.core.teamwork import view
from plenum.core.teamwork.model import Job
from plenum.core.teamwork.roles import why_model
from plenum.core.text.plain import counted, one_line
from plenum.core.workflows.building.setup import Setup
from plenum.core.workflows.building.state import Branch, Change, State
from plenum.core.workflows.building.view.board import STAGES, ask_line
from plenum.core.workflows.building.view.diffs import diff_lines, size
from plenum.core.workflows.building.view.summary import (
    changed_branches,
    changed_since_approval,
    criteria,
    left_undone,
    merge_commands,
    warnings,
)
from plenum.core.workflows.building.view.verdicts import branch_lines, verdict

_CRITERIA: dict[str, tuple[str, Tone, str]] = {
    "checked": ("✓", "good", "its checks passed"),
    "claimed": ("·", "plain", "done, on a teammate's word"),
    "unmet": ("✗", "bad", "not met"),
}


def details(state: State, ref: str, run: RunLog) -> Details | None:
    if ref == OUTCOME:
        return Details(run.started.title, tuple(_outcome(state, run)))
    if ref == METER:
        return Details("Tasks and files", (*_needs(state), *_tasks(state), *_files(state), *_cautions(state)))
    if branch := state.branches.get(ref.removeprefix("branch:")):
        return Details(branch.name, tuple(_branch(state, branch)))
    if (opened := view.details(state.team, ref)) and (change := state.changes.get(ref.removeprefix("task:"))):
        return Details(opened.title, (*opened.blocks, *_change(change)))
    return opened


def _change(change: Change) -> Iterator[Line]:
    if change.risk:
        standing = "approved" if change.approved else "needs your approval"
        yield line(Span(f"{change.risk}: {standing}.", "dim" if change.approved else "warn"))
    if change.proposal:
        yield heading("Its owner's plan")
        yield from map(line, change.proposal.split("\n"))
    for ran in change.checks:
        yield from _ran(ran)
    if change.diff:
        yield from _diff(
            change.diff, f"Commit {change.commit[:10]}" if change.commit else "Not committed", change.commit
        )
    elif change.edits:
        yield heading("Its edits so far")
        for patch in filter(None, change.edits):
            yield from [line(Span(patch.split("\n")[0].removeprefix("--- a/"), "strong"))] * patch.startswith("--- ")
            yield from diff_lines(patch)
    elif change.task.files:
        yield line(Span(f"Nothing is changed yet. Its files: {', '.join(change.task.files)}", "dim"))


def _diff(diff: Diff, title: str, commit: str | None) -> Iterator[Line]:
    yield heading(f"{title}: {size(diff)}")
    yield from diff_lines(diff.patch)
    if diff.cut:
        yield line(Span("The rest is too long to keep here." + f" Git has it all: {commit}" * bool(commit), "dim"))


def _ran(ran: Ran) -> Iterator[Line]:
    if ran.code == 0:
        yield line(Span("✓ ", "good"), f"$ {ran.command}")
    else:
        yield line(Span("✗ ", "bad"), f"$ {ran.command} {ran.ending}")
        yield from (line(Span(f"  {row}", "dim")) for row in ran.output.rstrip().split("\n")[-20:] if row)


def _results(state: State, branch: Branch) -> Iterator[Line]:
    yield from branch_lines(state, branch)
    yield from (line(f"  {one_line(error.text)}", hang=4) for error in branch.new_errors[:20])
    if branch.reach and (missed := branch.reach.missed):
        yield line(Span(f"The tests did not notice when this was broken on purpose: {', '.join(missed)}", "dim"))
    if not (tested := branch.tests):
        if branch.head != state.setup.origin.commit and branch.finished:
            fix = "Name them under commands.test in .plenum/config.yaml, then resume this run."
            yield line(Span(f"! No tests were run. {fix}", "warn"), hang=2)
        return
    new = tested.new_since(state.baseline)
    for title, names in ("New", new), ("Failing before the work", [it for it in tested.failed if it not in new]):
        if names:
            yield line(Span(f"{title}: ", "dim"), one_line(", ".join(names[:10]) + ", …" * bool(names[10:])), hang=2)
    if state.verdict(branch) == "fail":
        if tested.is_like(state.baseline):
            yield line("They failed in this way before the work too, so they say nothing of the change.")
        yield from _ran(tested)


def _branch(state: State, branch: Branch) -> Iterator[Line]:
    yield from _results(state, branch)
    if branch.diff:
        yield from _diff(branch.diff, "The whole diff", branch.name)


def page(state: State, run: RunLog) -> Details | None:
    """What the room turns to: the commands that wait for trust, or the outcome with its diffs."""
    if not state.trusted:
        return Details("Trust these commands?", tuple(_needs(state)))
    if state.phase != "done":
        return None
    diffs = (_diff(one.diff, "The diff", one.name) for one in changed_branches(state) if one.diff)
    return Details("The result", (*_outcome(state, run), *chain.from_iterable(diffs)))


def _outcome(state: State, run: RunLog) -> Iterator[Line]:
    setup, over = state.setup, state.phase in ("beads", "done")
    first = verdict(state) if over else Span(f"Not finished. Next: {STAGES[state.phase].lower()}", "strong")
    waits = not state.trusted or bool(state.asks or state.team.needs_person())
    if not state.run:
        first = Span("Not started", "strong")
    elif waits:
        first = Span("? Needs you", "warn")
    yield line(first, Span(f"  {setup.route}{f', {setup.template}' if setup.template else ''}", "dim"))
    if setup.skipped_gate:
        yield line(Span("! The gate was skipped: nobody approved this plan.", "warn"))
    yield from _needs(state)
    yield from _tasks(state)
    if not state.run:
        yield heading("Seats")
        for seat in state.setup.profiles:
            yield line(f"{seat}  {run.model_of(seat)}", Span(f"  {why_model(run, seat, setup.reasons[seat])}", "dim"))
        yield from _files(state)
        return
    since = "Changed since approval" if setup.gate else "Changed since the start"
    for title, said in ("Left undone", left_undone(state) if over else []), (since, changed_since_approval(state)):
        yield from [heading(title)] * bool(said)
        yield from (line(f"· {one_line(text[:400])}", hang=2) for text in said)
    if rows := criteria(state):
        yield heading("Success criteria")
    for row in rows:
        mark, tone, words = _CRITERIA[row["status"]]
        yield line(Span(f"{mark} ", tone), one_line(f"{row['id']} {row['text']}"), Span(f"  {words}", "dim"), hang=2)
    if setup.conditions:
        yield heading("Conditions that the team was given, for you to check")
        yield from (line(f"· {one_line(condition)}", hang=2) for condition in setup.conditions)
    for branch in (branch for branch in state.branches.values() if branch.diff):
        assert branch.diff
        yield heading(branch.name)
        files = ", ".join(branch.diff.files[:12]) + ", …" * (len(branch.diff.files) > 12)
        yield line(size(branch.diff), Span(f"  {files}", "dim"), ref=f"branch:{branch.name}")
        yield from _results(state, branch)
    for id, why in state.beads.items():
        yield line(Span(f"✗ bead {id} is still open: {why}", "bad") if why else Span(f"✓ bead {id} closed", "good"))
    yield from _cautions(state)
    cost = "an unknown cost" if run.spend.cost is None else dollars(run.spend.cost)
    yield line()
    yield line(Span(f"{counted(run.spend.calls, 'call')}, {run.spend.usage.total:,} tokens, {cost}", "dim"))
    if waits:
        yield line(
            "Answer in the room, or with: ", Span(f'plenum say {run.id} "…" && plenum resume {run.id}', "strong")
        )
    if state.phase == "done" and any(job.state == "failed" for job in state.planned()):
        yield line(
            "Try the failed tasks again with: ", Span(f"plenum say {run.id} /retry && plenum resume {run.id}", "strong")
        )
    yield from (line("Merge it with: ", Span(command, "strong")) for command in merge_commands(state))


def _needs(state: State) -> Iterator[Line]:
    if not state.trusted:
        yield from _commands(state.setup)
    yield from (ask_line(state, call) for call in state.asks)
    if (stuck := view.notice(state.team)).spans:
        yield stuck


def _commands(setup: Setup) -> Iterator[Line]:
    source = "were worked out from the repository" if setup.detected else "come from the project or the plan"
    yield line(Span(f"These commands {source}.", "warn"))
    names = {command: name for name, command in setup.commands}
    for command in setup.untrusted:
        yield line(Span(f"  {names.get(command, 'check'):<8}", "dim"), Span(f"$ {command}", "strong"), hang=12)
    yield line()
    if setup.no_sandbox:
        yield line("They run with no sandbox. Any other command of a teammate's is put to you first.")
    else:
        yield line("They run in a sandbox, where only setup has the network.")
        yield line("Teammates' own commands then run there too, with no network and without asking.")
    other = " /skip builds without them, and `commands` in .plenum/config.yaml replaces them." * setup.detected
    yield line(f"Say /trust to let them run.{other}")


def _tasks(state: State) -> Iterator[Line]:
    done = [job for job in state.planned() if job.state == "done"]
    begun, rest = (
        state.phase not in ("trust", "ready", "prepare"),
        [job for job in state.planned() if job.state != "done"],
    )
    for title, jobs in ("Done", done), ("Unfinished" if begun else "Tasks", rest):
        if jobs:
            yield heading(title)
            yield from (_task(job, state.changes[job.task.id], begun) for job in jobs)


def _task(job: Job, change: Change, begun: bool) -> Line:
    if change.commit and change.diff:
        mark, note = (
            Span("✓ ", "good"),
            Span(f"{change.commit[:7]}, {size(change.diff)}", "dim" if change.diff.files else "warn"),
        )
    elif job.state == "done" and job.result:
        mark, note = Span("✓ ", "good"), Span(one_line(job.result["summary"]))
    elif not begun:
        mark, note = Span("○ ", "dim"), Span("not begun", "dim")
    else:
        mark = Span("✗ ", "bad") if job.state in ("failed", "stuck") else Span("○ ", "dim")
        note = Span(f"{job.state}{': ' * bool(job.why)}{one_line(job.why[:400])}", "warn" if job.why else "dim")
    if change.fix and change.commit:
        note = Span(f"{note.text} · {'its test passes' if change.fix.proof else 'it had no test'}", note.tone)
    what = one_line(f"{job.task.id} {job.task.title}")
    return line(mark, what, Span(f"  {job.seat or 'unclaimed'} · ", "dim"), note, ref=f"task:{job.task.id}", hang=2)


def _files(state: State) -> Iterator[Line]:
    if state.plan:
        yield heading("Reservations")
    for seat, files in state.reservations.owners.items():
        granted = [f"{path} (granted)" for to, path in state.granted if to == seat]
        yield line(Span(f"{seat}  ", "strong"), ", ".join([*files.patterns, *granted]) or "none", hang=2)


def _cautions(state: State) -> Iterator[Line]:
    setup, said = state.setup, warnings(state)
    strays: dict[str, list[str]] = {}
    for seat, path in dict.fromkeys(state.undone):
        strays.setdefault(seat, []).append(path)
    said += [f"Undone, as not {seat}'s to change: {', '.join(paths[:10])}" for seat, paths in strays.items()]
    if setup.origin.uncommitted:
        said.append(f"The team started from {setup.origin.commit[:7]}, without the uncommitted work in your checkout.")
    if setup.no_sandbox:
        said.append(f"Commands have no sandbox: {setup.no_sandbox}.")
    if said:
        yield heading("Notes")
        yield from (line(Span("! ", "warn"), one_line(text), hang=2) for text in said)
