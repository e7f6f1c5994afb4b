import json
import random

import pytest

from plenum.core.models.prompted import in_words, understood
from plenum.core.models.protocol import Reply, Text, Tool, ToolCall, Usage
from plenum.core.models.thinking import ThinkingFilter
from tests.core.models.asking import BALLOT, READ_FILE, asking
from tests.core.models.chat_server import VOTE, after

ONE, TWO = (json.dumps({"tool": "read_file", "input": {"path": path}}) for path in "ab")
NAMED = '{"name": "read_file", "arguments": {"path": "a"}}'


def read(text, **fields):
    request = asking(**(fields or {"tools": (READ_FILE,)}))
    return understood(Reply(parts=(Text(text=text),), stop="finished", usage=Usage()), request)


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        (ONE, "a"),
        (f'{{"calls": [{ONE}, {TWO}]}}', "ab"),
        (f"Both:\n```json\n[{ONE}, {TWO}]\n```", "ab"),
        (f"{ONE}\n{TWO}", "ab"),
        (f"Hm.\n</think>\n{ONE}", "a"),
        (f"I will look.\n<tool_call>\n{NAMED}\n</tool_call>\n<tool_call>{TWO}</tool_call>", "ab"),
        ("First:\n<function=read_file>\n<parameter=path>\n1\n</parameter>\n</function>\n</tool_call>", "1"),
        (f"[TOOL_CALLS][{NAMED}]", "a"),
        ('[TOOL_CALLS]read_file[ARGS]{"path": "a"}', "a"),
        ('<|python_tag|>{"name": "read_file", "parameters": {"path": "a"}}', "a"),
        (f"The file says <tool_call>{NAMED}</tool_call>, which is odd.", ""),
        (f"<think>{ONE}", ""),
        (f"[{ONE}, 3]", ""),
        (f"{ONE}\n{TWO[:-3]}", ""),
        ('{"name": "Ada", "arguments": {}}', ""),
    ],
)
def test_calls_in_words_are_all_read_or_none_is(text, paths):
    reply = read(text)
    assert [call.input["path"] for call in reply.calls] == list(paths)
    assert reply.stop == ("tool_use" if paths else "finished")


def test_markup_without_types_takes_them_from_the_tool():
    tool = Tool(name="t", description="", input_schema={"properties": {"a": {"type": "string"}, "b": {}}})
    text = "<function=t><parameter=a>1</parameter><parameter=b>[1]</parameter></function>"
    assert read(text, tools=(tool,)).calls[0].input == {"a": "1", "b": [1]}


@pytest.mark.parametrize("thought", ["Hm.", "{} might do.", "```\ncode\n```\n"])
def test_an_answer_is_read_after_a_lone_closing_tag(thought):
    assert read(f"{thought}</think>\n{VOTE}", reply_schema=BALLOT).text == VOTE


def test_earlier_calls_are_shown_in_the_form_that_is_asked_for():
    calls = tuple(ToolCall(id=path, name="read_file", input={"path": path}) for path in "ab")
    asked = in_words(after(asking(tools=(READ_FILE,)), calls))
    assert asked.messages[1].parts[0].text == f'{{"calls": [{ONE}, {TWO}]}}'
    assert '{"calls": [' in asked.system[-1].text


@pytest.mark.parametrize(("cap", "most"), [(1_500, []), (16_000, [8])])
def test_a_grammar_allows_a_bounded_list_of_calls_where_the_cap_has_room(cap, most):
    forms = [form["properties"] for form in in_words(asking(tools=(READ_FILE,), max_tokens=cap)).reply_schema["anyOf"]]
    assert [form["calls"]["maxItems"] for form in forms if "calls" in form] == most


def test_thinking_is_kept_from_the_text_wherever_the_chunks_divide():
    text, dice = " <think>a < b</think>\nYes, <b>so</b>.", random.Random(1)
    for _ in range(200):
        cuts, shown = sorted(dice.sample(range(1, len(text)), dice.randrange(12))), []
        arriving = ThinkingFilter(shown.append)
        for start, end in zip([0, *cuts], [*cuts, None], strict=True):
            arriving.take(text[start:end])
        assert "".join(delta.text for delta in shown if delta.kind == "text") == "Yes, <b>so</b>."
