import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plenum.core.engine.reader import read_fields
from plenum.core.engine.steps import Chore
from plenum.core.teamwork.tools.quotes import quote_chore
from plenum.core.teamwork.tools.reading import READ_TOOLS
from plenum.core.text.quotes import QuoteIndex, Source
from tests.support.repository import FILES, repository, write
from tests.support.teams import carried_out

KEY = "-----BEGIN RSA " + "PRIVATE KEY-----\nabc\n"


@pytest.fixture(params=["git", "plain folder"])
def shop(request):
    root = Path("shop-root")
    repository(root) if request.param == "git" else write(root, FILES)
    write(root, {".env": "TOKEN=hunter2", "build/out.txt": "hunter2", "notes.txt": f"hunter2\n{KEY}"})
    write(".", {"outside/private.txt": "hunter2"})
    (root / "way-out").symlink_to("../outside")
    (root / "innocent.txt").symlink_to(".env")
    (root / "alias.py").symlink_to("shop/prices.py")
    return root


def use(name, limit=10_000, **given):
    tool = next(tool for tool in READ_TOOLS if tool.name == name)
    arguments = {"root": "shop-root", "limit": limit} | read_fields(given, tool.input)
    return carried_out(Chore("key", "seat", "", name, arguments)).result


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("../outside/private.txt", "lies outside"),
        ("way-out/private.txt", "link that leads out"),
        (".env", "may hold secrets"),
        ("innocent.txt", "may hold secrets"),
        ("notes.txt", "private key"),
        ("build/out.txt", "ignored by git"),
        ("shop/../.GIT/config", "version control"),
        ("shop", "is a folder"),
        ("shop/prises.py", "Did you mean prices.py?"),
        ("a\0b", "cannot be a path"),
        ("x" * 5_000, "There is no"),
    ],
    ids=lambda value: value[:20].replace("\0", ""),
)
def test_what_may_not_be_read_is_refused_with_the_reason(shop, path, reason):
    done = use("read_file", path=path)
    assert done["error"] and reason in done["text"] and "hunter2" not in done["text"]


def test_listing_and_searching_pass_over_what_may_not_be_read(shop):
    assert use("search", pattern="hunter2")["text"] == "Nothing matches."
    listed = set(use("list_files")["text"].split("\n")) - {".gitignore"}
    assert listed == {*FILES, "notes.txt"} - {".gitignore"}
    assert use("list_files", path="way-out")["error"]


def test_a_link_inside_and_an_absolute_path_inside_are_read(shop):
    assert use("read_file", path="alias.py")["file"] == "shop/prices.py"
    assert use("read_file", path=str((shop / "README.md").absolute()))["text"].startswith("1\t# Shop")


def test_odd_files_are_read_or_refused_and_never_stop_a_search(shop):
    text = "Zürich 東京 needle\n"
    write(
        shop, {"wide.txt": text.encode("utf-16"), "torn.txt": b"\x81\x8d needle \xff", "logo.png": b"\x89PNG\0needle"}
    )
    os.mkfifo(shop / "pipe")
    assert use("read_file", path="wide.txt")["text"] == f"1\t{text.strip()}"
    assert "binary file" in use("read_file", path="logo.png")["text"]
    assert use("read_file", path="pipe")["error"]
    assert [row.split(":")[0] for row in use("search", pattern="needle")["text"].split("\n")] == [
        "torn.txt",
        "wide.txt",
    ]


def test_output_is_capped_and_says_how_to_go_on(shop):
    write(shop, {"huge.txt": "a line of words\n" * 600_000, **{f"many/{n}.txt": "" for n in range(300)}})
    first = use("read_file", path="huge.txt", limit=1_000)["text"]
    assert len(first) < 1_100 and first.endswith(f"line={first.count(chr(10)) + 1}.]")
    assert use("read_file", path="huge.txt", line=7, limit=1_000)["text"].startswith("7\t")
    found = use("search", pattern="words", limit=1_000)["text"]
    assert len(found) < 1_100 and "more matches" in found
    assert "many/ (300 files)" in use("list_files", limit=1_000)["text"]


def test_a_pattern_that_would_backtrack_for_ever_ends(shop):
    write(shop, {"as.txt": "a" * 5_000 + "!"})
    assert use("search", pattern="^(a+)+$")["text"] == "Nothing matches."


def test_a_broken_pattern_is_searched_for_as_text(shop):
    found = use("search", pattern="PRICES.get(", path="shop")["text"]
    assert found.startswith("shop/prices.py:5: ") and "plain text" in found
    assert use("search", pattern="BASKET THAT", ignore_case=True)["text"].startswith("README.md:3: ")


def test_a_quote_gets_its_true_line_and_must_be_in_the_file_it_names(shop):
    quote = "return PRICES.get(item, 0)"
    cited = [
        {"file": "shop/prices.py", "line": 99, "quote": quote},
        {"quote": quote},
        {"file": "shop/prices.py:5", "quote": f"4\tdef price_of(item):\n5\t    {quote}"},
        {"file": "shop/basket.py", "line": 5, "quote": quote},
        {"file": ".env", "quote": "TOKEN=hunter2"},
        {"quote": "TOKEN=hunter2"},
        {"file": "shop/prices.py", "quote": "item"},
    ]
    found = carried_out(quote_chore("key", None, "shop-root", cited)).result["found"]
    assert [(each["mark"], each["line"]) for each in found] == [
        *[("quoted", 5), ("quoted", 5), ("quoted", 4)],
        *[("misquoted", None)] * 3,
        ("reasoned", None),
    ]


@given(st.lists(st.booleans(), min_size=1, max_size=20).filter(any), st.integers(1, 25))
def test_a_repeated_quote_keeps_the_line_that_was_given_if_it_is_there(holds, line):
    text = "\n".join("the very same words" if each else "x" for each in holds)
    found = QuoteIndex([Source(name="f", text=text)]).find("very same words", line)
    assert holds[found.line - 1]
    assert abs(found.line - line) == min(abs(at - line) for at, each in enumerate(holds, 1) if each)


def test_a_range_of_lines_is_read(shop):
    shown = use("read_file", path="shop/prices.py", line=3, end_line=4)
    assert shown["text"].startswith("3\t\n4\tdef price_of(item):\n[") and shown["note"] == "lines 3–4 of 5"
    assert use("read_file", path="shop/prices.py", line=5, end_line=99)["text"].endswith("are free")
    assert "before line 4" in use("read_file", path="shop/prices.py", line=4, end_line=2)["text"]
