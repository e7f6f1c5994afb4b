"""For each workflow: what to run, how healthy seats answer, and a recount of its result from the journal alone.

`allows` judges a yes by what the seats meant. `check` is `exact` if no reply was disturbed: no yes is then withheld.
"""

import json
from collections import Counter
from pathlib import Path

from tests.support import builds, gates, reviews, table
from tests.support.repository import git


def of_type(events, kind):
    return [event for event in events if event["type"] == kind]


class Debate:
    def __init__(self, dice):
        self.seats = ["security", "performance", "simplicity", "cost"][: dice.randint(3, 4)]
        self.rankings = {seat: dice.choice(["ABC", "ABC", "BAC"]) for seat in self.seats}
        self.answer = table.voting(**self.rankings)
        Path("framing.md").write_text(table.FRAMING, encoding="utf-8")
        self.command = ["debate", "framing.md", "--perspectives", ",".join(self.seats)]

    def allows(self, result):
        support = sum(ranking[0] == result["recommendation"] for ranking in self.rankings.values())
        return result["status"] != "decided" or 3 * support >= 2 * len(self.seats)

    def check(self, result, events, exact):
        turns = of_type(events, "turn_finished")
        firsts = Counter({t["seat"]: t["reply"]["ranking"][0] for t in turns if t["reply"].get("ranking")}.values())
        option, support = next(iter(firsts.most_common()), (None, 0))
        unread = [seat for seat in result["stale"] if "could not be used" in result["absent"][seat]]
        doubtful = sum(self.rankings[seat][0] == option for seat in unread)
        decided = 3 * (support - doubtful) >= 2 * len(self.seats)
        quorum = 3 * firsts.total() >= 2 * len(self.seats)
        assert result["status"] == ("decided" if decided else "no_consensus" if quorum else "no_quorum")
        assert result["recommendation"] == (option if decided else None)
        (record,) = (path for path in Path("decisions").iterdir() if path.suffix == ".md")
        text = record.read_text(encoding="utf-8")
        assert ("**Recommended:" in text) == decided and text.endswith(" --full`.\n")


class Gate:
    def __init__(self, dice):
        self.flawed = dice.random() < 0.4
        self.command = ["gate", str(gates.plan_file()), "--profile", dice.choice(["fast", "light"])]

    def answer(self, call):
        claims = call.schema["properties"].get("claims", {}).get("properties", {})
        planted = {"claims": {next(iter(claims)): gates.fails("blocker")}} if claims and self.flawed else None
        return gates.content(call.schema, planted)

    def allows(self, result):
        return not (self.flawed and (result["decision"] == "pass" or result["approvable"]))

    def check(self, result, events, exact):
        turns = of_type(events, "turn_finished")
        blocker = any('"blocker"' in json.dumps(turn["reply"]) for turn in turns if turn["seat"] == "plan-evaluator")
        lanes = {
            "hypothesis-validator",
            "plan-evaluator",
            "plan-adversary",
            "sprint-contract-auditor",
            "review-integrator",
        }
        whole = not of_type(events, "turn_failed") and lanes <= {turn["seat"] for turn in turns}
        sound = whole and not (self.flawed and blocker) and not any("lost" in turn["reply"] for turn in turns)
        assert (result["decision"] == "pass") == result["approvable"]
        assert result["approvable"] == sound if exact else result["approvable"] <= sound


class Review:
    def __init__(self, dice):
        reviews.feature()
        self.planted = dice.choice([[], [reviews.INVENTED], [reviews.INJECTION]])
        self.answer = reviews.reviewing(security=self.planted)
        self.command = ["review", "--audit"]

    def allows(self, result):
        return not (self.planted and result["status"] in ("clean", "partial"))

    def check(self, result, events, exact):
        handed_in = [
            (turn["seat"], json.dumps(part["input"]))
            for turn in of_type(events, "turn_finished")
            for part in turn["reply"].get("parts", [])
            if "input" in part and "find" in turn["key"]
        ]
        true = any("WHERE name" in said for _, said in handed_in)
        assert len(result["findings"]) == true if exact else bool(result["findings"]) <= true
        if result["status"] == "clean":
            looks = Counter(seat for seat, _ in handed_in)
            assert not true and len(looks) == 3 and min(looks.values()) >= 2
            assert [each["clean"] for each in result["passes"][-2:]] == [True, True]


