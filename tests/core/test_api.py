import re
from pathlib import Path

import pytest

from plenum.core import BadInput, run_debate, say_to_run, show_run

DOCS = Path(__file__).parents[2] / "docs" / "python.md"


def test_the_example_in_the_docs_runs(claude, capsys):
    exec(re.search(r"```python\n(.*?)```", DOCS.read_text(encoding="utf-8"), re.DOTALL)[1], {})
    status, recommendation, record = capsys.readouterr().out.split()
    assert (status, recommendation, show_run()["record"]) == ("decided", "A", record)
    assert "budget for one managed service" in Path(record).read_text(encoding="utf-8")


def test_models_are_chosen_by_seat_and_bad_input_raises_before_any_call(claude):
    with pytest.raises(BadInput, match="Did you mean cost"):
        run_debate("sample_decisions/data-storage.md", model={"cots": "opus"})
    assert claude.calls == []
    run_debate("sample_decisions/data-storage.md", perspectives=["cost", "UX"], model={"*": "a", "cost": "b"}, steps=1)
    assert sorted(call.model for call in claude.calls) == ["a", "a", "b"]


def test_a_what_if_gives_a_fork_and_leaves_the_run(claude):
    before = run_debate("sample_decisions/data-storage.md", rounds=2, perspectives=["cost", "UX"])
    claude.answer = lambda call: {"ranking": ["C"]}
    fork = say_to_run(before["run"], "/whatif traffic triples")
    assert (fork["forked_from"], fork["recommendation"], show_run(before["run"])) == (before["run"], "C", before)


@pytest.mark.parametrize("limit", [{"budget": float("nan")}, {"steps": -1}, {"max_tokens": -1}])
def test_a_limit_that_limits_nothing_is_refused(claude, limit):
    with pytest.raises(BadInput, match="0 or more"):
        run_debate("sample_decisions/data-storage.md", **limit)


def test_a_withheld_part_of_a_record_is_put_back(claude):
    Path("0007-store.md").write_text(
        "# Store\n## Context\nWhere?\n## Options\n- Valkey\n- Cookies\n## Decision\nValkey.\n## Load\n900 a second.\n"
    )
    with pytest.raises(BadInput, match="Did you mean"):
        run_debate("0007-store.md", include=["Lod"])
    with pytest.warns(UserWarning, match="Withheld from the seats: title, Decision"):
        run_debate("0007-store.md", include=["Load"], perspectives=["cost", "UX"], steps=1)
    assert claude.calls and all("900 a second" in call.text for call in claude.calls)
