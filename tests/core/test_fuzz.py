"""Any plan, pattern or input line gives a result or a clear error."""

import contextlib
import gzip
import random
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from plenum.core.engine import commands as lines
from plenum.core.engine.board import METER, OUTCOME
from plenum.core.errors import BadInput
from plenum.core.journal.events import Acted, Entry
from plenum.core.repository.globs import FileSet
from plenum.core.session.session import Session
from plenum.core.settings.model import Settings
from plenum.core.settings.places import data_folder
from tests.support import gates

STORE = Path(__file__).parents[1] / "stores" / "format-1.db.gz"
ODD = [
    "",
    "[]",
    "{}",
    "~",
    "-1",
    "0",
    "1e999",
    "nan",
    "9" * 5000,
    "٣",
    "²",
    "東京",
    "'",
    "\\",
    "\x00",
    "../x",
    "{a,",
    "[/]",
]
WORDS = [
    "1",
    "2",
    "c1",
    "c7",
    "f1",
    "q1",
    "A",
    "H1",
    "all",
    "add",
    "drop",
    "lead",
    "security",
    "backend",
    "A=2",
    "--by",
]


@settings(max_examples=300)
@given(st.lists(st.text("*?[]{}!,-^/\\.aB東\n ", max_size=12), max_size=3))
def test_any_patterns_are_read_or_refused(patterns):
    try:
        read = FileSet(patterns).patterns
    except BadInput as error:
        assert "pattern" in str(error).lower() or any(pattern.strip() in str(error) for pattern in patterns)
    else:
        assert FileSet(read).patterns == read


def test_any_damage_to_a_plan_gives_its_checks_or_a_message_that_names_the_file(plenum):
    dice, rows = random.Random(1), gates.SOUND.split("\n")
    for _ in range(150):
        spoilt, at = list(rows), dice.randrange(len(rows))
        words = spoilt[at].split(" ")
        words[dice.randrange(len(words))] = dice.choice(ODD + WORDS)
        spoilt[at] = dice.choice([" ".join(words), " ".join(words), "", dice.choice(rows)])
        result = plenum("check", gates.plan_file("\n".join(spoilt)), "--json")
        assert result.json["kind"] == "plan" if result.code == 0 else result.code == 2 and "plan.yaml" in result.err


def test_any_line_at_any_moment_of_any_kind_of_run_is_an_act_or_a_message():
    (data_folder() / "runs.db").write_bytes(gzip.decompress(STORE.read_bytes()))
    session, dice, taken = Session(Settings()), random.Random(2), 0
    for listing in session.store.listings():
        whole = session.read(listing.run)
        for _ in range(6):
            run = whole.at(dice.randrange(len(whole.timeline)))
            for _ in range(25):
                if not (known := run.workflow.commands()):
                    break
                command = dice.choice(known)
                rest = " ".join(dice.choice([*command.arguments, *WORDS, *ODD]) for _ in range(dice.randrange(4)))
                with contextlib.suppress(BadInput):
                    _, text = lines.split(f"@{rest}" if command.name == "@" else f"/{command.name} {rest}", known)
                    act, summary = run.workflow.parse(command.name, text)
                    run.apply(Entry(run.last_seq + 1, run.started_at, Acted(by="a", act=act.stored, summary=summary)))
                    taken += 1
            assert run.workflow.board().title and run.summary()["status"]
            assert run.workflow.details(OUTCOME) or run.workflow.details(METER)
    assert taken > 200
