from datetime import date
from pathlib import Path

import pytest

from plenum.core.errors import BadInput
from plenum.core.formats.records import due_records, place_record, revisit_triggers

TODAY = date(2026, 3, 9)


def write(name, text=""):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def placed(out=None):
    return place_record(Path.cwd(), "Job queue", TODAY, out).relative_to(Path.cwd()).as_posix()


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ([], "decisions/2026-03-09-job-queue.md"),
        (["decisions/2026-03-09-job-queue.md"], "decisions/2026-03-09-job-queue-2.md"),
        (["docs/adr/README.md", "docs/adr/oauth2-notes.md"], "decisions/2026-03-09-job-queue.md"),
        (["docs/adr/0001-a.md", "docs/adr/0009-b.md", "decisions/2026-01-01-c.md"], "docs/adr/0010-job-queue.md"),
        (["docs/decisions/0000-template.md"], "docs/decisions/0001-job-queue.md"),
        (["doc/adr/01_a.md", "doc/adr/003_b.md", "doc/adr/999_template.md"], "doc/adr/004_job-queue.md"),
        (["docs/ADR/OPS-ADR-0041-a.rst"], "docs/ADR/OPS-ADR-0042-job-queue.md"),
        (["adr/adr9-a.md", "adr/adr10-b.md"], "adr/adr11-job-queue.md"),
        (["docs/adr/20240105-a.md"], "docs/adr/20260309-job-queue.md"),
    ],
)
def test_a_new_record_follows_the_projects_place_and_numbering(files, expected):
    for name in files:
        write(name)
    assert placed() == expected


def test_adr_dir_is_followed_but_not_out_of_the_project():
    write(".adr-dir", "notes/why\n")
    assert placed() == "notes/why/0001-job-queue.md"
    write(".adr-dir", "../elsewhere\n")
    assert placed() == "decisions/2026-03-09-job-queue.md"


def test_the_repositorys_records_are_found_from_a_subfolder(tmp_path):
    for name in (".git/HEAD", "docs/adr/0001-a.md", "src/app.py"):
        write(name)
    assert place_record(tmp_path / "src", "B", TODAY, None) == tmp_path / "docs/adr/0002-b.md"


def test_out_wins_and_must_be_a_folder():
    write("docs/adr/0001-a.md")
    assert [placed(Path("x")), placed(Path("docs/adr"))] == ["x/2026-03-09-job-queue.md", "docs/adr/0002-job-queue.md"]
    with pytest.raises(BadInput, match="Name a folder"):
        placed(Path("docs/adr/0001-a.md/x"))


def test_records_in_force_are_due_from_their_review_date(tmp_path):
    for name, keys in {
        "decisions/a.md": "review-date: 2026-03-09",
        "docs/adr/0001-b.md": "review_date: '2025-01-01'",
        "decisions/later.md": "review-date: 2026-03-10",
        "decisions/replaced.md": "review-date: 2020-01-01\nstatus: superseded by a.md",
        "decisions/vague.md": "review-date: soon",
        "decisions/broken.md": "review-date: [",
    }.items():
        write(name, f"---\n{keys}\n---\n# On {Path(name).stem}\n### Revisit triggers\n- Load doubles\n")
    due = due_records(tmp_path, TODAY)
    assert [(record.title, record.triggers) for record in due] == [
        ("On 0001-b", ("Load doubles",)),
        ("On a", ("Load doubles",)),
    ]


@pytest.mark.parametrize("heading", ["## Revisit Triggers", "#### revisit triggers:", "**Revisit triggers**"])
def test_triggers_are_the_list_under_their_heading(heading):
    text = (
        f"# T\n## Decision Outcome\n- no\n\n{heading}\n\n1. Load doubles\n2. Cost, or\n   risk, rises\n\n## Next\n- no"
    )
    assert revisit_triggers(text) == ["Load doubles", "Cost, or risk, rises"]
