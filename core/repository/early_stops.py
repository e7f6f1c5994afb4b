"""Whether a runner's settings or a Makefile kept other tests from running after a failure, which no report says."""

import os
import posixpath
import re

from plenum.core.repository.installed_tools import go_settings
from plenum.core.repository.reports import stops_at_a_failure
from plenum.core.repository.shell import Ran
from plenum.core.repository.strict_git import Git

_NODE_SETTINGS = {
    "bail|b": (".mocharc*", "mocha.opts"),
    "bail|failFast": ("package.json", "jest.config.*", "vite*.config.*", "ava.config.*"),
}
"""The names of the setting, and the files in which it has them."""
_SET = r"""^--?(NAME)([^a-z]|$)|^[[:space:]]*(([^[:space:]/#*].*)?[[:space:]"'{,])?(NAME)["']? *: *[^ "'{0fF]"""
"""On a line that is no comment, to anything but false, 0 or a dependency's version. An expression may come out true."""
_NOT_NODE = re.compile(r"\b(pytest|unittest|cargo|go test)\b")
_MAKE_FAILED = re.compile(r"(?m)^g?make(?:\[\d+\])?: \*\*\* \[(?:(.+):(\d+): )?(.+)\] Error \d+$")
_LOOP = re.compile(r"\b(for|while)\b.*;\s*do\b")


def hides_tests(git: Git, tree: str, ran: Ran) -> bool:
    """Of a command that failed on that tree. Where it may have, the answer is yes."""
    return _go_fails_fast(ran) or _node_bails(git, tree, ran) or _make_had_more_to_do(git, tree, ran)


def _go_fails_fast(ran: Ran) -> bool:
    flags = os.environ.get("GOFLAGS") or " ".join(re.findall(r"(?m)^GOFLAGS=(.*)", go_settings()))
    return "--- FAIL: " in ran.output and bool(re.search(r"[-.]failfast(?!=(false|0))", flags))


def _node_bails(git: Git, tree: str, ran: Ran) -> bool:
    if _NOT_NODE.search(ran.command):
        return False
    for names, files in _NODE_SETTINGS.items():
        globs = (f":(glob)**/{file}" for file in files)
        if git("grep", "-lE", "--no-textconv", "-e", _SET.replace("NAME", names), tree, "--", *globs, ok=(0, 1)):
            return True
    return False


def _make_had_more_to_do(git: Git, tree: str, ran: Ran) -> bool:
    """Make names the line that failed, but not its folder. Before 4.2 it names neither."""
    if not (failures := _MAKE_FAILED.findall(ran.output)):
        return False
    file, line, target = failures[0]
    goals = [word for word in ran.command.split() if re.fullmatch(r"[A-Za-z][\w./-]*", word)]
    if failures[1:] or not file or goals[-1:] != [target]:
        return True
    paths = git.listed("ls-tree", "-r", "-z", "--name-only", tree)
    texts = (git("cat-file", "blob", f"{tree}:{path}") for path in paths if posixpath.basename(path) == file)
    rests = [rest for text in texts if (rest := _rest_of_recipe(text, target, int(line)))]
    return not rests or any(rest[1:] or stops_at_a_failure(rest[0]) or _LOOP.search(rest[0]) for rest in rests)


def _rest_of_recipe(makefile: str, target: str, line: int) -> list[str]:
    """The commands from that line on. There are none if the line is not known to be in that target's recipe."""
    rule = rf"(?m)^{re.escape(target)} *:(?:.*\\\n)*.*\n(?:#.*\n|\n)*((?:\t(?:.*\\\n)*.*\n|#.*\n|\n)*)"
    for found in re.finditer(rule, text := makefile.replace("\r\n", "\n") + "\n"):
        commands = re.findall(r"(?m)^\t(.*\S.*)", found[1].replace("\\\n", " "))
        # Make counts commands from the recipe's first line, however many lines they are spread over.
        before = line - 1 - text.count("\n", 0, found.start(1))
        if 0 <= before < len(commands) and not text[found.end() :].lstrip(" ").startswith("if"):
            return commands[before:]
    return []
