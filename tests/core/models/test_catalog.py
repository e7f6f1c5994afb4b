import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plenum.core.errors import BadInput
from plenum.core.models.catalog import Catalog
from plenum.core.models.protocol import Price, Usage
from plenum.core.settings.model import Settings

FEDERATION = {"ANTHROPIC_FEDERATION_RULE_ID": "r", "ANTHROPIC_ORGANIZATION_ID": "o"}


def catalog(**settings):
    return Catalog(Settings(**settings))


@pytest.mark.parametrize(
    ("name", "full"),
    [
        ("sonnet", "claude-sonnet-5-6"),
        ("Any-id.with.dots", "Any-id.with.dots"),
        ("ollama:qwen3:4b", "ollama:qwen3:4b"),
        ("local:owner/repo", "local:owner/repo"),
        ("local", "local"),
        ("cmd:gemini", "cmd:gemini"),
    ],
)
def test_a_name_resolves_to_its_full_form(name, full):
    assert catalog().resolve(name) == full


def test_a_path_resolves_to_one_that_holds_in_any_folder(tmp_path):
    (tmp_path / "my model.gguf").touch()
    assert catalog().resolve("local:my model.gguf") == f"local:{tmp_path / 'my model.gguf'}"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("", "cannot be the name"),
        ("two words", "cannot be the name"),
        ("openai:", "cannot be the name"),
        ("lcoal", "Did you mean local"),
        ("olama:x", "Did you mean ollama"),
        ("cmd:codx", "Did you mean codex"),
        ("local:", "neither a file or folder"),
        ("local:models/missing.gguf", "neither a file or folder"),
        ("round", "round → about → round"),
    ],
)
def test_a_name_that_cannot_be_a_model_is_bad_input(name, words):
    with pytest.raises(BadInput, match=words):
        catalog(programs={"codex": {"command": ["codex"]}}, aliases={"round": "about", "about": "round"}).resolve(name)


@given(st.sampled_from(["", "local:", "local:~", "local:a/", "cmd:", "openai:"]), st.text())
def test_any_text_is_refused_or_resolves_to_a_fixed_point(prefix, rest):
    try:
        full = catalog().resolve(prefix + rest)
    except BadInput as error:
        assert error.problem.endswith((".", "?"))
    else:
        assert catalog().resolve(full) == full


def test_a_price_is_known_or_none_and_never_made_up():
    assert catalog().price("sonnet") == Price(2, 10, 0.2, 2.5)
    assert catalog().price("local") == Price(0, 0, 0, 0)
    assert [catalog().price(name) for name in ("claude-next", "ollama:x", "cmd:codex")] == [None] * 3


@pytest.mark.parametrize(
    ("name", "usage", "dollars"),
    [
        ("haiku", Usage(input_tokens=100_000, output_tokens=10_000), 0.015),
        ("haiku", Usage(input_tokens=100_000, cache_read_tokens=100_000, output_tokens=10_000), 0.08),
        ("fable", Usage(cache_read_tokens=1_000_000), 0.2),
        ("sonnet", Usage(cache_write_tokens=2_000_000, hour_write_tokens=1_000_000), 6.5),
        ("claude-haiku-4-5-20251001", Usage(output_tokens=1_000_000), 5),
        ("openai:gpt-6.1-sol-2026-09-29", Usage(input_tokens=1_000_000, output_tokens=100_000), 5.5),
    ],
)
def test_a_call_costs_what_the_published_tables_say(name, usage, dollars):
    assert catalog().price(name).of(usage) == pytest.approx(dollars)


def test_settings_win_over_the_data_file():
    chosen = catalog(aliases={"sonnet": "opus"}, prices={"haiku": {"input": 1, "output": 5, "cache_read": 0}})
    assert chosen.resolve("sonnet") == "claude-opus-5-6"
    assert chosen.price("claude-haiku-5-5") == Price(1, 5, 0, 1.25)


@pytest.mark.parametrize(
    ("variables", "default"),
    [
        ({}, "local"),
        ({"ANTHROPIC_API_KEY": ""}, "local"),
        ({"ANTHROPIC_API_KEY": "k"}, "sonnet"),
        ({"ANTHROPIC_AUTH_TOKEN": "t"}, "sonnet"),
        ({"ANTHROPIC_PROFILE": "work"}, "sonnet"),
        (FEDERATION, "local"),
        (FEDERATION | {"ANTHROPIC_IDENTITY_TOKEN_FILE": "token"}, "sonnet"),
    ],
)
def test_the_default_is_claude_when_there_are_credentials(monkeypatch, variables, default):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert (catalog().default(), catalog(model="opus").default()) == (default, "opus")


def test_only_the_active_profile_on_disk_counts(monkeypatch, tmp_path):
    monkeypatch.setenv("ANTHROPIC_CONFIG_DIR", str(tmp_path))
    (tmp_path / "configs").mkdir()
    (tmp_path / "configs" / "work.json").touch()
    assert catalog().default() == "local"
    (tmp_path / "active_config").write_text("work\n", encoding="utf-8")
    assert catalog().default() == "sonnet"


def test_no_sdk_is_imported_before_a_model_is_opened():
    script = """
import sys
from plenum.core.models.catalog import Catalog, Settings
catalog = Catalog(Settings())
for name in catalog.default(), "sonnet", "openai:x":
    catalog.price(name), catalog.model(name)
print(*{"anthropic", "openai", "xllamacpp", "huggingface_hub", "numpy"} & set(sys.modules))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""
