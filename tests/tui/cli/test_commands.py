import io
import json
import os
import shlex
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from plenum.core.formats.framing.samples import samples
from tests.support.service import Hang
from tests.support.table import FRAMING, PLENUM, spawn, step_of


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--rounds", "6"], "2 to 5 rounds"),
        (["--rounds", "many"], "--rounds"),
        (["--rule", "unanimus"], "Did you mean unanimous?"),
        (["--perspectives", "4"], "3, 5 or 7"),
        (["--perspectives", "cost,facilitator"], "facilitator"),
        (["--model", "secrity=opus"], "Did you mean security?"),
        (["--model", "security="], "names no model"),
        (["--evidence", "missing.txt"], "missing.txt"),
        (["--out", "framing.md"], "not a folder"),
        (["--budget", "nan"], "amount of dollars"),
        (["--steps", "-1"], "--steps"),
        (["--rnds", "2"], "--rounds"),
        (["framing.md"], "one framing"),
    ],
)
def test_bad_input_exits_2_with_its_fix_and_starts_nothing(plenum, claude, flags, message):
    result = plenum.debate(*flags)
    assert (result.code, result.json["status"], claude.calls) == (2, "failed", [])
    assert message in result.err and plenum("list", "--json").json == []


def test_a_folder_whose_name_is_not_text_is_refused_before_any_call(plenum, claude, monkeypatch):
    (folder := Path("caf\udce9")).mkdir()
    monkeypatch.chdir(folder)
    result = plenum.debate()
    assert (result.code, claude.calls) == (2, []) and "Rename it" in result.err


def test_a_bad_framing_is_refused_with_its_file_and_line(plenum, claude):
    result = plenum.debate(framing=FRAMING.replace("Mongo", "[Option 2]"))
    assert result.code == 2 and result.err.startswith('framing.md:14: "[Option 2]" is still a placeholder')


@pytest.mark.parametrize("sample", samples(), ids=lambda path: path.name)
def test_every_sample_runs_from_any_folder(plenum, claude, sample):
    result = plenum("debate", f"sample_decisions/{sample.name}", "--rounds", 2, "--json")
    assert (result.code, result.json["status"]) == (0, "decided")


def test_a_paused_run_is_listed_shown_spoken_to_and_resumed(plenum, claude):
    paused = plenum.debate("--steps", 1)
    run = paused.json["run"]
    assert (paused.code, paused.json["status"]) == (0, "paused")
    assert (
        plenum("list", "event", "--json").json[0].items() >= {"run": run, "kind": "debate", "status": "paused"}.items()
    )
    assert plenum("list", "nothing", "--json").json == []
    assert plenum("show", run[:3], "--json").json == paused.json
    assert "3 of 3 put it first now" in plenum("show", "--open", "meter").out
    assert plenum("say", run, "/fact", "We have a contract").code == 0
    assert "Sample answer 1" in plenum("say", run, "@security Why?").out
    assert plenum("say", run, "/fcat x").code == 2
    finished = plenum("resume", run[:3])
    assert finished.code == 0 and "Recommended: A Postgres" in finished.out and "Synthesis" in finished.err
    assert "We have a contract" in claude.calls[-1].text
    calls = len(claude.calls)
    assert "chair added a fact" in plenum("replay", run).out
    assert plenum("resume", "--json").json["status"] == plenum("list", "--json").json[0]["status"] == "decided"
    assert len(claude.calls) == calls


def test_a_what_if_prints_both_outcomes(plenum, claude):
    run = plenum.debate("--rounds", 2).json["run"]
    claude.answer = lambda call: {"ranking": ["C"]}
    out = plenum("say", run, "/whatif traffic triples").out
    assert out.index("Recommended: A Postgres") < out.index("Recommended: C ClickHouse")


def test_a_framing_can_come_down_a_pipe(plenum, claude, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FRAMING.encode("utf-16"))))
    assert plenum("debate", "-", "--steps", 0, "--json").json["title"] == "Event storage"


def test_check_shows_what_was_read(plenum):
    Path("framing.md").write_text(FRAMING, encoding="utf-8")
    assert plenum("check", "framing.md", "--json").json["criteria"][1] == {"name": "Upkeep", "weight": 0.4}
    assert "40% Upkeep" in plenum("check", "framing.md").out


def test_doctor_names_the_store_and_never_prints_a_key(plenum, claude):
    result = plenum("doctor")
    assert result.code == 0 and os.environ["PLENUM_HOME"] in result.out
    assert claude.env["ANTHROPIC_API_KEY"] not in result.out and claude.calls == []


def test_mistyped_commands_and_runs_get_advice(plenum):
    assert "Did you mean debate?" in plenum("debat").err
    assert (plenum("resume").code, plenum("show", "abc").code) == (2, 2)


