"""What a run of the project's tests shows about a branch."""

import re
from typing import Literal

from plenum.core.repository.shell import Ran
from plenum.core.values import Frozen

Verdict = Literal["pass", "old failures", "fail", "none ran"]
_STOPPED = re.compile(
    r"stopping after \d+ failures|Interrupted: \d+ errors? during collection|^Bail out!|RECURSIVE_RUN_FIRST_FAIL",
    re.M,
)
_STOPS = re.compile(r"(?<!\S)(--bail|--?fail-?fast)\b|\bcargo test\b(?!.*--no-fail-fast)")
_CHAINED = re.compile(r"(?s)(test|jest|mocha).*&&.*(test|jest|mocha)")
"""When the first runner fails, the second never starts."""
_TEST = re.compile(r"(?i)(^|/)(tests?|specs?|__tests__)(/|\.)|(^|/)(test[_-]|conftest\.)|[._-](test|spec)s?\.\w+$")


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


class Tested(Ran):
    failed: tuple[str, ...] = ()
    """The names of the tests that failed, where the report gives them."""
    empty: bool = False
    """It found no test to run."""

    @property
    def stopped_early(self) -> bool:
        stops = _STOPS.search(self.command) or _CHAINED.search(self.command)
        return self.code != 0 and bool(stops or _STOPPED.search(self.output))

    def new_since(self, before: "Tested | None") -> list[str]:
        return [name for name in self.failed if not (before and name in before.failed)]

    def verdict(self, before: "Tested | None") -> Verdict:
        """A failure is old only if it is known by name, and kept no other test from running."""
        if self.empty:
            return "none ran" if not before or before.empty else "fail"
        if self.code == 0:
            return "pass"
        known = before and self.code == before.code and self.failed and not self.new_since(before)
        return "old failures" if known and not self.stopped_early else "fail"

    def is_like(self, other: "Tested | None") -> bool:
        """It ended the same way, counts and timings aside."""
        if not other or (self.code, self.empty, set(self.failed)) != (other.code, other.empty, set(other.failed)):
            return False
        return (
            self.code == 0 or bool(self.failed) or re.sub(r"\d+", "", self.output) == re.sub(r"\d+", "", other.output)
        )


class Reach(Frozen):
    """The changed files whose breaking the tests noticed, and those that they missed."""

    noticed: tuple[str, ...] = ()
    missed: tuple[str, ...] = ()
    untried: tuple[str, ...] = ()
    """There was no time to break these one by one."""
    reaches: bool | None = None
    """None if the change has nothing that a test could notice."""
