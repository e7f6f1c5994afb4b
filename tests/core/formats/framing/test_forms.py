"""One framing, typed in many ways, reads the same."""

import re

import pytest

from plenum.core.errors import BadInput
from plenum.core.formats.framing.read import describe, parse_framing

CLEAN = """\
# Decision: Job queue

## Question

Which queue should run our jobs?

## Context

Peaks reach 150 jobs a second.

## Constraints

- No lost jobs
- Under $1,000 a month

## Options

- PostgreSQL
- Amazon SQS

## Evaluation Criteria

- Safety (75%)
- Cost (25%)

## Perspectives to Include

- Security
- User Experience
"""
YAML = """\
title: Job queue
question: Which queue should run our jobs?
context: Peaks reach 150 jobs a second.
constraints: [No lost jobs, "Under $1,000 a month"]
options: [PostgreSQL, Amazon SQS]
criteria: {Safety: 3, Cost: 1}
perspectives: security, UX
"""
READING = {
    "kind": "framing",
    "title": "Job queue",
    "question": "Which queue should run our jobs?",
    "context": "Peaks reach 150 jobs a second.",
    "constraints": ["No lost jobs", "Under $1,000 a month"],
    "criteria": [{"name": "Safety", "weight": 0.75}, {"name": "Cost", "weight": 0.25}],
    "perspectives": ["security", "user-experience"],
    "options": [{"id": "A", "name": "PostgreSQL"}, {"id": "B", "name": "Amazon SQS"}],
    "evidence": [],
    "stakeholders": [],
    "dossiers": {},
    "record": False,
    "incomplete": False,
}
HEADINGS = [
    *("# {}", "### {}", "###### {} ##", "##{}", "## {}:", "## 2. {}", "## **{}**", "## 🎯 {}", "## {} <!-- note -->"),
    *("**{}**", "**{}:**", "__{}__:", "*{}*", "{}:", "{}", "{}\n---", "{}\n==========", "##\xa0{}", "3. {}"),
]
MARKS = ["* ", "+ ", "• ", "•\t", "1. ", "1) ", "  - ", "\t- ", "-", "– ", "- [ ] ", "-\xa0", ""]


def read(text, name="f.md"):
    return parse_framing(text, name)


def retyped(heading="## {}", mark="- ", case=str):
    text = re.sub(r"(?m)^## (.*)", lambda found: heading.format(case(found[1])), CLEAN.replace("\n- ", "\n@"))
    return text.replace("\n@", "\n" + mark)


@pytest.mark.parametrize("heading", HEADINGS)
def test_any_heading_style_with_any_list_mark_and_case(heading):
    for mark, case in zip(MARKS, [str, str.upper, str.lower] * 5, strict=False):
        assert describe(read(retyped(heading, mark, case))) == READING, mark


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "  \r\n"),
        CLEAN.replace("\n\n", "\n"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n## ", "\n---\n\n## "),
        CLEAN.replace("# Decision: ", "# "),
        CLEAN.replace("# Decision: ", ""),
        CLEAN.replace("# Decision: ", "Title: "),
        CLEAN.replace("# Decision: Job queue", "**Decision:** Job queue"),
        CLEAN.replace("# Decision: Job queue", "\x1b[32m# DECISION - Job queue\x1b[0m"),
        CLEAN.replace("# Decision: Job queue", "---\ntitle: Job queue\nstatus: draft\ntags: [a]\n---"),
        CLEAN.replace("## Constraints", "## Constrains"),
        CLEAN.replace("run our", "run\nour").replace("No lost", "No\n  lost"),
        CLEAN.replace("- Amazon SQS", "<!--\n- Kafka\n-->\n- Amazon SQS"),
        CLEAN.replace("\n- ", "\n@").replace("\n\n@", "\n\n").replace("\n@", ", "),
        CLEAN.replace("## Perspectives to Include\n\n- Security\n- User Experience", "Perspectives: [security, ux]"),
        retyped("{}:").replace(":\n\n- ", ": ").replace(":\n\n", ": ").replace("\n- ", "; ").replace("# D", "D"),
        retyped("**{}:**").replace("*\n\n- ", "* ").replace("*\n\n", "* ").replace("\n- ", ", "),
        "    " + CLEAN.replace("\n", "\n    "),
        f"```markdown\n{CLEAN}```\n",
        YAML,
        f"```yaml\n{YAML}```\n",
        f"---\n{YAML}---\n",
    ],
    ids=lambda _: "",
)
def test_other_ways_of_typing_it(text):
    assert describe(read(text, "stdin")) == READING


