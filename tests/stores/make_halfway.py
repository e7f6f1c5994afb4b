"""Writes `halfway-1.*`: runs that were killed half-way, and what came of resuming them. Kept ones are never rewritten.

They are the released code's. Copy this file and `halfway.py` into tests/stores of a checkout of commit de3166c, and
there run `python -m tests.stores.make_halfway`, with no sandbox on the PATH so that the builds resume on any machine.
"""

import json
import os
import shutil
import sys
import tarfile
import tempfile
import time
from collections import Counter
from contextlib import chdir
from pathlib import Path

from tests.stores.halfway import ANSWERS, ARCHIVE, EXPECTED, FACT, PLACEHOLDER, ending, move_paths, nature, unpack
from tests.stores.make import plenum
from tests.support import builds, crews, gates, reviews, table
from tests.support.repository import git, repository
from tests.support.service import Say, Service

ASKED = "Why do some baskets come to zero?"
BUILD = ["team", "--plan", "plan.yaml", "--skip-gate", "--trust"]
COMMANDS = {"lint": "! grep -Hn untidy {files}", "lint_fix": "echo tidy > server/one.py", "test": "test -f README.md"}
OWNERS = builds.OWNERS | {"writer": ["docs/**"]}


def killed(command, when):
    """Runs the command in a process that dies as soon as it has stored an event for which `when` holds."""
    from plenum.core.engine.journaled import Journaled

    if child := os.fork():
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9, f"{command} was not stopped"
        return time.sleep(0.5)
    record = Journaled.record

    def record_and_die(journal, *events):
        record(journal, *events)
        if any(when(event.model_dump()) for event in events):
            os._exit(9)

    Journaled.record = record_and_die
    try:
        print(plenum(*command), file=sys.stderr)
    except BaseException as error:
        print(repr(error), file=sys.stderr)
    os._exit(1)


def after_turns(count):
    seen = Counter()

    def when(event):
        seen[event["type"]] += 1
        return seen["turn_finished"] == count

    return when


def begin_debate(*flags):
    repository()
    Path("framing.md").write_text(table.FRAMING, encoding="utf-8")
    return plenum("debate", "framing.md", "--perspectives", "security,simplicity,cost", *flags)["run"]


def debate(service):
    run = begin_debate("--steps", "1")
    plenum("say", run, f"/fact {FACT}")
    plenum("say", run, "/vote Someone B")
    killed(["resume", run], after_turns(5))


def plan(service):
    service.answer = ANSWERS["debate"]
    plenum("say", run := begin_debate("--rounds", "2"), "/decide accept")
    service.answer = ANSWERS["plan"]
    service.calls.clear()
    killed(["plan", run], after_turns(2))


def gate(service):
    killed(["gate", str(gates.plan_file())], after_turns(2))


def route(service):
    repository()
    killed(["team", "Explain the shop"], after_turns(2))


def team(service):
    repository()
    killed(["team", ASKED, "--template", "research"], after_turns(14))


def cut_off(service):
    repository()
    service.answer = lambda call: Say("It is", "max_tokens") if crews.turn_of(call) else ANSWERS["cut-off"](call)
    killed(["team", ASKED, "--template", "single"], lambda event: event["type"] == "turn_failed")


def review(service):
    reviews.feature()
    killed(["review"], after_turns(13))


def project(*tasks):
    builds.project(*tasks, owners=OWNERS, config={"commands": COMMANDS})
    git(".", "config", "user.name", "Test")
    git(".", "config", "user.email", "test@example.invalid")


def build(service):
    """Tasks 1 and 2 come to the gate before 3, which overtakes them. 1 is still there at the first edit of 4."""
    project(
        builds.task(1, "backend", check='test -z "$NAP" || sleep 60'),
        builds.task(2, "writer", check='test -z "$NAP" || sleep 4'),
        builds.task(3, "frontend", check="test -f web/three.txt"),
        builds.task(4, "frontend", depends_on=[2, 3]),
    )

    def answer(call):
        if (builds.task_of(call), crews.turn_of(call)) == ("3", 1):
            while not {("1", 2), ("2", 1)} <= {(builds.task_of(one), crews.turn_of(one)) for one in service.calls}:
                time.sleep(0.05)
            time.sleep(0.5)
        return ANSWERS["build"](call)

    service.answer, os.environ["NAP"] = answer, "1"
    killed(BUILD, lambda event: event.get("result", {}).get("changed", {}).get("task") == "4")
    del os.environ["NAP"]
    assert builds.subjects(plenum("show")["branch"]) == ["Build part number 3", "Build part number 2"]


def finish(service):
    project(builds.task(1, "backend"), builds.task(2, "writer"))
    killed(BUILD, lambda event: "old" in event.get("result", {}))


def enter(folder):
    os.environ["PLENUM_HOME"] = str(folder / "home")
    return chdir(folder / "project")


def anonymous(member):
    unneeded = {"hooks", "logs"} & set(Path(member.name).parts)
    return None if unneeded else member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main():
    runs = {}
    with tempfile.TemporaryDirectory() as scratch, Service() as service:
        work = Path(scratch).resolve()
        os.environ.update(service.env, PLENUM_NAME="chair", ANTHROPIC_CONFIG_DIR=str(work / "anthropic"))
        for make in (debate, plan, gate, route, team, cut_off, review, build, finish):
            folder = work / "made" / (name := make.__name__.replace("_", "-"))
            (folder / "project").mkdir(parents=True)
            service.answer, service.calls = ANSWERS[name], []
            with enter(folder):
                make(service)
                shown = json.loads(json.dumps(plenum("show")).replace(str(folder), PLACEHOLDER))
            assert not shown.get("sandboxed")
            runs[name] = {"name": name, "shown": shown, "before": sorted(set(map(nature, service.calls)))}
            move_paths(folder, str(folder), PLACEHOLDER)
        with tarfile.open(ARCHIVE, "x:gz") as archive:
            for name in runs:
                archive.add(work / "made" / name, name, filter=anonymous)
        shutil.rmtree(work / "made")
        for name, run in runs.items():
            service.answer, service.calls = ANSWERS[name], []
            with enter(unpack(name, work)):
                run["ending"] = ending(plenum("resume", run["shown"]["run"]))
            run["calls"] = Counter(sorted(map(nature, service.calls)))
    EXPECTED.write_text("".join(json.dumps(run) + "\n" for run in runs.values()), encoding="utf-8")


if __name__ == "__main__":
    main()
