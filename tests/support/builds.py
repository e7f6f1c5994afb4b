"""A small repository with a plan for it, and teammates that work by script."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from plenum.core.session.session import Session
from plenum.core.settings.load import load_settings
from plenum.core.workflows.building.start import BuildFlags, new_build
from plenum.core.workflows.gate.workflow import plan_status
from tests.support.repository import git, repository
from tests.support.service import Use

FILES = {
    "README.md": "# Notes\n",
    ".gitignore": "*.log\n",
    "server/store.py": "NOTES = []\n",
    "web/page.txt": "The page\n",
}
OWNERS = {"backend": ["server/**"], "frontend": ["web/**"]}
PYTHON = sys.executable


def task(id, owner, **more):
    return {"id": id, "title": f"Build part number {id}", "owner": owner, **more}


def project(*tasks, owners=OWNERS, config=None, files=FILES):
    """A repository in the current folder, with `plan.yaml` and any config committed."""
    plan = {"title": "Notes", "owners": owners, "tasks": list(tasks or [task(1, "backend")])}
    written = {"plan.yaml": yaml.safe_dump(plan, sort_keys=False)}
    return repository(files=files | written | ({".plenum/config.yaml": yaml.safe_dump(config)} if config else {}))


def write(path, content="new\n"):
    return ("write_file", {"path": path, "content": content})


def run(command):
    return ("run", {"command": command})


def task_of(call):
    found = re.search(r"^Your task \((.+?)\):", call.text, re.MULTILINE)
    return found and found[1]


def scripted(scripts, otherwise=None):
    """For each task id, a reply a turn: a tool call, or any answer. Then it finishes. A resumed run goes on alike."""

    def answer(call):
        if call.schema or (id := task_of(call)) not in (named := {str(key): each for key, each in scripts.items()}):
            return otherwise and otherwise(call)
        turn = sum(message["role"] == "assistant" for message in call.body["messages"])
        reply = named[id][turn] if turn < len(named[id]) else None
        reply = reply(call) if callable(reply) else reply
        return Use(reply) if isinstance(reply, tuple) else reply

    return answer


def told(service, id):
    """All that the teammate on a task has been told, tool results included."""
    return "\n".join(call.text for call in service.calls if task_of(call) == str(id))


def build(plenum, *flags):
    return plenum("team", "--plan", "plan.yaml", "--skip-gate", "--trust", "--json", *flags)


def attended(**flags):
    """The runs and the engine of a build that has a person to ask."""
    session = Session(load_settings())
    flags = BuildFlags(**{"plan": "plan.yaml", "skip_gate": True, "trust": True} | flags)
    return session, session.start(new_build(None, session.settings, flags, plan_status))


def changes(branch):
    """What differs from main, as git's letter for each file."""
    rows = git(".", "-c", "core.quotePath=false", "diff", "--name-status", "--no-renames", "main", branch).splitlines()
    return {path: letter for letter, path in (row.split("\t") for row in rows)}


def shown(branch, path):
    return git(".", "show", f"{branch}:{path}")


def subjects(branch):
    return git(".", "log", "--reverse", "--format=%s", f"main..{branch}").splitlines()


def statuses(summary):
    return {each["id"]: each["status"] for each in summary["tasks"]}


def worktrees():
    return [row for row in git(".", "worktree", "list", "--porcelain").splitlines() if row.startswith("worktree ")][1:]


def program(folder, name, script):
    (path := Path(folder, name)).write_text(script, encoding="utf-8")
    path.chmod(0o755)


def without_sandbox(monkeypatch):
    """As on a machine that has none, where a command can reach the repository itself."""
    which = shutil.which
    monkeypatch.setattr(
        shutil, "which", lambda name, **more: None if name in ("bwrap", "sandbox-exec") else which(name)
    )


def processes_with(word):
    listed = subprocess.run(["ps", "-axww", "-o", "stat=,command="], capture_output=True, encoding="utf-8", check=True)
    return [row for row in listed.stdout.splitlines() if word in row and not row.startswith("Z")]
