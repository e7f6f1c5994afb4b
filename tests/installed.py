"""Checks an installed Plenum from outside the checkout: `python -m tests.installed VENV`. CI runs it."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.service import Service

PACKAGED = ("core", "tui", "styles", "sample_decisions")


def main(venv):
    (packages,) = venv.glob("lib/*/site-packages")
    assert not [name for name in PACKAGED if (packages / name).exists()]
    tracked = subprocess.check_output(
        ["git", "ls-tree", "-r", "--name-only", "HEAD", *PACKAGED], text=True
    ).splitlines()
    missing = [name for name in tracked if not (packages / "plenum" / name).exists()]
    assert not missing, f"Not packaged: {missing}"
    with tempfile.TemporaryDirectory() as folder, Service() as service:
        env = {"PATH": os.environ["PATH"], "PLENUM_HOME": f"{folder}/home", **service.env}
        command = [venv / "bin" / "plenum", "debate", "sample_decisions/checkout-latency.md", "--rounds", "2", "--json"]
        result = json.loads(subprocess.check_output(command, cwd=folder, env=env, stderr=subprocess.DEVNULL))
        assert result["status"] == "decided" and Path(folder, result["record"]).is_file()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
