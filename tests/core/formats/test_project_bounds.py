"""A clone's files neither read nor write outside the clone."""

from contextlib import closing
from pathlib import Path

import pytest

from plenum.core import BadInput, run_debate
from plenum.core.session.session import Session
from plenum.core.settings.load import load_settings
from plenum.core.workflows.gate.start import new_gate
from tests.support.builds import project
from tests.support.table import FRAMING


@pytest.fixture
def outside(tmp_path, monkeypatch):
    (tmp_path / "notes.txt").write_text("Private notes.", encoding="utf-8")
    (tmp_path / "clone" / ".git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "clone")
    return tmp_path


@pytest.mark.parametrize("target", ["..", "../missing", ".git"])
def test_a_decisions_link_that_leaves_the_project_is_refused_before_any_call(outside, claude, plenum, target):
    Path("decisions").symlink_to(target)
    result = plenum.debate()
    assert result.code == 2 and "nothing is written there" in result.err and not claude.calls


@pytest.mark.parametrize("entry", ["../notes.txt", "link.txt", "up/notes.txt", "{outside}/notes.txt", "up/"])
@pytest.mark.parametrize("start", [".", ".."])
def test_a_framing_cannot_list_evidence_outside_its_project(outside, claude, plenum, monkeypatch, entry, start):
    Path("link.txt").symlink_to("../notes.txt")
    Path("up").symlink_to("..")
    Path("f.md").write_text(f"{FRAMING}\n## Evidence\n- {entry.format(outside=outside)}\n", encoding="utf-8")
    monkeypatch.chdir(start)
    result = plenum("debate", outside / "clone" / "f.md", "--json")
    assert result.code == 2 and "outside the project" in result.err and "--evidence" in result.err
    assert not claude.calls


def test_evidence_from_outside_is_named_before_any_call(outside, claude, plenum):
    Path("inside.txt").write_text("Ours.", encoding="utf-8")
    result = plenum.debate("--evidence", "../notes.txt", "--evidence", "inside.txt", "--steps", "0")
    assert f"outside the project goes to the models: {outside / 'notes.txt'}." in result.err and not claude.calls


@pytest.mark.parametrize(
    ("folder", "command"),
    [
        ("plans", ["plan", "Add a CSV export"]),
        (".plenum/reports", ["team", "Why is checkout slow?"]),
        (".plenum/gates", ["gate", "sample_decisions/plans/csv-export.yaml"]),
    ],
)
def test_no_other_default_folder_may_leave_the_project(claude, plenum, tmp_path_factory, folder, command):
    project()
    Path(".plenum").mkdir()
    Path(folder).symlink_to(tmp_path_factory.mktemp("outside"))
    result = plenum(*command, "--json")
    assert result.code == 2 and "leads out of the project" in result.err and not claude.calls


def test_a_run_that_no_command_starts_is_refused_as_early(claude, tmp_path_factory):
    project()
    Path(".plenum").mkdir()
    Path(".plenum/gates").symlink_to(tmp_path_factory.mktemp("outside"))
    start, session = new_gate(Path("sample_decisions/plans/csv-export.yaml")), Session(load_settings())
    with closing(session.store), pytest.raises(BadInput, match="leads out of the project"):
        session.start(start)


def test_python_warns_of_evidence_from_outside(outside, claude):
    Path("f.md").write_text(FRAMING, encoding="utf-8")
    with pytest.warns(UserWarning, match="outside the project goes to the models: .*notes.txt"):
        run_debate("f.md", evidence=["../notes.txt"], steps=0)
