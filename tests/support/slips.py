"""Ways in which models get the form of a reply wrong. None changes what was meant, though some make it unreadable."""

import copy
import json

from tests.support.filling import fill
from tests.support.service import Say, Use

WORDS = ("severity", "verdict", "category", "stance", "ruling", "status", "bearing", "ranking")
AROUND = ("Here it is.\n```json\n{}\n```", "```\n{}\n```", "My answer: {} That is all.", "{0}\n{0}", "[{}]")


def _each(change, value):
    return [change(value[0]), *value[1:]] if isinstance(value, list) else change(value)


def _other_list(key, value):
    return {key: [], "issues": value}


def _conflicting(key, value):
    return {key: [], key.upper(): value}


ANY = (
    lambda key, value: {key.title(): value},
    lambda key, value: {f"{key}_list": value},
    lambda key, value: {"other": value},
    lambda key, value: {},
    lambda key, value: {key: None},
    lambda key, value: {key: {"value": value}},
    lambda key, value: {key: value, "note": "I looked with care."},
)
OF_LISTS = (
    lambda key, value: {key: json.dumps(value)},
    lambda key, value: {key: json.dumps(value)[:-2]},
    lambda key, value: {key: {"items": value}},
    lambda key, value: {key: value[0] if len(value) == 1 else value},
    lambda key, value: {key: [*value, value[0]]},
    lambda key, value: {key: [json.dumps(each) for each in value]},
    lambda key, value: _other_list(key, json.dumps(value)),
    _other_list,
    _conflicting,
)
OF_WORDS = (
    lambda key, value: {key: _each(lambda word: f"{word.title()}!", value)},
    lambda key, value: {key: _each(lambda word: f"**{word}**", value)},
    lambda key, value: {key: _each(lambda word: f"very much {word}, I think", value)},
)


def _places(value):
    if isinstance(value, dict):
        yield from ((value, key) for key in value)
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _places(inner)


def slipped(reply, dice):
    """A copy with one field disturbed. The fields on which a result rests are chosen most often."""
    reply = copy.deepcopy(reply)
    if not (places := list(_places(reply))):
        return reply
    weights = [6 if it[key] and (key in WORDS or isinstance(it[key], list)) else 1 for it, key in places]
    [(holder, key)] = dice.choices(places, weights)
    value = holder.pop(key)
    slips = [
        *ANY,
        *(OF_LISTS if value and isinstance(value, list) else ()),
        *(OF_WORDS * 2 if value and key in WORDS else ()),
    ]
    holder |= dice.choice(slips)(key, value)
    return reply


def disturbed(call, answer, dice):
    """One of the loopback service's answers, with its form disturbed."""
    if answer is None and not call.schema and "finish_task" in call.tools:
        answer = Use(("finish_task", fill(call.body["tools"][call.tools.index("finish_task")]["input_schema"])))
    if isinstance(answer, Use):
        return Use(*((name, slipped(given, dice)) for name, given in answer.calls))
    if not call.schema or not isinstance(answer, dict | None):
        return answer
    reply = fill(call.schema) | (answer or {})
    if dice.random() < 0.2:
        return Say(dice.choice(AROUND).format(json.dumps(reply)))
    return Say(json.dumps(slipped(reply, dice)))
