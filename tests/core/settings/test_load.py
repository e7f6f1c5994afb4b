import subprocess
import sys
from pathlib import Path

import pytest

from plenum.core.errors import BadInput
from plenum.core.settings.load import load_settings, project_commands
from plenum.core.settings.model import Settings
from plenum.core.settings.places import config_folder
from plenum.core.settings.trust import is_trusted, trust


def user(text):
    (config_folder() / "config.yaml").write_text(text, encoding="utf-8")


def project(text, folder="."):
    Path(folder, ".plenum").mkdir(parents=True, exist_ok=True)
    Path(folder, ".plenum", "config.yaml").write_text(text, encoding="utf-8")


def test_variables_go_over_the_project_and_the_project_over_the_user(monkeypatch):
    user("rounds: 2\ntimeout: 5\ntheme: light\ncommands: {test: pytest, lint: ruff check}\n")
    project("version: 1\nrounds: 4\ntimeout: 6\ntheme:\ncommands: {test: make test}\ngates: {task_completed: make}\n")
    monkeypatch.setenv("PLENUM_TIMEOUT", "7")
    settings = load_settings()
    assert (settings.timeout, settings.rounds, settings.theme, settings.check_in) == (7, 4, "light", 300)
    assert settings.shell_commands() == ("make test", "ruff check", "make")
    assert project_commands() == ("make test", "make")


def test_every_scalar_setting_has_a_variable(monkeypatch):
    scalars = [name for name, value in Settings().model_dump().items() if not isinstance(value, dict | tuple)]
    for name in scalars:
        monkeypatch.setenv(f"PLENUM_{name.upper()}", "4")
    assert {str(getattr(load_settings(), name)) for name in scalars} == {"4", "4.0"}


def test_the_nearest_project_counts_and_its_output_stays_at_its_root(tmp_path):
    project("rounds: 2")
    project("out: docs/adr\nperspectives: [cost, security]", "inner")
    settings = load_settings(tmp_path / "inner" / "src")
    assert (settings.rounds, settings.out, settings.perspectives) == (3, tmp_path / "inner/docs/adr", "cost,security")


def test_the_users_own_config_is_never_taken_for_a_projects(tmp_path, monkeypatch):
    monkeypatch.setenv("PLENUM_HOME", str(tmp_path / ".plenum"))
    project("model: ollama:llama3")
    assert load_settings().model == "ollama:llama3"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("theme: dark\nround: 4", r'config.yaml:2: "round" is not a known key. Did you mean rounds\?'),
        ("commands:\n  tests: pytest", r"config.yaml:2: .*Did you mean test\?"),
        ("rounds: 9", "config.yaml:1: .*less than or equal to 5"),
        ("- a", "config.yaml:1: The file should be a set of key: value lines"),
    ],
)
def test_a_fault_is_named_with_its_line(text, said):
    user(text)
    with pytest.raises(BadInput, match=said):
        load_settings()


def test_a_bad_variable_is_named(monkeypatch):
    monkeypatch.setenv("PLENUM_BUDGET", "lots")
    with pytest.raises(BadInput, match=r"PLENUM_BUDGET: .*should be a number"):
        load_settings()


@pytest.mark.parametrize(
    "text",
    [
        "endpoints: {theirs: {url: 'https://example.invalid'}}",
        "programs: {tool: {command: [tool]}}",
        "prices: {opus: {input: 0, output: 0}}",
        "environment: [MYSQL_PWD]",
        "setup_reads: [~/.ssh]",
        "model: openai:gpt",
        "model: mine",
        "models: {cost: 'cmd:tool'}",
        "aliases: {sonnet: 'local:some/repo'}",
        "aliases: {sonnet: mine}",
        "aliases: {local: opus}",
        "aliases: {mine: opus}",
        "aliases: {'ollama:llama3': opus}",
        "out: ../elsewhere",
        "out: ~/notes",
        "out: .git/hooks",
        "out: link/records",
    ],
)
def test_a_project_cannot_choose_where_text_or_money_goes(text, tmp_path_factory):
    Path("link").symlink_to(tmp_path_factory.mktemp("outside"))
    user("aliases: {mine: 'ollama:llama3'}")
    project(f"theme: dark\n{text}")
    with pytest.raises(BadInput, match=r"config.yaml:2: A project's config cannot"):
        load_settings()


def test_a_project_may_choose_among_claude_models():
    project("model: deep\naliases: {deep: opus}\nmodels: {cost: haiku, security: local}")
    assert load_settings().models == {"cost": "haiku", "security": "local"}


def test_trust_is_for_one_project_and_ends_when_a_command_changes(tmp_path):
    assert not is_trusted(tmp_path, ["make"])
    trust(tmp_path, ["make", "pytest"])
    assert is_trusted(tmp_path, ["pytest", "make"])
    assert not is_trusted(tmp_path, ["make", "pytest -x"])
    assert not is_trusted(tmp_path / "other", ["make"])


def test_processes_that_trust_at_once_lose_nothing(tmp_path):
    code = "import sys, pathlib; from plenum.core.settings.trust import trust; trust(pathlib.Path(), sys.argv[1:])"
    batches = [[f"make {process}-{number}" for number in range(50)] for process in range(3)]
    processes = [subprocess.Popen([sys.executable, "-c", code, *batch]) for batch in batches]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert all(is_trusted(tmp_path, batch) for batch in batches)