@pytest.mark.parametrize(
    "extra",
    [
        "## Timeline\n\n- March\n- April",
        "## Notes\n\n```\n## Options\n- Kafka\n```",
        "Notes:\n- March\n- April",
        "We meet on Friday.",
        "## Evidence\n\n- The last outage took an hour",
    ],
)
@pytest.mark.parametrize("heading", ["## {}", "{}:"])
def test_what_is_not_a_field_joins_the_context(extra, heading):
    reading = describe(read(f"{retyped(heading)}\n{extra}\n"))
    assert all(line.strip("#: ") in reading["context"] for line in extra.split("\n"))
    assert reading | {"context": ""} == READING | {"context": ""}


def test_a_label_is_text_when_its_field_has_a_heading():
    framing = read(CLEAN.replace("a second.", "a second.\nOptions: few, and none good"))
    assert (len(framing.options), framing.context.endswith("none good")) == (2, True)


def test_the_first_placeholder_in_the_file_is_the_one_named():
    with pytest.raises(BadInput, match=r"f.md:1: "):
        read("# Decision: [Title]\n## Question\n[Ask it]\n## Context\n[Say why]")


def test_accents_read_the_same_however_they_are_stored():
    assert read("Zu\u0308rich or Bern?").question == "Z\u00fcrich or Bern?"


def test_a_title_above_the_decision_is_kept_as_context():
    framing = read("# Platform review\n\n" + CLEAN)
    assert (framing.title, framing.context) == ("Job queue", "Platform review\n\nPeaks reach 150 jobs a second.")


@pytest.mark.parametrize(
    ("typed", "options"),
    [
        ("- Option A: Go\n- Option B - Rust", [("Go", ""), ("Rust", "")]),
        ("A) Go\nB) Rust", [("Go", ""), ("Rust", "")]),
        ("**Option 1:** Go\n- simple\n\n**Option 2: Rust**\n- fast", [("Go", "- simple"), ("Rust", "- fast")]),
        ("- **Go** — simple\n- `Rust`: fast\n  - and safe", [("Go", "simple"), ("Rust", "fast\n- and safe")]),
        ("1. Go\n- simple\n2. Rust\n- fast", [("Go", "- simple"), ("Rust", "- fast")]),
        ("1. Go\n\nSimple.\n\n2. Rust\n\nFast.", [("Go", "Simple."), ("Rust", "Fast.")]),
        ("Two.\n### Go\nContext: ours\n### Rust\n#### Cons\nNew", [("Go", "Context: ours"), ("Rust", "Cons\nNew")]),
        ("| # | Name | Cost |\n|-|-|-|\n| 1 | Go | low |\n| 2 | Rust | |", [("Go", "Cost: low"), ("Rust", "")]),
        ("Managed:\n- SQS\n\nOurs:\n- Kafka", [("SQS", ""), ("Kafka", "")]),
        ("- Go\n- Rust\n\nRuled out:\n- Java", [("Go", ""), ("Rust", "")]),
        ("- C: fast\n- Go: simple", [("C", "fast"), ("Go", "simple")]),
        ("- Redis - managed\n- Redis - ours", [("Redis - managed", ""), ("Redis - ours", "")]),
        ("- __init__.py\n- List<T> [bold]x[/bold]", [("__init__.py", ""), ("List<T> [bold]x[/bold]", "")]),
        ("Go (1.22, or later), C#, or Rust.", [("Go (1.22, or later)", ""), ("C#", ""), ("Rust", "")]),
        ("3.10 vs 3.12", [("3.10", ""), ("3.12", "")]),
        ("東京、大阪", [("東京", ""), ("大阪", "")]),
        ("TBD", []),
        ("We have no idea, so suggest some.", []),
    ],
)
def test_options_as_people_list_them(typed, options):
    framing = read(f"## Question\nWhich?\n## Options\n{typed}")
    assert [(option.name, option.detail) for option in framing.options] == options


@pytest.mark.parametrize(
    "typed",
    [
        "- Speed: 3\n- Cost: 1",
        "- Speed (3)\n- Cost",
        "- Speed (75%)\n- Cost",
        "- Speed weight 0.75\n- Cost, weight: 0,25",
        "- **Speed** (weight: 6)\n- **Cost:** 2",
        "- Speed – 60 %\n- Cost [20%]",
        "- 75% Speed\n- 25% Cost",
        "Speed 75%, Cost 25%",
        "- Speed x3\n- Cost = 1",
        "| Weight | Criterion |\n|---|---|\n| 75% | Speed |\n| | Cost |\n| 100% | **Total** |",
        "### Speed (75%)\n- p95 matters\n### Cost (25%)",
    ],
)
def test_weights_as_people_write_them(typed):
    criteria = read(f"## Question\nWhich?\n## Criteria\n{typed}").criteria
    assert [(criterion.name, criterion.weight) for criterion in criteria] == [("Speed", 0.75), ("Cost", 0.25)]


