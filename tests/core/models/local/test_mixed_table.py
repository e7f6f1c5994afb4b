"""One debate with a seat on each kind of provider."""

import json
import os
import sys
from pathlib import Path

from plenum.core.models.local import store
from plenum.core.models.local.runtime import library
from tests.support.table import seat_of

FRAMING = "# Tabs\n## Question\nTabs or spaces?\n## Options\n- Tabs\n- Spaces\n"
PROGRAM = """
import json, sys
sys.stdin.read()
print(json.dumps({"ranking": ["B", "A"], "reason": "Said by a program", "doubt": "Habit"}))
"""


def test_claude_a_local_model_a_llama_cpp_server_and_a_program_sit_together(plenum, claude, llama, monkeypatch):
    folder = llama(terse=True, max_position_embeddings=8192)
    params = library().CommonParams()
    params.model.path = str(store.from_path(folder, lambda _: None))
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, ["a-key-for-this-test"]
    params.n_ctx, params.n_parallel, params.verbosity, params.warmup, params.sampling.temp = 8192, 1, -1, False, 0
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = 1
    server = library().Server(params)
    monkeypatch.setenv("LLAMA_KEY", "a-key-for-this-test")
    config = {
        "endpoints": {"lab": {"url": f"{server.listening_address}/v1", "key_env": "LLAMA_KEY"}},
        "programs": {"mine": {"command": [sys.executable, "-c", PROGRAM]}},
    }
    Path(os.environ["PLENUM_HOME"], "config.yaml").write_text(json.dumps(config), encoding="utf-8")
    seats = {"security": "sonnet", "cost": f"local:{folder}", "simplicity": "lab:any", "performance": "cmd:mine"}
    flags = [f"--model={seat}={model}" for seat, model in seats.items()]
    result = plenum.debate("--model=sonnet", *flags, "--perspectives", ",".join(seats), "--rounds", 2, framing=FRAMING)
    found = result.json
    assert (found["absent"], found["meter"]["voted"], found["usage"]["cost_usd"]) == ({}, 4, None), result.err
    assert "✗" not in result.err and found["ballots"]["performance"] == ["B", "A"]
    assert "4 seats, 4 models; a small local model sat" in result.record
    assert {seat_of(call) for call in claude.calls} == {"security", "facilitator"}