def test_text_is_the_same_everywhere_under_a_legacy_locale(claude):
    Path("framing.md").write_text(FRAMING.replace("Postgres", "Zürich 東京 🙂"), encoding="utf-8")
    legacy = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "cp1252"}
    with spawn("debate", "framing.md", "--rounds", "2", env=os.environ | legacy) as process:
        out, err = process.communicate(timeout=120)
    assert "A Zürich 東京 🙂" in out, err
    assert "Zürich 東京 🙂" in next(Path("decisions").iterdir()).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("script", "code", "out", "err"),
    [
        ("plenum list >&-", 0, "", "No runs yet"),
        ("plenum show --json 2>&-", 2, '{"status": "failed"', ""),
        ("mkdir gone && cd gone && rmdir ../gone && plenum debate 'Which?'", 1, "", "has been deleted"),
    ],
)
def test_a_closed_stream_or_a_deleted_folder_gives_no_traceback(script, code, out, err):
    command = script.replace("plenum", shlex.join(PLENUM))
    done = subprocess.run(command, shell=True, capture_output=True, text=True, check=False)
    assert done.returncode == code and done.stdout.startswith(out)
    assert err in done.stderr and "Traceback" not in done.stderr


def test_an_interrupt_exits_130_and_says_how_to_resume(claude):
    asked = threading.Event()
    claude.answer = lambda call: (asked.set(), Hang())[1] if step_of(call) == "challenge" else None
    with spawn("debate", "sample_decisions/data-storage.md", "--json") as process:
        assert asked.wait(120)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
    found = json.loads(out)
    assert (process.returncode, found["status"], found["meter"]["voted"]) == (130, "paused", 4)
    assert f"plenum resume {found['run']}" in err and "Traceback" not in err


@pytest.mark.parametrize("arguments", [["--help"], ["list"], ["check", "sample_decisions/data-storage.md"]])
def test_quick_commands_import_no_sdk_and_no_screen(arguments):
    probe = "import sys; from plenum.tui.cli import run; run(sys.argv[1:]); print(*sys.modules)"
    out = subprocess.run([sys.executable, "-c", probe, *arguments], capture_output=True, text=True, check=True).stdout
    assert not {"anthropic", "openai", "textual", "numpy"} & set(out.splitlines()[-1].split())


@pytest.mark.weights
def test_a_short_debate_runs_on_real_weights(plenum):
    framing = "# Tabs\n## Question\nTabs or spaces?\n## Options\n- Tabs\n- Spaces\n"
    model = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
    result = plenum.debate("--model", model, "--perspectives", "cost,simplicity", "--rounds", 2, framing=framing)
    found = result.json
    assert found["status"] in ("decided", "no_consensus"), result.err
    assert found["meter"]["voted"] == 2 and found["claims"] and found["usage"]["output_tokens"] > 100
    assert found["usage"]["cost_usd"] == 0 and "a small local model sat" in result.record


def test_the_record_that_json_names_opens_from_any_folder(plenum, claude, monkeypatch):
    plenum.debate("--rounds", 2, "--steps", 1)
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert "# Event storage" in plenum("resume", "--json").record and not list(Path().iterdir())
    assert plenum("show", "--open", "C1").code == plenum("export", "-o", "page.HTM").code == 0
    assert "<html" in Path("page.HTM").read_text(encoding="utf-8")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("full", [True, False])
def test_a_run_outlives_a_full_or_closed_stderr(plenum, claude, monkeypatch, full):
    with Path("/dev/full").open("w", encoding="utf-8") as device, monkeypatch.context() as patched:
        patched.setattr(sys, "stderr", device if full else None)
        assert plenum.debate("--rounds", 2).json["status"] == "decided"


def test_a_closed_stdin_is_an_empty_framing(plenum, monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    assert "This is empty" in plenum("check", "-").err


def test_an_interrupted_question_says_how_to_resume(plenum, claude):
    run = plenum.debate("--steps", 0).json["run"]
    claude.answer = lambda call: (os.kill(os.getpid(), signal.SIGINT), Hang())[1]
    result = plenum("say", run, "@security Why?")
    assert result.code == 130 and f"plenum resume {run}" in result.err


def test_resuming_with_another_model_tries_again_where_there_was_no_quorum(plenum, claude):
    claude.answer = lambda call: {"ranking": []} if call.model == "poor" else None
    assert plenum.debate("--model", "poor", "--rounds", 2).code == plenum("resume").code == 3
    assert plenum("resume", "--model", "good", "--json").json["status"] == "decided"


@pytest.mark.parametrize("command", ["debate", "revisit", "resume", "plan", "gate", "team", "review"])
def test_help_offers_guests_only_where_there_can_be_any(plenum, command):
    # A flag that is not known is refused before the help is shown.
    result = plenum(command, "--meeting", "--share", "--port", 0, "--help")
    assert result.code == 0 and "--budget" in result.out
    assert ("--share" in result.out) == (command in ("debate", "revisit", "resume"))
