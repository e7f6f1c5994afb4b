"""What a run of the project's tests shows about a branch."""

import re
from typing import Literal

from plenum.core.repository.reports import stops_at_a_failure
from plenum.core.repository.shell import Ran
from plenum.core.values import Frozen

Verdict = Literal["pass", "old failures", "fail", "none ran"]
_STOPPED = re.compile(
    r"stopping after \d+ failures|Interrupted: \d+ errors? during collection|^Bail out!|RECURSIVE_RUN_FIRST_FAIL",
    re.M,
)
_CARGO_TARGET = re.compile(r" \((-p \S+ )?--(lib|doc|(bin|test|example|bench) \S+)\)$")
"""A stored run may know its old failures without it."""
_TEST = re.compile(r"(?i)(^|/)(tests?|specs?|__tests__)(/|\.)|(^|/)(test[_-]|conftest\.)|[._-](test|spec)s?\.\w+$")


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


class Tested(Ran):
    failed: tuple[str, ...] = ()
    """The names of the tests that failed, where the report gives them."""
    empty: bool = False
    """It found no test to run."""
    steps: tuple["Tested", ...] = ()
    """Of a command joined by `&&`, each step that ran."""
    cut_short: bool = False
    """A failure kept a later step, runner or test from starting."""
    made: tuple[str, ...] = ()
    """The files and folders that it left in the untouched worktree."""

    @property
    def stopped_early(self) -> bool:
        stops = self.cut_short or stops_at_a_failure(self.command)
        return self.code != 0 and bool(stops or _STOPPED.search(self.output))

    @property
    def fails_unnamed(self) -> bool:
        """It failed and named no test, as a type checker or a linter does. Nothing can excuse that later."""
        return any(step.code != 0 and not (step.failed or step.empty) for step in self.steps or [self])

    @property
    def harmless_steps(self) -> frozenset[int]:
        """The steps that failed only in that named tests did, or that there were none. The next may still run."""
        return frozenset(at for at, step in enumerate(self.steps) if step.code != 0 and (step.failed or step.empty))

    def new_since(self, before: "Tested | None") -> list[str]:
        if self.steps and before and before.steps:
            # Two projects can each have a test of the same name.
            return list(dict.fromkeys(name for step, was in self._beside(before) for name in step.new_since(was)))
        old = set(before.failed if before else ())
        return [name for name in self.failed if not old & {name, _CARGO_TARGET.sub("", name)}]

    def verdict(self, before: "Tested | None") -> Verdict:
        """A failure is old only if it is known by name, and kept no other test from running."""
        if self.empty:
            # Where there were no tests, a command that has begun to fail does so for another cause.
            return "none ran" if not before or (before.empty and self.code in (0, before.code)) else "fail"
        if self.steps and (self.code != 0 or (before and before.command == self.command)):
            return self._verdict_by_step(before)
        if self.code == 0:
            return "pass"
        known = before and self.code == before.code and self.failed and not self.new_since(before)
        return "old failures" if known and not self.stopped_early else "fail"

    def is_like(self, other: "Tested | None") -> bool:
        """It ended the same way, counts and timings aside."""
        if not other or (self.code, self.empty, set(self.failed)) != (other.code, other.empty, set(other.failed)):
            return False
        if self.steps and other.steps:
            return len(self.steps) == len(other.steps) and all(step.is_like(was) for step, was in self._beside(other))
        return (
            self.code == 0 or bool(self.failed) or re.sub(r"\d+", "", self.output) == re.sub(r"\d+", "", other.output)
        )

    def _verdict_by_step(self, before: "Tested | None") -> Verdict:
        if self.cut_short or not before or before.command != self.command:
            return "fail"
        verdicts = {step.verdict(was) if was or step.code == 0 else "fail" for step, was in self._beside(before)}
        return "fail" if "fail" in verdicts else "old failures" if "old failures" in verdicts else "pass"

    def _beside(self, other: "Tested") -> list[tuple["Tested", "Tested | None"]]:
        return [(step, other.steps[at] if at < len(other.steps) else None) for at, step in enumerate(self.steps)]


class Reach(Frozen):
    """The changed files whose breaking the tests noticed, and those that they missed."""

    noticed: tuple[str, ...] = ()
    missed: tuple[str, ...] = ()
    untried: tuple[str, ...] = ()
    """There was no time to break these one by one."""
    reaches: bool | None = None
    """None if the change has nothing that a test could notice."""
