"""The tests that reviewers attach to findings: which are still to be run, and what came of each."""

import hashlib
import json
from collections.abc import Iterable
from typing import Literal

from plenum.core.engine.shapes import Fields, Words
from plenum.core.engine.steps import Chore
from plenum.core.journal.events import ChoreDone
from plenum.core.teamwork.tools.spec import ToolSpec
from plenum.core.values import Frozen
from plenum.core.workflows.review.handover import Proof

PROVE, RECHECK, TIDY = "prove", "recheck", "tidy"
UNABLE = "unable"
"""In a chore's result: why no code can be run."""

RUN = ToolSpec(
    "run",
    "Run a shell command in a scratch copy of the version under review, with no network. "
    "The files that it changes are put back before the next call.",
    Fields({"command": Words(limit=4_000)}),
    lambda given: f"$ {given['command']}",
)

Result = Literal["failed", "passed", "broken", "not_run"]
_WORTH: tuple[Result, ...] = ("not_run", "broken", "passed", "failed")


class Trial(Frozen):
    """What code saw when it ran a test."""

    proof: Proof
    result: Result
    why: str = ""
    """Why it is broken or was not run."""
    altered: bool = False
    """The version under review has another text at the test's path, or none."""

    def outweighs(self, other: "Trial | None") -> bool:
        return not other or _WORTH.index(self.result) > _WORTH.index(other.result)


class Trials:
    def __init__(self, unable: str) -> None:
        self.unable = unable
        """Why no code is run; empty if it is."""
        self._done: dict[str, Trial] = {}
        self._used, self._tidied = False, 0

    def of(self, name: str, proof: Proof) -> Trial | None:
        """None while it is due."""
        if trial := self._done.get(_key(name, proof)):
            return trial
        return Trial(proof=proof, result="not_run", why=self.unable) if self.unable else None

    def chores(self, name: str, proofs: Iterable[Proof], seat: str | None = None) -> list[Chore]:
        return [
            Chore(_key(name, proof), seat, f"running {proof.path}", name, {"proof": proof.model_dump()})
            for proof in proofs
            if not self.of(name, proof)
        ]

    def take(self, event: ChoreDone) -> None:
        self.unable = self.unable or event.result.get(UNABLE, "")
        if "trial" in event.result:
            self._done[event.key] = Trial.model_validate(event.result["trial"])
        elif event.key == self._tidy_key:
            self._used, self._tidied = False, self._tidied + 1

    def note_due(self, work: Iterable[object]) -> None:
        """A chore that is stopped halfway leaves no result, and may yet have made the worktree."""
        self._used |= any(isinstance(each, Chore) and each.name in (RUN.name, PROVE, RECHECK) for each in work)

    def tidying(self) -> list[Chore]:
        return [Chore(self._tidy_key, None, "removing the worktree", TIDY, {})] if self._used else []

    @property
    def _tidy_key(self) -> str:
        return f"{TIDY}/{self._tidied + 1}"


def _key(name: str, proof: Proof) -> str:
    text = json.dumps([proof.path, proof.content, proof.command])
    return f"{name}/{hashlib.sha256(text.encode('ascii')).hexdigest()[:16]}"
