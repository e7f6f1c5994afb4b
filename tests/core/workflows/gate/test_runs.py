"""Gates through the engine, the store and the real SDK."""

from pathlib import Path

import pytest
import yaml

from plenum.core.errors import BadInput
from plenum.core.formats.plan import parse_plan, plan_yaml, read_plan
from plenum.core.session.session import Session
from plenum.core.settings.model import Settings
from plenum.core.workflows.gate.start import new_gate
from plenum.core.workflows.gate.workflow import plan_status
from tests.support.gates import SOUND, content, duty_of, fails, plan_file
from tests.support.repository import write
from tests.support.service import Say

PLAN = parse_plan(SOUND, "").plan


@pytest.fixture
def service(claude):
    claude.script = {}
    claude.answer = lambda call: content(call.schema, claude.script.get(duty_of(call.text)))
    return claude


@pytest.fixture
async def gate(service):
    session, engines = Session(Settings()), []

    async def run(profile=None, steps=None):
        engines.append(engine := session.start(new_gate(plan_file(), profile)))
        engine.run_on(steps)
        await engine.settle()
        return engine

    yield run
    for engine in engines:
        await engine.close()
    session.store.close()


@pytest.mark.parametrize(
    ("profile", "calls", "cap"),
    [("fast", 5, 8000), ("light", 8, 10_000), ("standard", 14, 12_000), ("full", 14, 12_000)],
)
async def test_each_profile_runs_to_a_decision_one_lane_at_a_time(gate, service, profile, calls, cap):
    engine = await gate(profile)
    assert (engine.run.summary()["decision"], engine.exit_code) == ("pass", 0)
    assert [call.body["max_tokens"] for call in service.calls] == [cap] * calls
    assert all(one.ended <= after.started for one, after in zip(service.calls, service.calls[1:], strict=False))


async def test_each_lane_and_the_thread_are_written(gate, service):
    service.script["evaluate"] = {"claims": {"SC-02": fails("major", text="Zürich: [/b] | <b>東京\n- x")}}
    engine = await gate()
    folder = Path(f".plenum/gates/plan-{engine.run.id}")
    lanes = [yaml.safe_load(file.read_text(encoding="utf-8")) for file in sorted(folder.glob("round-1/*.yaml"))]
    assert [lane["duty"] for lane in lanes] == ["validate", "evaluate", "rebut", "audit", "integrate"]
    thread = yaml.safe_load((folder / "thread.yaml").read_text(encoding="utf-8"))
    assert [message["kind"] for message in thread["messages"]] == ["claim"] * 6 + ["integrate"]
    assert thread["messages"][1]["text"] == "Zürich: [/b] | <b>東京\n- x"
    assert "<b>" not in (folder / "report.md").read_text(encoding="utf-8")


async def test_a_cut_reply_is_a_missing_lane(gate, service):
    service.answer = lambda call: Say(
        content(call.schema), "max_tokens" if "audit" in duty_of(call.text) else "end_turn"
    )
    engine = await gate()
    assert (engine.run.status, engine.exit_code) == ("human_required", 3)


async def test_an_edit_voids_an_approval_and_reformatting_does_not(gate, service):
    service.script["audit"] = {"defects": [fails("major", check="QL-03")]}
    engine = await gate()
    assert plan_status(PLAN).status == "neither"
    engine.say("/approve")
    assert plan_status(PLAN).conditions == ("QL-03: A major fault. Fix: Sample edit 1",)
    for same in (
        plan_yaml(PLAN),
        "# Approved!\n" + SOUND.replace("\n", "\r\n"),
        yaml.dump(yaml.safe_load(SOUND), indent=4),
    ):
        assert plan_status(parse_plan(same, "").plan).status == "approved"
    for old, new in (("days: 2", "days: 3"), ("pytest tests/load", "pytest tests"), ("as CSV", "as TSV")):
        assert plan_status(parse_plan(SOUND.replace(old, new), "").plan).status == "neither"
    engine.say("/undo")
    assert plan_status(PLAN).status == "neither"


async def test_a_plan_edited_since_its_inspection_cannot_be_approved(gate):
    engine = await gate()
    plan_file(SOUND.replace("days: 2", "days: 3"))
    with pytest.raises(BadInput, match="has been edited"):
        engine.say("/approve")


async def test_an_early_approval_is_refused_with_every_unmet_condition(gate):
    engine = await gate("light", steps=2)
    with pytest.raises(BadInput, match=r"(?s)Next is .*plan-adversary.*spec is not covered.*quality is not covered"):
        engine.say("/approve")


async def test_a_second_gate_cannot_overwrite_a_block(gate, service):
    service.script["validate"] = {"claim": fails("blocker")}
    blocked = await gate("light")
    service.script.clear()
    passed = await gate()
    assert plan_status(PLAN).reasons == ("c1 SC-03: A blocker fault.",)
    with pytest.raises(BadInput, match=f"The gate {blocked.run.id} blocks this plan"):
        passed.say("/approve")
    blocked.say("/strike c1 The load test can refute it")
    passed.say("/approve")
    assert plan_status(PLAN).status == "approved"


async def test_a_revision_is_written_beside_the_plan_and_only_it_is_approved(gate, service):
    service.script["validate"] = {"claim": fails("blocker")}
    service.script["revise"] = {"edits": [{"old": "peaks above 200 MB", "new": "peaks above 150 MB"}]}
    engine = await gate("light")
    engine.say("/revise")
    engine.run_on()
    await engine.settle()
    engine.say("/approve")
    revised = Path(engine.run.summary()["plan"])
    assert revised.read_text(encoding="utf-8") == SOUND.replace("peaks above 200", "peaks above 150")
    assert Path("plan.yaml").read_text(encoding="utf-8") == SOUND
    assert (plan_status(read_plan(revised)).status, plan_status(PLAN).status) == ("approved", "blocked")
    assert "plan-revised.yaml" in plan_status(PLAN).why


def test_a_gate_run_in_a_subfolder_files_at_the_root_and_says_a_command_that_works(service, plenum, monkeypatch):
    root = Path.cwd()
    write(".", {".plenum/config.yaml": "", "docs/my plan.yaml": SOUND})
    monkeypatch.chdir("docs")
    run = plenum("gate", "my plan.yaml", "--profile", "fast", "--json").json["run"]
    monkeypatch.chdir(root)
    assert plenum("approve", run).out.endswith("plenum team --plan 'docs/my plan.yaml'\n")
    assert Path(f".plenum/gates/plan-{run}/report.md").is_file() and not Path("docs/.plenum").exists()


def test_undo_removes_the_file_of_its_lane(service, plenum):
    run = plenum("gate", str(plan_file()), "--steps", "2", "--json").json["run"]
    plenum("say", run, "/undo")
    assert [file.name for file in Path(".plenum/gates").glob("*/round-1/*")] == ["01-hypothesis-validator.yaml"]


async def test_a_gate_is_folded_again_only_once_its_journal_has_grown(gate, monkeypatch):
    from plenum.core.journal.store import Store

    engine, read, entries = await gate("fast"), [], Store.entries
    engine.say("/approve")
    monkeypatch.setattr(Store, "entries", lambda store, run: read.append(run) or entries(store, run))
    assert [plan_status(PLAN).status for _ in range(3)] == ["approved"] * 3 and len(read) == 1
    engine.say("/undo")
    assert plan_status(PLAN).status == "neither"