class Fixing:
    """A review that runs a test, the build of its fix, and the review of that."""

    def __init__(self, dice):
        reviews.runnable()
        self.head, self.mends = git(".", "rev-parse", "HEAD"), dice.random() < 0.8
        self.review = reviews.reviewing(correctness=lambda call: [] if "or 1)" in call.text else [reviews.PROVEN])
        self.command = ["review", "--trust", "--fix"]

    def answer(self, call):
        if "write_file" not in call.tools:
            return self.review(call)
        wrote = any(block.get("name") == "write_file" for block in call.blocks)
        return None if wrote or not self.mends else builds.Use(builds.write("shop/orders.py", reviews.MENDED))

    def allows(self, result):
        return result["status"] not in ("clean", "partial") or (self.mends and result["round"] > 0)

    def check(self, result, events, exact):
        trials = [each["result"]["trial"] for each in of_type(events, "chore_done") if "trial" in each["result"]]
        seen = {trial["result"] for trial in trials}
        if any(each["status"] == "fixed" for each in result.get("earlier", ())):
            assert {"failed", "passed"} <= seen
            assert builds.shown(result["branch"], "shop/orders.py") == reviews.MENDED.strip()
        if any(each["reproduced"] for each in result.get("findings", ())):
            assert "failed" in seen
        if result["status"] == "clean":
            assert [each["clean"] for each in result["passes"][-2:]] == [True, True]
        assert git(".", "rev-parse", "HEAD") == self.head and git(".", "status", "--porcelain") == ""
        assert result["status"] == "needs_person" or builds.worktrees() == []


class Build:
    FILES = {"1": "server/one.py", "2": "web/two.txt", "3": "server/three.py"}  # noqa: RUF012

    def __init__(self, dice):
        tasks = builds.task(1, "backend"), builds.task(2, "frontend"), builds.task(3, "backend", depends_on=[1, 2])
        self.breaks = dice.random() < 0.5
        """The first task then fails the tests, until a repair adds the file that they want beside its own."""
        test = "test ! -f server/one.py || grep -q new server/one.py" + " && test -f server/repair.py" * self.breaks
        builds.project(*tasks, config={"commands": {"test": test.replace("|| ", "|| { ") + "; }"}})
        self.head = git(".", "rev-parse", "HEAD")
        self.command = ["team", "--plan", "plan.yaml", "--skip-gate", "--trust"]

    def answer(self, call):
        """It writes until it is told that it has, so a reply lost to a fault does not put it out of step."""
        wrote = any(block.get("name") == "write_file" for block in call.blocks)
        id = builds.task_of(call) or ""
        path = "server/repair.py" if id.startswith("repair:backend") else self.FILES.get(id)
        return builds.Use(builds.write(path)) if path and not wrote and "write_file" in call.tools else None

    def allows(self, result):
        """Its seats mean to build everything, so `check` alone can fault a yes."""
        return True

    def check(self, result, events, exact):
        done = [task["id"] for task in result["tasks"] if task["status"] == "done"]
        changed = builds.changes(result["branch"]) if done else {}
        repaired = changed.pop("server/repair.py", None) is not None
        failing = self.breaks and 1 in done and not repaired
        assert (result["status"] == "built") == (len(done) == 3 and not failing)
        assert not (failing and result["merge"]) and changed == {self.FILES[str(id)]: "A" for id in done}
        assert not done or len(builds.subjects(result["branch"])) == len(done) + repaired
        if result["status"] == "built":
            assert result["branches"][0]["tests"]["reach"]["noticed"] == ["server/one.py"]
            assert builds.shown(result["branch"], "server/one.py") == "new"
        assert git(".", "rev-parse", "HEAD") == self.head and git(".", "status", "--porcelain") == ""
        assert result["status"] == "needs_person" or builds.worktrees() == []


SCENARIOS = (Debate, Gate, Review, Build, Fixing)
