"""A change with defects in it, and reviewers that answer by script."""

import re
import sys

import yaml

from tests.support.builds import scripted
from tests.support.filling import fill
from tests.support.repository import FILES, commit, git, repository
from tests.support.service import Use

ORDERS = """\
from shop.prices import price_of


def find_order(db, name):
    return db.execute("SELECT * FROM orders WHERE name = '" + name + "'")


def average(items):
    return sum(price_of(item) for item in items) / len(items)
"""
INJECTION = {
    "title": "The name is pasted into SQL",
    "severity": "critical",
    "category": "security",
    "file": "shop/orders.py",
    "line": 5,
    "quote": "WHERE name = '\" + name",
    "scenario": "A name that holds a quote mark returns every customer's orders.",
}
EMPTY = {
    "title": "An empty basket divides by zero",
    "severity": "medium",
    "category": "correctness",
    "file": "shop/orders.py",
    "line": 9,
    "quote": "for item in items) / len(items)",
    "scenario": "average([]) raises ZeroDivisionError.",
}
INVENTED = INJECTION | {"title": "Input is evaluated", "quote": "return eval(request.body)"}

PROOF = {
    "path": "tests/test_empty.py",
    "content": "from shop.orders import average\n\nassert average([]) == 0\n",
    "command": f"PYTHONPATH=. {sys.executable} -S tests/test_empty.py",
}
"""A plain script, since starting pytest takes ten times as long."""
TESTS = f'for each in tests/*.py; do PYTHONPATH=. {sys.executable} -S "$each" || exit 1; done'
PROVEN = EMPTY | {"test": PROOF}
MENDED = ORDERS.replace("/ len(items)", "/ (len(items) or 1)")


def feature(folder=None):
    """The shop, with `ORDERS` committed on a branch."""
    folder = repository(folder)
    git(folder, "checkout", "-q", "-b", "feature")
    commit(folder, {"shop/orders.py": ORDERS}, "Add orders")
    return folder


def runnable():
    """`feature`, with a config that spares it an environment of its own."""
    folder = repository(files=FILES | {".plenum/config.yaml": yaml.safe_dump({"commands": {"test": TESTS}})})
    git(folder, "checkout", "-q", "-b", "feature")
    commit(folder, {"shop/orders.py": ORDERS}, "Add orders")
    return folder


def seat_of(call):
    return re.search(r"^Your name is (\S+)\.$", call.text, re.MULTILINE)[1]


def handed_in(call):
    return call.body["tools"][call.tools.index("finish_task")]["input_schema"]


def stage_of(call):
    fields = handed_in(call)["properties"]
    stages = {"findings": "find", "verdicts": "refute", "rulings": "rule"}
    return next((stage for field, stage in stages.items() if field in fields), "answer")


def asked(service, stage=None, seat=None):
    return [call for call in service.calls if stage in (None, stage_of(call)) and seat in (None, seat_of(call))]


def finish(**fields):
    return Use(("finish_task", {"summary": "Done.", **fields}))


def reviewing(verdict="agree", ruling="uphold", ruled=None, **found):
    """An answer. Each named seat gives its list of findings, or whatever its function returns; others find nothing."""

    def answer(call):
        stage, given = stage_of(call), found.get(seat_of(call), [])
        if stage == "find":
            given = given(call) if callable(given) else given
            return finish(findings=given) if isinstance(given, list) else given
        filled = fill(handed_in(call))
        if stage == "refute":
            return finish(verdicts=[each | {"verdict": verdict} for each in filled["verdicts"]])
        if stage == "rule":
            return finish(rulings=[each | {"ruling": ruling} | (ruled or {}) for each in filled["rulings"]])
        return None

    return answer


def mending(found, scripts):
    """An answer for a chain. `found` is what correctness finds in each pass in turn, and `scripts` is the fixer's."""
    left = list(found)
    return scripted(scripts, otherwise=reviewing(correctness=lambda _: left.pop(0) if left else []))
