"""The runs in `halfway-1.tar.gz`: how to unpack one, how its seats answer, and what is compared when it has ended."""

import contextlib
import re
import sqlite3
import tarfile
from pathlib import Path

from tests.support import builds, gates, reviews, table
from tests.support import teams as crews
from tests.support.repository import git
from tests.support.service import Use
from tests.test_chain import DRAFT

ARCHIVE = Path(__file__).with_name("halfway-1.tar.gz")
EXPECTED = Path(__file__).with_name("halfway-1.jsonl")
PLACEHOLDER = "/stored/halfway"
FACT = "The Zürich office pays for one managed service"
READS = [("read_file", {"path": "shop/prices.py"}), ("read_file", {"path": "shop/basket.py"})]
FINDING = {"text": "Unknown items are free.", "file": "shop/prices.py", "line": 5, "quote": "PRICES.get(item, 0)"}
# It gives another result if it is done twice.
NEST = ("edit_file", {"path": "web/page.txt", "old": "page", "new": "(page)"})
WORK = {
    1: [builds.write("README.md", "# Granted\n"), builds.write("server/one.py", "untidy\n")],
    2: [builds.write("docs/two.md")],
    3: [builds.write("web/three.txt")],
    4: [NEST, builds.write("web/four.txt")],
}
RESULT = ("kind", "status", "recommendation", "decision", "approvable", "verdict", "route", "template", "warnings")
ROWS = {"findings": ("title", "status", "found_by"), "claims": ("text", "status", "evidence", "agree")}


def move_paths(folder, old, new):
    for path in filter(Path.is_file, folder.rglob("*")):
        if path.name == "runs.db":
            with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as database:
                database.execute("UPDATE events SET event = replace(event, ?, ?)", (old, new))
                database.execute("VACUUM")
        elif not path.name.startswith("runs.db") and old.encode() in (data := path.read_bytes()):
            path.write_bytes(data.replace(old.encode(), new.encode()))


def unpack(name, into):
    """The run's own folder, which holds `home` for PLENUM_HOME and `project` to work in."""
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(into, [each for each in archive if each.name.split("/")[0] == name], filter="data")
    move_paths(folder := Path(into, name).resolve(), PLACEHOLDER, str(folder))
    return folder


def reading_first(then):
    def answer(call):
        turn = crews.turn_of(call)
        return Use(READS[turn]) if "read_file" in call.tools and turn < len(READS) else then(call)

    return answer


def _report(call):
    fields = reviews.handed_in(call)["properties"] if "finish_task" in call.tools else {}
    if "subtasks" in fields:
        return reviews.finish(subtasks=[{"title": title} for title in ("Prices", "Basket", "Tests")])
    return reviews.finish(findings=[FINDING]) if "findings" in fields else None


def _inspect(call):
    claims = call.schema["properties"].get("claims", {}).get("properties", {})
    return gates.content(call.schema, {"claims": {"SC-04": gates.fails("major")}} if "SC-04" in claims else None)


def _grant(call):
    return {"to": "backend"} if call.schema and "to" in call.schema["properties"] else None


ANSWERS = {
    "debate": table.voting(security="ABC", simplicity="ABC", cost="BAC"),
    "plan": reading_first(lambda call: DRAFT | {"tasks": DRAFT["tasks"][:1]} if call.schema else None),
    "gate": _inspect,
    "route": reading_first(_report),
    "team": reading_first(_report),
    "cut-off": reading_first(_report),
    "review": reading_first(reviews.reviewing(security=[reviews.INJECTION], correctness=[reviews.EMPTY])),
    "build": builds.scripted(WORK, _grant),
    "finish": builds.scripted(WORK, _grant),
}


def nature(call):
    """Who is asked for what, and how far the conversation has come. It rests on no key of the journal."""
    marks = (
        r"^Your name is (\S+)\.$",
        r"^You hold the (\S+) seat",
        r"^Your step now: (\w+)\.$",
        r"Your lane: (\w+)",
        r"^Your task \(\S+\): (.*)$",
    )
    found = [match[1] for mark in marks if (match := re.search(mark, call.text, re.MULTILINE))]
    if not found and call.schema:
        found = [next((field for field in ("to", "tasks") if field in call.schema["properties"]), "other")]
    results = sum(block["type"] == "tool_result" for block in call.blocks)
    return " / ".join([*found, f"{crews.turn_of(call)} turns, {results} results"])


def ending(summary):
    """What matters of a result. Commit ids and costs are left out, since they differ from one time to the next."""
    kept = {key: summary[key] for key in RESULT if key in summary}
    for key, fields in ROWS.items():
        if summary["kind"] in ("team", "review") and key in summary:
            kept[key] = sorted([str(row[field]) for field in fields] for row in summary[key])
    if summary["kind"] == "build":
        (branch,) = summary["branches"]
        name = branch["name"]
        kept |= {
            "tasks": [[task["id"], task["status"], task["files"]] for task in summary["tasks"]],
            "commits": sorted(builds.subjects(name)),
            "files": {path: git(".", "show", f"{name}:{path}") for path in builds.changes(name)},
            "lint": branch["lint"]["new"],
            "tested": branch["tests"]["passed"],
            "worktrees": builds.worktrees(),
        }
    return kept
