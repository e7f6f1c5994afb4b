"""A shell command whose steps are joined by `&&`, rewritten so that each step's output and exit code can be told."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from plenum.core.repository.shell import Ran

_TOKEN = re.compile(r"""&&|[()]|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[<>]&|[^&()'"\\])+""", re.DOTALL)
_QUOTED = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.""", re.DOTALL)
_SUBSTITUTION = re.compile(r"""\$\([^()'"\\`#\n]*\)""")
_MORE_THAN_A_STEP = re.compile(r"[;`#\n]|\|\||<<|\$\{[^}]*$|^(\{|\[\[|exec|exit|if|for|while|until|case)(\s|$)")
_MARK = "plenum-step-ended"
_ENDED = re.compile(rf"\n{_MARK} (\d+) (\d+)\n")


@dataclass(frozen=True)
class Chain:
    command: str
    spans: tuple[tuple[int, int], ...]
    """Where each step is in the command."""

    @property
    def steps(self) -> list[str]:
        return [self.command[start:end] for start, end in self.spans]

    def script(self, passed_over: Collection[int]) -> str:
        """One shell still runs it all, so a `cd` or an `export` holds. It goes on after the steps `passed_over`."""
        script = self.command
        for number, (start, end) in reversed(list(enumerate(self.spans))):
            code = "0" if number in passed_over else "$?"
            script = f"{script[:start]}{{ {script[start:end]}; _ended {number} $? {code}; }}{script[end:]}"
        return f"""_ended() {{ printf '\\n{_MARK} %s %s\\n' "$1" "$2"; return "$3"; }}; {script}"""

    def split(self, ran: Ran) -> list[Ran] | None:
        """The steps that the script ran. None if the output does not account for them all, as when it was cut."""
        *pieces, rest = _ENDED.split(ran.output)
        outputs, numbers, codes = pieces[::3], pieces[1::3], pieces[2::3]
        if not codes or list(map(int, numbers)) != list(range(len(codes))) or len(codes) > len(self.spans):
            return None
        if not (ran.code == int(codes[-1]) != 0 or (ran.code == 0 and len(codes) == len(self.spans))):
            return None
        outputs[-1] += rest
        found = zip(self.steps, codes, outputs, strict=False)
        return [Ran(command=step, code=int(code), output=output) for step, code, output in found]


def without_marks(output: str) -> str:
    return _ENDED.sub("", output)


def chain_of(command: str) -> Chain | None:
    """None unless it is two or more plain commands or pipelines, with only `&&` and parentheses between them."""
    text = _SUBSTITUTION.sub(lambda found: "x" * len(found[0]), command)
    tokens = list(_TOKEN.finditer(text))
    if "".join(token[0] for token in tokens) != text or "$(" in text or "`" in text:
        return None
    spans: list[tuple[int, int]] = []
    depth, step_is_due = 0, True
    for token in tokens:
        if not (word := token[0].strip()):
            continue
        if step_is_due == (word in ("&&", ")")):
            return None
        depth += (word == "(") - (word == ")")
        step_is_due = word in ("&&", "(")
        if depth < 0 or _MORE_THAN_A_STEP.search(_QUOTED.sub("x", word)) or word.endswith("\\"):
            return None
        if word not in ("&&", "(", ")"):
            start = token.start() + token[0].index(word)
            spans.append((start, start + len(word)))
    return Chain(command, tuple(spans)) if len(spans) > 1 and not (depth or step_is_due) else None
