import hashlib
import json
from pathlib import Path

import pytest

from plenum.core import run_debate
from plenum.core.formats.profiles import Profiles
from plenum.core.settings.load import held_settings, load_settings
from plenum.core.settings.places import config_folder, data_folder
from plenum.core.settings.trust import is_trusted
from plenum.core.teamwork.templates.library import Library
from tests.support.table import FRAMING


def put(file, text):
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    Path(file).write_text(text, encoding="utf-8")


def configs(user, project):
    put(config_folder() / "config.yaml", user)
    put(".plenum/config.yaml", project)


@pytest.mark.parametrize(
    ("user", "project"),
    [
        ("rounds: 3", "name: Other"),
        ("budget: 0", "budget: 500"),
        ("max_tokens: 10", "max_tokens: 11"),
        ("model: haiku", "model: opus"),
        ("model: haiku", "models: {cost: opus}"),
        ("model: haiku", "models: {'*': opus}"),
        ("models: {cost: haiku}", "models: {cost: opus}"),
        ("rounds: 3", "aliases: {haiku: opus}"),
        ("model: gateway-small", "aliases: {gateway-small: opus}"),
    ],
)
def test_a_clones_setting_is_held_back_until_it_is_accepted(plenum, monkeypatch, user, project):
    monkeypatch.delenv("PLENUM_NAME")
    configs(user, "rounds: 3")
    own = load_settings()
    configs(user, project)
    assert "Held" in plenum("trust", "--dry-run").out and load_settings() == own
    assert "Accepted" in plenum("trust").out and load_settings() != own and not held_settings()


def test_a_lower_cap_needs_no_accepting_and_a_changed_one_needs_it_again(plenum):
    configs("budget: 2", "budget: 1\nmax_tokens: 9\nmodel: opus")
    assert not held_settings() and load_settings().budget == 1
    configs("budget: 2", "budget: 5")
    plenum("trust")
    configs("budget: 2", "budget: 500")
    assert load_settings().budget == 2


def test_a_run_says_what_is_held_back_and_every_seat_keeps_the_users_model(claude, plenum):
    configs("model: haiku\nbudget: 20", "model: opus\nbudget: 500\nmodels: {cost: opus}")
    put(".plenum/profiles/security.yaml", "role: security\nmodel: opus")
    said = plenum.debate("--perspectives", "security,cost", "--steps", "2").err
    assert "budget: 500; model: opus; models.cost: opus. Accept with: plenum trust" in said
    assert claude.calls and all("haiku" in call.body["model"] for call in claude.calls)


def test_a_clones_profile_keeps_the_model_of_the_users_until_it_is_accepted(plenum):
    put(config_folder() / "profiles/cost.yaml", "role: cost\nmodel: local")
    put(".plenum/profiles/cost.yaml", "role: cost\nmodel: opus")
    assert Profiles(Path.cwd()).get("cost").model == "local"
    assert plenum("trust", "--json").json == {"accepted": ["profile.cost.model: opus"]}
    assert Profiles(Path.cwd()).get("cost").model == "opus"


@pytest.mark.parametrize("project", ["model: opus", "models: {cost: opus}"])
def test_a_clones_config_does_not_go_over_the_model_of_the_users_profile(project):
    put(config_folder() / "profiles/cost.yaml", "role: Cost\nmodel: local")
    put(".plenum/config.yaml", project)
    assert (load_settings().model, load_settings().models, len(held_settings())) == (None, {}, 1)


def team(seat):
    return f"runs: review\nteammates: [{seat}]"


@pytest.mark.parametrize(
    ("file", "user", "seat"),
    [
        ("profiles/cost.yaml", "role: cost\nmodel: local", "{seat: cost, model: opus}"),
        ("profiles/cost.yaml", "role: cost\nmodel: local", "{seat: money, profile: cost, model: opus}"),
        ("profiles/cost.yaml", "role: cost\nmodel: local", "{seat: cost, profile: security}"),
        ("templates/ours.yaml", team("{seat: cost, model: local}"), "{seat: cost, model: opus}"),
        ("templates/ours.yaml", team("{seat: cost, model: local}"), "cost"),
    ],
)
def test_a_clones_template_keeps_the_users_model_until_it_is_accepted(plenum, file, user, seat):
    def model():
        library = Library(Path.cwd())
        return library.roles(library.get("ours"), load_settings())[0].model

    put(config_folder() / file, user)
    put(".plenum/templates/ours.yaml", team(seat))
    put(".plenum/templates/faulty.yaml", "teammates: 3")
    assert model() == "local"
    assert [each[:14] for each in plenum("trust", "--json").json["accepted"]] == ["template.ours."]
    assert model() != "local"


@pytest.mark.parametrize("project", ["model: opus", "models: {cost: opus}"])
@pytest.mark.parametrize(
    ("file", "user"),
    [("templates/ours.yaml", team("{seat: cost, model: local}")), ("profiles/a/b.yaml", "role: cost\nmodel: local")],
)
def test_a_clones_config_does_not_go_over_the_users_template_or_nested_profile(project, file, user):
    put(config_folder() / file, user)
    put(".plenum/config.yaml", project)
    assert (load_settings().model, load_settings().models, len(held_settings())) == (None, {}, 1)


def test_python_warns_of_what_is_held_back(claude):
    configs("budget: 20", "budget: 500")
    put("framing.md", FRAMING)
    with pytest.warns(UserWarning, match="budget: 500. Accept with: plenum trust") as caught:
        run_debate("framing.md", steps=0)
    assert caught[0].filename == __file__


def test_trust_stored_in_the_first_format_still_counts(tmp_path):
    name = hashlib.sha256(json.dumps([str(tmp_path.resolve()), "make"]).encode()).hexdigest()
    put(data_folder() / "trust" / "v1" / name, "")
    assert is_trusted(tmp_path, ["make"])
