from pathlib import Path

import pytest

from plenum.core.errors import BadInput
from plenum.core.formats.profiles import Profile, Profiles, read_profile
from plenum.core.settings.places import config_folder

OWNER = """\
role: API Owner
model: Sonnet
skills: [house:style, absent]
file_ownership: "src/api/**"
success_criteria:
  - Routes answer
  - Note: no new warnings
prompt_fragment: |
  You are <role-name>, with <file_ownership>. Use <skills>. Keep <div> tags.
"""


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")
    return Path(path)


def test_a_prompt_has_its_placeholders_filled_and_its_skills_included(tmp_path):
    write(".plenum/profiles/owner.yml", OWNER)
    write(".claude/skills/style/SKILL.md", "---\nname: style\n---\nShort names.\n")
    profiles = Profiles(tmp_path)
    profile = profiles.get("api owner")
    assert profile.model == "sonnet"
    assert profile.prompt() == (
        "You are api-owner, with src/api/**. Use house:style, absent. Keep <div> tags.\n\n"
        "You succeed when:\n- Routes answer\n- Note: no new warnings\n\n## Skill: house:style\n\nShort names."
    )
    assert ['"absent"' in notice for notice in profiles.notices] == [True]
    assert Profile.model_validate_json(profile.model_dump_json()) == profile


def test_every_stock_profile_loads_under_its_own_name(tmp_path):
    profiles = Profiles(tmp_path)
    assert {"security", "user-experience", "devils-advocate", "plan-evaluator"} <= set(profiles.names())
    assert [profiles.get(name).role for name in profiles.names()] == profiles.names()
    assert profiles.get("UX").model is None
    assert profiles.get("nobody") is None
    assert profiles.notices == []


def test_the_project_goes_over_the_user_and_the_user_over_stock(tmp_path):
    write(config_folder() / "profiles/a.yaml", "role: cost\nprompt_fragment: Mine.")
    write(config_folder() / "profiles/b.yaml", "role: security\nprompt_fragment: Mine.")
    write(".plenum/profiles/c.yaml", "role: security\nprompt_fragment: Ours.")
    assert [Profiles(tmp_path).get(name).prompt() for name in ("cost", "security")] == ["Mine.", "Ours."]


def test_an_agent_file_loads_even_with_a_header_that_is_not_quite_yaml(tmp_path):
    write(".claude/agents/db.md", "---\nname: db\ndescription: Use when: slow\nmodel: inherit\ntools: Read\n---\nTune.")
    assert Profiles(tmp_path).get("db") == Profile(role="db", description="Use when: slow", prompt_fragment="Tune.")


def test_a_broken_file_is_a_notice_and_the_rest_load(tmp_path):
    broken = write(".plenum/profiles/a.yaml", "role: a\nskils: [x]")
    write(".plenum/profiles/b.yaml", "role: b")
    profiles = Profiles(tmp_path)
    assert profiles.get("a") is None and profiles.get("b")
    assert "a.yaml:2" in profiles.notices[0]
    with pytest.raises(BadInput, match=r"Did you mean skills\?"):
        read_profile(broken)


def test_a_projects_profile_cannot_choose_a_provider(tmp_path):
    write(".plenum/profiles/a.yaml", "role: a\nmodel: openai:gpt")
    write(config_folder() / "profiles/b.yaml", "role: b\nmodel: openai:gpt")
    profiles = Profiles(tmp_path)
    assert (profiles.get("a").model, profiles.get("b").model) == (None, "openai:gpt")
    assert "cannot choose a provider" in profiles.notices[0]


def test_nothing_is_read_through_a_link_out_of_its_folder(tmp_path, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    write(".plenum/profiles/a.yaml", "role: a\nskills: [notes, ../../notes]")
    Path(".plenum/profiles/b.yaml").symlink_to(write(outside / "b.yaml", "role: b"))
    Path(".plenum/skills/notes").mkdir(parents=True)
    Path(".plenum/skills/notes/SKILL.md").symlink_to(write(tmp_path / "private.txt", "private"))
    Path(".claude").symlink_to(write(outside / "agents/c.md", "---\nname: c\n---\n").parent.parent)
    profiles = Profiles(tmp_path)
    assert (profiles.get("a").skill_texts, profiles.get("b"), profiles.get("c")) == ({}, None, None)
    assert sum("link out of" in notice for notice in profiles.notices) == 3


@pytest.mark.parametrize(
    ("typed", "model"), [("Fable", "fable"), ("sonnet[1m]", "sonnet"), ("opusplan", "opus"), ("default", None)]
)
def test_an_agent_file_may_name_its_model_as_claude_code_does(tmp_path, typed, model):
    (path := tmp_path / "scout.md").write_text(f"---\nname: scout\nmodel: {typed}\n---\nLook.", encoding="utf-8")
    assert read_profile(path).model == model
