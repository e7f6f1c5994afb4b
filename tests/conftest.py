"""Keeps every test away from the user's files, settings and keys, and from real services."""

import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(request, tmp_path, tmp_path_factory, monkeypatch):
    live = request.node.get_closest_marker("live")
    for name in list(os.environ):
        if name.startswith(("PLENUM_", "OPENAI_", "OPENROUTER_", "GEMINI_", "MISTRAL_", "DEEPSEEK_", "NO_COLOR")) or (
            name.startswith("ANTHROPIC_") and not live
        ):
            monkeypatch.delenv(name)
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("PLENUM_HOME", str(home))
    monkeypatch.setenv("PLENUM_NAME", "chair")
    monkeypatch.setenv("ANTHROPIC_CONFIG_DIR", str(home / "anthropic"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def claude(monkeypatch):
    """A Messages API on loopback, which the SDK is pointed at."""
    from tests.support.service import Service

    with Service() as service:
        for name, value in service.env.items():
            monkeypatch.setenv(name, value)
        yield service


@pytest.fixture
def plenum(capsys):
    from tests.support.table import Shell

    return Shell(capsys)
