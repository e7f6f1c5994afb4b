"""Puts a case to the real command: first the blind vote, then the rest of the same debate."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.quality.case import SEATS, Case
from benchmarks.quality.scoring import Score, score_blind, score_debate
from plenum.core.settings.places import config_folder
from plenum.core.values import Json

PLENUM = Path(sys.executable).with_name("plenum")


def debate(case: Case, models: list[str]) -> tuple[Score, Score, str]:
    """The blind vote's score, the debate's score and the decision record."""
    with tempfile.TemporaryDirectory() as folder:
        work, home = Path(folder, "work"), Path(folder, "home")
        work.mkdir()
        home.mkdir()
        if (config := config_folder() / "config.yaml").exists():
            shutil.copy(config, home)
        (work / "framing.yaml").write_text(case.framing_file(), encoding="utf-8")
        # The user's config may send records to a folder of real decisions.
        flags = ["--out", "decisions", *(f"--model={model}" for model in models)]
        for seat in SEATS:
            (work / f"{seat}.md").write_text(case.dossiers[seat] + "\n", encoding="utf-8")
            flags += ["--evidence", f"{seat}={seat}.md"]
        run = _plenum(work, home, "debate", "framing.yaml", *flags, "--steps", "1")
        blind = score_blind(case, run)
        if run["status"] == "paused":
            run = {"usage": run["usage"]} | _plenum(work, home, "resume", run["run"])
        record = (work / run["record"]).read_text(encoding="utf-8") if run.get("record") else ""
        return blind, score_debate(case, run, record), record


def _plenum(work: Path, home: Path, *arguments: str) -> Json:
    done = subprocess.run(
        [PLENUM, *arguments, "--json"],
        cwd=work,
        env=os.environ | {"PLENUM_HOME": str(home)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    try:
        return json.loads(done.stdout)
    except json.JSONDecodeError:
        return {"status": "failed", "error": f"Exit code {done.returncode}: {done.stderr.strip()[-500:]}"}
