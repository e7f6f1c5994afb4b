import json
import os
from pathlib import Path

import pytest

from tests.support.table import FRAMING
from tests.sweep.ordeal import PROCESSES, journal, ordeal, start


@pytest.mark.parametrize("seed", range(8))
def test_under_faults_no_turn_is_lost_or_repeated_and_no_result_is_unsupported(seed):
    assert any(": " in ending for ending in ordeal(seed))


def together(commands):
    """Each command's exit code, stdout and stderr."""
    pipes = [PROCESSES.Pipe(duplex=False) for _ in commands]
    where = (dict(os.environ), str(Path.cwd()), None)
    processes = [PROCESSES.Process(target=start, args=(c, *where, p[1])) for c, p in zip(commands, pipes, strict=True)]
    for process, (_, theirs) in zip(processes, pipes, strict=True):
        process.start()
        theirs.close()
    ends = [next(value for kind, value in iter(ours.recv, None) if kind == "end") for ours, _ in pipes]
    for process in processes:
        process.join()
    return ends


def test_ten_processes_on_one_new_store_each_finish_with_a_record_of_their_own(claude):
    Path("framing.md").write_text(FRAMING, encoding="utf-8")
    results = [json.loads(out) for _, out, _ in together([["debate", "framing.md", "--rounds", "2"]] * 10)]
    assert [result["status"] for result in results] == ["decided"] * 10
    assert all(result["run"] in Path(result["record"]).read_text(encoding="utf-8") for result in results)
    assert sum(event["type"] == "turn_finished" for event in journal()) == len(claude.calls) == 120


def test_of_two_processes_on_one_run_one_drives_it_and_no_turn_is_taken_twice(plenum, claude):
    plenum.debate("--steps", 1)
    claude.latency = 0.2
    for code, _, err in together([["resume"]] * 2):
        assert code == 0 or (code == 1 and "open in another Plenum" in err)
    assert (plenum("show", "--json").json["status"], len(claude.calls)) == ("decided", 16)
