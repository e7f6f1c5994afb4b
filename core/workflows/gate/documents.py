"""The files that a gate keeps under .plenum/gates/plan-RUN: each lane, the thread and the report."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from plenum.core.engine.workflow import Document
from plenum.core.formats.plan.file import dump_yaml
from plenum.core.journal.events import Acted
from plenum.core.text.markdown import inline
from plenum.core.text.templates import Templates
from plenum.core.values import Json
from plenum.core.workflows.gate import decision
from plenum.core.workflows.gate.claims import Comment
from plenum.core.workflows.gate.rounds import Lane
from plenum.core.workflows.gate.state import Revision, State

VERSION = 1
REPORT, THREAD, REVISED = "report.md", "thread.yaml", "revised plan"
_REPORTS = Templates(Path(__file__).parent / "view", {"md": inline, "charge": decision.charge})


class Documents:
    def __init__(self, state: State, run: str) -> None:
        self._state, self._head = state, {"version": VERSION, "debate": f"plan-{run}"}
        self._written: list[tuple[Document, str]] = []
        """Each lane's file and its part of the thread. A lane never changes, and YAML is slow to write."""

    def documents(self, file: str, acts: Sequence[tuple[datetime, Acted]]) -> list[Document]:
        state = self._state
        self._written += map(self._lane, state.lanes[len(self._written) :])
        messages = "".join(part for _, part in self._written)
        revisions = [one for one in state.heard if isinstance(one, Revision) and one.diff]
        report = _REPORTS.render(
            "report",
            state=state,
            file=file,
            debate=self._head["debate"],
            made=decision.decide(state) if decision.finished(state) else None,
            words=decision.WORDS,
            conditions=decision.conditions(state),
            unmet=decision.unmet(state),
            acts=acts,
        )
        return [
            *([Document(REVISED, state.version.text)] if revisions else []),
            *(Document(f"revision-{number}.diff", one.diff) for number, one in enumerate(revisions, 1)),
            *(document for document, _ in self._written),
            Document(THREAD, dump_yaml(self._head) + (f"messages:\n{messages}" if messages else "messages: []\n")),
            Document(REPORT, report + "\n"),
        ]

    def _lane(self, lane: Lane) -> tuple[Document, str]:
        place = {"round": lane.round.number, "lane": lane.number}
        messages = [self._message(comment) for comment in lane.comments]
        facts = {"focuses": list(lane.round.focuses), "role": lane.seat, "duty": lane.duty, "model": lane.model}
        said = {"failed": lane.failure} if lane.failure else {"summary": lane.summary or None, "messages": messages}
        read = {"read": doings} if (doings := [one.doing for one in self._state.lookups_of(lane)]) else {}
        text = dump_yaml(self._head | place | facts | read | {"output_tokens": lane.tokens} | said)
        thread = dump_yaml({"messages": [place | one for one in messages]}).partition("\n")[2]
        return Document(f"round-{lane.round.number}/{lane.number:02}-{lane.seat}.yaml", text), thread

    def _message(self, comment: Comment) -> Json:
        claim = self._state.claims[comment.claim] if comment.kind == "claim" and comment.claim else None
        message = {
            "kind": comment.kind,
            "from": comment.author,
            "id" if claim else "in_reply_to": comment.claim,
            "check": claim and claim.check,
            "verdict": comment.severity and ("holds" if comment.severity == "none" else "fails"),
            "severity": None if comment.severity == "none" else comment.severity,
            "concedes": comment.concedes if comment.kind in ("clarification", "counter") else None,
            "text": comment.text,
            "quote": comment.quote,
            "quote_found": comment.found and not comment.misquoted,
            "file": comment.file,
            "line": comment.found and comment.found.line,
            "tasks": list(claim.tasks) if claim and claim.tasks else None,
            "defects": [{"id": id, "edit": edit or None} for id, edit in comment.edits] if comment.edits else None,
        }
        return {key: value for key, value in message.items() if value is not None}
