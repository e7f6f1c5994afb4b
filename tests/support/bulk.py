"""Large material, and replies of a real length, for measuring what a run is billed."""

import random

WORDS = "the queue holds events until a worker reads them and cost grows with every copy we keep".split()  # noqa: SIM905


def prose(size=70_000):
    dice = random.Random(size)
    return "\n".join(" ".join(dice.choices(WORDS, k=16)) for _ in range(size // 50))[:size]


def wordy(call):
    """Replies as long as the prompt asks for: 60 words a claim, 80 a challenge or a response, 25 an aside."""
    dice = random.Random(call.text)

    def value(schema, name):
        if "anyOf" in schema:
            return None
        if "enum" in schema:
            return dice.choice(schema["enum"])
        if "properties" in schema:
            return {key: value(field, key) for key, field in schema["properties"].items()}
        if name == "ranking":
            return sorted(schema["items"]["enum"])
        if name == "answers":
            return [value(schema["items"], name) | {"to": id} for id in schema["items"]["properties"]["to"]["enum"]]
        if "items" in schema:
            return [value(schema["items"], name) for _ in range({"arguments": 4, "hybrids": 1}.get(name, 2))]
        length = {
            "text": 80,
            "challenge": 80,
            "response": 80,
            "rationale": 150,
            "headline": 12,
            "point": 14,
            "name": 4,
        }.get(name, 25)
        return " ".join(dice.choices(WORDS, k=length)) if schema["type"] == "string" else False

    return value(call.schema, "")
