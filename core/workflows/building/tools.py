"""The tools of a teammate who writes. Each call waits for a ruling in `permissions`."""

from plenum.core.engine.shapes import Fields, Flag, Items, Maybe, Words
from plenum.core.teamwork.tools.spec import Exact, ToolSpec

_PATH = Words("From the repository's root.", 300)
_KEEP = "Files or folders to commit though setup, the tests or a compiler made them, such as snapshots or a lock file."

WRITE_FILE = ToolSpec(
    "write_file",
    "Create a file, or replace all of it. Its folders are made too.",
    Fields({"path": _PATH, "content": Exact("The whole file.")}),
    lambda given: f"writing {given['path']}",
    held=True,
)
EDIT_FILE = ToolSpec(
    "edit_file",
    "Replace one passage of a file.",
    Fields(
        {
            "path": _PATH,
            "old": Exact("The passage exactly as it is, with enough around it to occur only once.", 120),
            "new": Exact("What takes its place.", 200),
            "everywhere": Flag("Replace every occurrence."),
        }
    ),
    lambda given: f"editing {given['path']}",
    held=True,
)
DELETE_FILE = ToolSpec(
    "delete_file", "Delete a file.", Fields({"path": _PATH}), lambda given: f"deleting {given['path']}", held=True
)
MOVE_FILE = ToolSpec(
    "move_file",
    "Move or rename a file. Both paths must be yours.",
    Fields({"path": _PATH, "to": _PATH}),
    lambda given: f"moving {given['path']} to {given['to']}",
    held=True,
)
RUN = ToolSpec(
    "run",
    "Run a shell command in your worktree. Whatever it changes outside your own files is undone.",
    Fields(
        {
            "command": Words(limit=2_000),
            "network": Flag("It needs the network. The person is asked."),
            "keep": Maybe(Items(_PATH, 20, about=_KEEP), spare=True),
        }
    ),
    lambda given: f"$ {given['command']}",
    held=True,
)
REQUEST_FILE = ToolSpec(
    "request_file",
    "Ask the lead for a file that nobody owns, before a command changes it. The edit tools ask by themselves.",
    Fields({"path": _PATH}),
    lambda given: f"asking for {given['path']}",
    held=True,
)
PROPOSE_PLAN = ToolSpec(
    "propose_plan",
    "Put your plan to the person, if you were told that the task needs approval. It returns with their answer.",
    Fields({"plan": Words("What you will change, in which files, what could break, and the way back.", 3_000)}),
    lambda _: "proposing a plan",
    held=True,
)
ASK_PERSON = ToolSpec(
    "ask_person",
    "Ask the person, where a wrong guess would waste the work and the repository cannot tell. It returns their answer.",
    Fields({"question": Words("One short question, with the choices that you see.", 400)}),
    lambda _: "asking you",
    held=True,
)
ADD_TASK = ToolSpec(
    "add_task",
    "Give a teammate a new task in its own files, for a change that the person has asked you for.",
    Fields(
        {"owner": Words("A teammate's name.", 60), "task": Words("What to do. Its first line is its title.", 1_500)}
    ),
    lambda given: f"adding a task for {given['owner']}",
    held=True,
)
LEAD_TOOLS = (ASK_PERSON, ADD_TASK)
EDITS = (WRITE_FILE, EDIT_FILE, DELETE_FILE, MOVE_FILE)
WRITER_TOOLS = (*EDITS, RUN, REQUEST_FILE, PROPOSE_PLAN)
