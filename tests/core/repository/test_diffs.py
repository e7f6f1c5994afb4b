import pytest

from plenum.core.repository.diffs import parse_diff
from plenum.core.repository.git import git


@pytest.mark.parametrize("name", ["a.txt", "plan b/two words.txt"])
def test_rows_that_look_like_headers_stay_in_their_hunk(tmp_path, name):
    file = tmp_path / name
    file.parent.mkdir(exist_ok=True)
    file.write_text("one\n-- a/two\nthree\nfour\n", encoding="utf-8")
    git(tmp_path, "init")
    git(tmp_path, "add", ".")
    file.write_text("one\nthree\nfour\n++ b/five\n", encoding="utf-8")
    (found,) = parse_diff(git(tmp_path, "diff", "-U0").decode())
    assert (found.path, found.notes) == (name, [])
    assert [(hunk.start, hunk.rows) for hunk in found.hunks] == [(2, ["--- a/two"]), (4, ["+++ b/five"])]
