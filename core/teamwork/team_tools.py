"""The tools that a team answers itself."""

from collections.abc import Mapping

from plenum.core.engine.shapes import Fields, Maybe, Shape, Words
from plenum.core.teamwork.tools.spec import ToolSpec

SEND_MESSAGE = ToolSpec(
    "send_message",
    "Send a message to a teammate or to the lead. It is read before their next turn. Do not wait for an answer.",
    Fields({"to": Words("A teammate's name.", 60), "text": Words(limit=2_000)}),
    lambda given: f"writing to {given['to']}",
    held=True,
)
ESCALATE = ToolSpec(
    "escalate",
    "Put your task aside and ask the lead for help, when you are blocked and have tried what you can.",
    Fields(
        {
            "tried": Words("What you tried."),
            "error": Words("The exact error, if there is one.", needed=False),
            "need": Words("What you need in order to go on."),
        }
    ),
    lambda _: "escalating",
    held=True,
    closing=True,
)
REASSIGN = ToolSpec(
    "reassign",
    "Give an unfinished task to another teammate.",
    Fields({"task": Words("The task's id.", 60), "to": Words("A teammate's name.", 60), "why": Maybe(Words())}),
    lambda given: f"reassigning {given['task']} to {given['to']}",
    held=True,
)
FINISH_TASK = "finish_task"


def finish_task(fields: Mapping[str, Shape | None]) -> ToolSpec:
    return ToolSpec(
        FINISH_TASK,
        "Hand in your result. Nothing else that you write counts as one.",
        Fields({"summary": Words("What you found or did, in a few sentences.", 1_500), **fields}),
        lambda _: "handing in",
        held=True,
        closing=True,
    )
