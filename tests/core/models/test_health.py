import sys

from plenum.core.models.health import findings
from plenum.core.settings.model import Settings


def by_topic(**settings):
    return {finding.topic: finding for finding in findings(Settings(**settings))}


def test_each_gap_says_what_to_do():
    found = by_topic(
        model="opus",
        models={"cost": "local:nobody/nothing", "lead": "openai:x", "security": "olama:x"},
        endpoints={"mine": {"url": "localhost"}},
        programs={"gone": {"command": ["no-such-program"]}},
    )
    fixes = {
        "Claude": "Set ANTHROPIC_API_KEY",
        "Default model": "Set ANTHROPIC_API_KEY",
        "Model of security": "Did you mean ollama",
        "Local model": "--model local:",
        "Endpoint openai": "OPENAI_API_KEY is not set",
        "Endpoint mine": "must start with https",
        "Program gone": "Install it",
    }
    assert {topic for topic, finding in found.items() if not finding.ok} == set(fixes)
    assert all(fix in found[topic].detail for topic, fix in fixes.items())


def test_a_machine_that_is_set_up_has_no_gap_and_shows_no_key(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "first-secret")
    monkeypatch.setenv("MY_KEY", "second-secret")
    found = by_topic(
        endpoints={"mine": {"url": "http://127.0.0.1/v1", "key_env": "MY_KEY"}},
        programs={"python": {"command": [sys.executable]}},
    )
    assert all(finding.ok for finding in found.values())
    assert found["Default model"].detail == "claude-sonnet-5-6"
    assert "secret" not in str(found)