@pytest.mark.parametrize(
    "name", ["Uptime: 99.9%", "Coverage over 80%", "Python 3", "Support: 24/7", "Roadmap (2027)", "Runs on x86"]
)
def test_a_figure_in_a_criterion_is_not_its_weight(name):
    criteria = read(f"## Question\nWhich?\n## Criteria\n- {name}\n- Cost").criteria
    assert (criteria[0].name, criteria[0].weight) == (name, 0.5)


@pytest.mark.parametrize("typed", ["Knows PostgreSQL, not Kafka", "It must hold up at peak, and stay cheap."])
def test_a_comma_in_a_sentence_does_not_split_a_constraint(typed):
    assert read(f"Question: Which?\nConstraints: {typed}").constraints == (typed,)


def test_yaml_keeps_what_was_typed():
    framing = read(
        "Question: Upgrade?\noptions:\n- yes\n- no\n- 3.10\n- Wait: until May\n"
        "constraints:\n- Budget: $5K\ncriteria:\n- {name: Risk, weight: 3}\n- Effort\nperspectives: 5\ndeadline: May",
        "f.yaml",
    )
    assert [option.name for option in framing.options] == ["yes", "no", "3.10", "Wait"]
    assert [criterion.weight for criterion in framing.criteria] == [0.75, 0.25]
    assert (framing.constraints, framing.context) == (("Budget: $5K",), "deadline: May")
    assert framing.perspectives[3:] == ("maintainability", "user-experience")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Amazon SQS", "[Option 2]", 'f.md:19: "[Option 2]" is still a placeholder. Name the option'),
        ("Job queue", "[Brief Title]", 'f.md:1: "[Brief Title]" is still'),
        ("Which queue", "Which of [Option A] and SQS", 'f.md:5: "[Option A]" is still'),
        ("Peaks reach 150 jobs a second.", "[Why, and background]", 'f.md:9: "[Why, and background]" is still'),
        ("- No lost jobs\n- Under $1,000 a month", "[Hard limits, musts]", 'f.md:13: "[Hard limits, musts]" is'),
        ("Which queue should run our jobs?", "", "f.md:3: There is no question"),
        ("## Question\n\nWhich queue should run our jobs?", "", "f.md:1: There is no question"),
        ("## Context", "## Question", "f.md:9: A second question"),
        ("Amazon SQS", "postgresql", 'f.md:19: The option "postgresql" is also on line 18'),
        ("- Amazon SQS", "", "f.md:18: There is only one option"),
        ("Amazon SQS", "\n- ".join("abcdefghi"), "f.md:27: There are 10 options"),
        ("(25%)", "(3)", "f.md:24: The weights mix"),
        ("(25%)", "(-5%)", 'f.md:24: "Cost" has a negative weight'),
        ("(25%)", "(weight: high)", 'f.md:24: The weight of "Cost" is "high"'),
        ("(25%)", "(25%)\n- Fun", 'f.md:25: The other weights leave nothing for "Fun"'),
        ("(75%)\n- Cost (25%)", "(0)\n- Cost (0)", "f.md:23: Every weight is 0"),
        ("- Security", "- UX", "f.md:28: A debate takes 2 to 9 different perspectives"),
        ("- Security\n- User Experience", "4", "f.md:28: There is no preset of 4"),
    ],
)
def test_a_fault_names_its_line(old, new, message):
    with pytest.raises(BadInput) as caught:
        read(CLEAN.replace(old, new))
    assert str(caught.value).startswith(message)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("question: Q?\noptons: [a, b]", "f.yaml:2: .*Did you mean options"),
        ("title: T\nquestion:", "f.yaml:2: There is no question"),
        ("question: [The question]", "f.yaml:1: .*placeholder"),
        ("question: Q?\noptions:\n- a\n- [Option 2]", "f.yaml:4: .*placeholder"),
        ("question: Revert PR #12 or fix it?", "f.yaml:1: .*as a comment"),
        ("question: Q?\ncriteria:\n  Cost: high", "f.yaml:3: The weight"),
        ("- a\n- b", "f.yaml:1: A YAML framing is a set of keys"),
    ],
)
def test_a_fault_in_yaml_names_its_line(text, message):
    with pytest.raises(BadInput, match=message):
        read(text, "f.yaml")
