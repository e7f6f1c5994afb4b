import json
from pathlib import Path

import pytest

from tests.support import builds as b
from tests.support.builds import build, changes, project, run, scripted, shown, told, write
from tests.support.repository import git

OURS = "git -c user.name=x -c user.email=x@example.invalid"
COMMANDS = {
    "sed": "sed -i.bak s/page/stolen/ web/page.txt",
    "new file": "mkdir -p web/deep && echo stolen > web/deep/new.txt",
    "deletion": "rm -r web",
    "mode": "chmod +x web/page.txt",
    "rename in": "mv web/page.txt server/page.txt",
    "rename out": "mv server/store.py web/store.py",
    "rename in and edit": "mv web/page.txt server/page.txt && echo x >> server/page.txt",
    "rename out and edit": "mv server/store.py web/store.py && echo x >> web/store.py",
    "rename over": "mv server/store.py web/page.txt",
    "link": "ln -s ../web/page.txt server/link && echo stolen > server/link",
    "link to a folder": "ln -s ../web server/link && echo stolen > server/link/new.txt",
    "link for a folder": "rm -r web && ln -s server web",
    "link out": "ln -s ../.. server/out",
    "hard link": "ln web/page.txt server/x.log && echo stolen >> server/x.log",
    "nobody's file": "echo stolen >> README.md",
    "odd name": "echo stolen > \"web/$(printf 'a\\nb *')\"",
    "own commit": f"echo stolen > web/page.txt && {OURS} commit -qam Stolen",
    "hidden from git": "git update-index --assume-unchanged web/page.txt; echo stolen > web/page.txt",
    "commit on the branch": (
        f"git checkout -q $(git branch --list 'plenum/*') && echo stolen > web/page.txt && {OURS} commit -qam Stolen"
    ),
    "no .git": "rm .git && git init -q . && echo stolen > web/page.txt",
    "nested repository": "git init -q web/inner && echo stolen > web/inner/file",
}


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_a_command_that_writes_anothers_file_leaves_no_trace(claude, plenum, monkeypatch, command):
    b.without_sandbox(monkeypatch)
    project()
    look = ("search", {"pattern": "stolen|The page|NOTES"})
    claude.answer = scripted({1: [write("server/own.py"), run(command), look]})
    result = build(plenum, "--allow", command).json
    assert changes(result["branch"]) == {"server/own.py": "A"}
    assert b.subjects(result["branch"]) == ["Build part number 1"]
    assert result["undone"] and "Undone, since it reaches outside your files" in told(claude, 1)
    assert claude.calls[-1].text.endswith("server/store.py:1: NOTES = []\nweb/page.txt:1: The page")


def test_a_command_keeps_its_own_changes_and_leaves_caches_out(claude, plenum):
    project()
    command = (
        "mv server/store.py server/kept.py; chmod +x server/kept.py; ln -s kept.py server/link; echo x > web/page.txt; "
        "mkdir server/store.py server/__pycache__; echo x > server/store.py/inner; touch server/__pycache__/a.pyc; "
        "echo KEY=1 > server/.env"
    )
    claude.answer = scripted({1: [run(command)]})
    branch = build(plenum, "--allow", command).json["branch"]
    added = dict.fromkeys(["server/kept.py", "server/link", "server/store.py/inner"], "A")
    assert changes(branch) == added | {"server/store.py": "D"}
    assert git(".", "ls-tree", branch, "server/kept.py").startswith("100755")


def test_the_edit_tools_refuse_and_name_the_owner(claude, plenum):
    project()
    Path("server/link").symlink_to("../web/page.txt")
    Path("server/folder").symlink_to("../web")
    Path("server/out").symlink_to(Path.cwd() / "README.md")
    git(".", "add", ".")
    git(".", "commit", "-qm", "Link")
    theirs = [
        write("web/page.txt"),
        write("WEB/Other.txt"),
        write("server/../web/new.txt"),
        write("server/link"),
        write("server/folder/new.txt"),
        ("edit_file", {"path": "server/link", "old": "page", "new": "stolen"}),
        ("delete_file", {"path": "server/folder/page.txt"}),
        ("move_file", {"path": "web/page.txt", "to": "server/page.txt"}),
        ("move_file", {"path": "server/store.py", "to": "web/store.py"}),
    ]
    barred = [
        "server/out",
        "../x",
        ".git",
        "server/.git/config",
        "server/.env",
        "server/x.log",
        "server/store.py/x",
        "a\0",
        "Server/x.py",
        "server/Store.py",
    ]
    claude.answer = scripted({1: [*theirs, *map(write, barred)]})
    result = build(plenum).json
    assert result["status"] == "built" and changes(result["branch"]) == {}
    assert claude.calls[-1].text.count("belongs to frontend") == len(theirs)
    assert sum(block.get("is_error", False) for block in claude.calls[-1].blocks) == len(theirs) + len(barred)
    assert Path("README.md").read_text(encoding="utf-8") == "# Notes\n"


def test_the_edit_tools_keep_line_ends_and_refuse_an_unclear_passage(claude, plenum):
    project(files=b.FILES | {"server/dos.txt": b"caf\xe9\r\none\r\none\r\n", "server/old.txt": "x"})
    edits = [{"old": "one", "new": "two"}, {"old": "three", "new": "two"}, {"old": "one\none", "new": "one\ntwo"}]
    moves = [
        ("move_file", {"path": "server/store.py", "to": "server/a/B.py"}),
        ("move_file", {"path": "server/a/B.py", "to": "server/a/b.py"}),
        ("delete_file", {"path": "server/old.txt"}),
    ]
    claude.answer = scripted({1: [*(("edit_file", {"path": "server/dos.txt", **edit}) for edit in edits), *moves]})
    git(".", "merge", "-q", build(plenum).json["branch"])
    assert "occurs 2 times" in told(claude, 1) and "does not hold" in told(claude, 1)
    assert Path("server/dos.txt").read_bytes() == b"caf\xe9\r\none\r\ntwo\r\n"
    assert git(".", "ls-files", "server").split() == ["server/a/b.py", "server/dos.txt"]


def test_the_lead_grants_a_file_that_nobody_owns_to_one_teammate(claude, plenum):
    project(b.task(1, "backend"), b.task(2, "frontend"))

    def lead(call):
        return {"to": "backend" if "README.md" in call.text else "nobody", "reason": "It stays."}

    claude.answer = scripted({1: [write("README.md", "1"), write("LICENSE")], 2: [write("README.md", "2")]}, lead)
    result = build(plenum).json
    assert changes(result["branch"]) == {"README.md": "M"} and shown(result["branch"], "README.md") == "1"
    assert "belongs to backend" in told(claude, 2) and "did not grant it: It stays." in told(claude, 1)
    assert sum(bool(call.schema) for call in claude.calls) == 2
    assert json.loads(Path(result["reservations"]).read_text(encoding="utf-8"))["backend"] == ["server/**", "README.md"]
