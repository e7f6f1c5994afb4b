import os
from pathlib import Path

import pytest

from plenum.core.errors import BadInput
from plenum.core.formats.evidence import load_evidence
from plenum.core.repository.secrets import is_secret


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def names(*paths):
    return [source.name for source in load_evidence(paths).sources]


def test_parent_and_nested_ignore_files_are_respected():
    write({".git/HEAD": "", ".gitignore": "*.log\n!\nbuild/\n", "docs/sub/.gitignore": "!keep.log\n/local.md"})
    write(dict.fromkeys(["docs/a.md", "docs/a.log", "docs/build/b.md", "docs/sub/keep.log", "docs/sub/local.md"], "x"))
    assert names("docs") == ["docs/a.md", "docs/sub/keep.log"]


def test_an_ignored_file_or_folder_is_read_when_named():
    write({".gitignore": "*.log\nbuild/", "a.log": "x", "build/b.md": "x"})
    assert names("a.log", "build") == ["a.log", "build/b.md"]


def test_binaries_secrets_pipes_and_outward_links_are_skipped_with_a_notice():
    key = "-----BEGIN RSA PRIVATE KEY-----\n"
    write({"d/a.md": "x", "d/logo.png": b"\x89PNG", "d/.env": "A=1", "d/deploy.txt": key, "outside.md": "x"})
    Path("d/out.md").symlink_to("../outside.md")
    Path("d/disguise.md").symlink_to(".env")
    Path("d/loop").symlink_to(".")
    os.mkfifo("d/pipe")
    evidence = load_evidence(["d"])
    assert [source.name for source in evidence.sources] == ["d/a.md"]
    assert sorted(evidence.notices) == [
        "Skipped d/.env, d/deploy.txt: may hold secrets.",
        "Skipped d/logo.png: not text.",
        "Skipped d/out.md: a link that leads out of the folder.",
        "Skipped d/pipe: not a regular file.",
    ]


def test_a_named_secret_is_read_with_a_warning():
    write({".env": "A=1"})
    evidence = load_evidence([".env"])
    assert evidence.sources[0].text == "A=1"
    assert "may hold secrets" in evidence.notices[0]


@pytest.mark.parametrize(
    ("path", "cause"), [("d/nope.md", "no such file"), ("d/a.bin", "binary"), ("d", "no text file"), ("", "empty")]
)
def test_a_named_path_that_gives_nothing_is_an_error(path, cause):
    write({"d/a.bin": bytes(50)})
    with pytest.raises(BadInput, match=cause):
        load_evidence([path])


def test_a_file_reached_twice_is_read_once(tmp_path):
    write({"d/a.md": "x", "d/b.md": "x"})
    assert sorted(names("d", "d/a.md", str(tmp_path / "d"), "./d/../d/a.md")) == ["d/a.md", "d/b.md"]


def test_files_from_elsewhere_get_short_and_different_names(tmp_path, monkeypatch):
    write({"one/notes.md": "x", "two/notes.md": "y", "here/.keep": ""})
    monkeypatch.chdir("here")
    assert names("../one/notes.md", str(tmp_path / "two/notes.md")) == ["notes.md", "two/notes.md"]


def test_too_much_is_refused_with_the_sizes_and_binaries_do_not_count():
    write({"d/a.log": "x" * 9000, "d/b.log": "x" * 9000, "d/film.bin": b""})
    for name, megabytes in [("d/a.log", 12), ("d/b.log", 9), ("d/film.bin", 50)]:
        os.truncate(name, megabytes * 2**20)
    with pytest.raises(BadInput, match=r"21 MB; the limit is 20 MB. The largest: d/a.log \(12 MB\)"):
        load_evidence(["d"])


def test_secrets_are_told_from_their_lookalikes():
    assert all(map(is_secret, [".env", "a/.env.local", "tls.PEM", ".ssh/config", "id_rsa", "secrets.yaml"]))
    assert not any(map(is_secret, [".env.example", "secrets.py", "keys.md", "environment.yml", "id_rsa.pub"]))
