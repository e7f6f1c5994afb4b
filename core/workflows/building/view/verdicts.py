"""What a build came to, in a few words."""

from plenum.core.engine.board import Line, Span, line
from plenum.core.text.plain import counted
from plenum.core.workflows.building.state import Branch, State
from plenum.core.workflows.building.view.summary import changed_branches, doubt, status


def verdict(state: State) -> Span:
    """A doubt about the tests comes before any word of success."""
    doubts = (doubt(state, branch) for branch in changed_branches(state))
    first, ended = min(filter(None, doubts), key=lambda it: "fail" not in it, default=None), status(state)
    if ended == "tests_failed":
        return Span(f"✗ {first or 'The tests fail'}", "bad")
    if first:
        return Span(f"! {first} · {ended}", "warn")
    if ended == "incomplete":
        return Span("! Incomplete", "warn")
    old = any(state.verdict(branch) == "old failures" for branch in state.branches.values())
    return Span("✓ Built, with old test failures" if old else "✓ Built", "good")


def branch_lines(state: State, branch: Branch) -> list[Line]:
    rows = [*_tests(state, branch), *_reach(branch)]
    rows += [Span(f"✗ the check of task {change.task.id} now fails", "bad") for change in state.broken_checks(branch)]
    if branch.linted:
        old = f", {branch.old_errors} old" * bool(branch.old_errors)
        new = counted(len(branch.new_errors), "new error")
        rows.append(
            Span(f"! lint: {new}{old}", "warn") if branch.new_errors else Span(f"✓ lint: nothing new{old}", "good")
        )
    return [line(row, ref=f"branch:{branch.name}", hang=2) for row in rows]


def _tests(state: State, branch: Branch) -> list[Span]:
    if not (tested := branch.tests):
        return []
    repaired = f" after {counted(branch.repairs, 'repair round')}" * bool(branch.repairs)
    said = {
        "pass": Span(f"✓ tests pass{repaired}", "good"),
        "old failures": Span(f"✓ tests: nothing new fails{repaired}, {len(tested.failed)} old", "good"),
        "none ran": Span("! the test command found no tests", "warn"),
        "fail": Span(f"✗ tests fail{repaired}", "bad"),
    }
    return [said[state.verdict(branch)]]


def _reach(branch: Branch) -> list[Span]:
    if not (reach := branch.reach) or reach.reaches is None:
        return []
    if not reach.reaches:
        return [Span("! they do not reach the change", "warn")]
    missed = f", but not {counted(len(reach.missed), 'file')}" * bool(reach.missed)
    return [Span(f"{'!' if missed else '✓'} they reach the change{missed}", "warn" if missed else "good")]
