import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from plenum.core.errors import CannotRun
from plenum.core.models.local import runtime
from tests.core.models.asking import opened

PROJECT = Path(__file__).parents[4] / "pyproject.toml"


@pytest.mark.parametrize(
    ("system", "machine", "version", "wanted"),
    [
        ("linux", "x86_64", "#1 SMP Debian 6.1.0-21", True),
        ("linux", "aarch64", "#21-Ubuntu SMP", True),
        ("win32", "AMD64", "10.0.22631", True),
        ("win32", "ARM64", "10.0.22631", False),
        ("darwin", "arm64", "Darwin Kernel Version 22.1.0: Sun Oct  9", True),
        ("darwin", "arm64", "Darwin Kernel Version 21.6.0: Mon Aug 22", False),
        ("darwin", "x86_64", "Darwin Kernel Version 19.6.0: Tue Jun 21", False),
    ],
)
def test_xllamacpp_is_required_only_where_it_has_a_wheel(system, machine, version, wanted):
    needs = map(Requirement, tomllib.loads(PROJECT.read_text(encoding="utf-8"))["project"]["dependencies"])
    (marker,) = (need.marker for need in needs if need.name == "xllamacpp")
    assert marker.evaluate({"sys_platform": system, "platform_machine": machine, "platform_version": version}) == wanted


async def test_without_xllamacpp_a_local_model_says_what_is_missing_before_any_download(monkeypatch):
    assert runtime.installed()
    monkeypatch.setitem(sys.modules, "xllamacpp", None)
    runtime.library.cache_clear()
    assert not runtime.installed()
    with pytest.raises(CannotRun, match=r"xllamacpp, which is not installed.*Windows on ARM"):
        async with opened("local:owner/repo"):
            pass
