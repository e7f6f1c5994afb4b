import os
from pathlib import Path

import pytest

from plenum.core.models.protocol import Capacity
from plenum.core.repository.instructions import instructions_in
from plenum.core.repository.overview import LONGEST, about_project, overview, overview_of
from plenum.core.teamwork.tools.conversation import Conversation
from plenum.core.teamwork.tools.reading import READ_TOOLS
from plenum.tui.cli import run
from tests.support.repository import FILES, repository, write


@pytest.mark.parametrize("claude_md", ["@AGENTS.md\n", "@./AGENTS.md\n", "AGENTS.md", "Use tabs.\n", None])
def test_conventions_that_both_files_hold_are_told_once(claude_md):
    write(".", {"AGENTS.md": "Use tabs.\n"})
    write(".", {"CLAUDE.md": claude_md}) if claude_md else Path("CLAUDE.md").symlink_to("AGENTS.md")
    told = instructions_in(Path())
    assert told.count("Use tabs.") == 1 and "CLAUDE.md" not in told


def test_an_import_is_followed_only_to_a_file_that_a_seat_may_read():
    write(".", {"private.md": "hunter2"})
    files = {"CLAUDE.md": "@docs/style.md\n@.env\n@../private.md\n@CLAUDE.md", "docs/style.md": "Café".encode("utf-16")}
    root = repository("repo", files | {".env": "hunter2"})
    (root / "AGENTS.md").symlink_to("../private.md")
    told = instructions_in(root)
    assert "Café" in told and "hunter2" not in told


def test_the_listing_names_every_readable_file_of_a_small_repository():
    assert about_project(Path()) == ""
    repository(files=FILES | {".env": "x"})
    write(".", {"build/out.txt": "x"})
    assert overview(Path()).split("\n")[2:-1] == [
        "./: .gitignore, README.md",
        "shop/: __init__.py, basket.py, prices.py",
        "tests/: test_basket.py",
    ]


@pytest.mark.parametrize("name", ["{}.py", "src/{}.py", "{}/a/b.py", "a/" * 30 + "{}", os.fsdecode(b"\xff\n{}")])
def test_the_listing_of_a_large_one_is_bounded(name):
    listed = overview_of(sorted(name.format(number) for number in range(3_000)))
    assert len(listed.encode()) < LONGEST + 200 and "3,000 files" in listed and "list_files shows the rest" in listed


def test_a_small_model_gets_the_start_of_long_conventions_and_no_history_tools():
    repository(files=FILES | {"AGENTS.md": "Use tabs. " * 3_000 + "The end."})
    (turn,) = Conversation("k", "seat", [about_project(Path()) + "\nThe request."], "Go.", READ_TOOLS, ".").work()
    small, large = turn.request(Capacity(8_000, True)), turn.request(Capacity(200_000))
    assert len(small.system[0].text) < 3_000 and small.system[0].text.endswith("The request.")
    assert "The end." in large.system[0].text
    assert {tool.name for tool in large.tools} - {tool.name for tool in small.tools} == {"git_log", "git_blame"}


@pytest.mark.parametrize(
    "command",
    [
        ["team", "Why are unknown items free?", "--dry-run"],
        ["team", "Why are unknown items free?", "--template", "single"],
        ["debate", "sample_decisions/data-storage.md", "--repo", "."],
    ],
    ids=["route", "reading team", "debate"],
)
def test_each_seat_that_reads_is_told_the_conventions_and_the_files(claude, command):
    repository(files=FILES | {"CLAUDE.md": "Prices are whole cents."})
    run([*command, "--steps", "1", "--json"])
    readers = [call.text for call in claude.calls if call.tools]
    assert readers and all("Prices are whole cents." in text and "basket.py" in text for text in readers)
