"""Reads what a test or lint command printed: whether it could run, whether it ran tests, and which of them failed."""

import re
from collections import Counter
from collections.abc import Iterator

from plenum.core.repository.shell import MAX_SECONDS, Ran

_CONFIG = "in .plenum/config.yaml"
_INSTALL = f"Install it, or have commands.setup {_CONFIG} install it."
_CORRECT = f"Correct the command {_CONFIG}."
_CAUSES = [
    (
        r"^(?:\S*sh|env|make\S*|\S+/env): (?:(?:line )?\d+: )?(?:exec: )?[‘']?([^\s:’']+)[’']?: "
        r"(?:(?:command )?not found|No such file or directory)$",
        f"{{}} was not found. {_INSTALL}",
    ),
    (r"^pyenv: (\S+): command not found|Failed to spawn: `(.+?)`", f"{{}} was not found. {_INSTALL}"),
    (r"^\S*python[\d.]*: No module named '?([\w.]+)", f"Python has no module {{}}. {_INSTALL}"),
    (
        r"can't open file '(.+?)'|^ERROR: file or directory not found: (.+)|^\S*sh: 0: (?:cannot|Can't) open ([^:\n]+)",
        f"{{}} is not committed. {_CORRECT}",
    ),
    (
        r"""Missing script: "?([^\s"]+)|Command "(.+?)" not found|Couldn't find a script named "(.+?)\"""",
        f"package.json has no script {{}}. {_CORRECT}",
    ),
    (r"No rule to make target [`'‘](.+?)['’]\.", f"The Makefile has no target {{}}. {_CORRECT}"),
    (r"^error: no such command: `(.+?)`|^error: '(cargo-\w+)' is not installed", "Cargo has no {}. Install it."),
    (
        r"(Could not read package\.json|could not find `Cargo\.toml`|go\.mod file not found|no makefile found|"
        r"does not contain main module|No `pyproject\.toml` found)",
        f'It says "{{}}". Commands run from the root of what is committed. {_CORRECT}',
    ),
    (
        r"(Temporary failure in name resolution|Could(?: not|n't) resolve host|Network is unreachable|EAI_AGAIN|"
        r"ENOTFOUND|ENETUNREACH|network is unreachable|dial tcp: lookup|dns error|nodename nor servname)",
        f'It needs the network ("{{}}"), which in the sandbox only setup has. Check the connection, and do all '
        f"downloads in commands.setup {_CONFIG}.",
    ),
    (
        r"([Rr]ead-only file system|EROFS)",
        'It writes outside its worktree ("{}"), which the sandbox forbids. Have it write there, or to $TMPDIR.',
    ),
    (
        r"((?:error: unrecognized arguments|[Ee]rror: unexpected argument|error: [Uu]nknown option|ERROR: Unknown "
        r"(?:option|config option)|Unrecognized (?:CLI Parameter|option)|flag provided but not defined|"
        r"node: bad option|No such option|CACError: Unknown option).{0,120})",
        f'It says "{{}}". Install the plugin that it needs, or correct the command {_CONFIG}.',
    ),
    (
        r"ModuleNotFoundError: No module named '(.+?)'|Cannot find (?:module|package) '(.+?)'",
        f"The module {{}} is missing. Commit it, or have commands.setup {_CONFIG} install it.",
    ),
    (
        r"Interrupted: (\d+ errors?) during collection",
        "pytest met {} while loading tests, and ran none. Mend those files, and commit them.",
    ),
    (r"^(ImportError while loading conftest .+)", 'It says "{}" Mend that file, and commit it.'),
    (r"^\S*sh: (?:-c: )?(?:line )?\d+: ([Ss]yntax error.*)", f'The shell says "{{}}". {_CORRECT}'),
]
_SOME_RAN = re.compile(
    r"(?m)(?<![\w.])[1-9]\d* (?:tests? )?(?:passed|passing|failing)\b|^[= ]*[1-9]\d* failed\b|^Ran [1-9]\d* tests? in"
    r"|^ *Tests:? +[1-9]|^[#ℹ] pass +[1-9]|^ok +\t\S+\t(?!.*\[no tests to run\])|^ *--- (?:PASS|FAIL): "
    r"|^test result: .* [1-9]\d* failed|^ *[1-9]\d* tests? failed|^\.[.sxX]* +\[100%\]"
)
_NONE_RAN = re.compile(
    r"(?m)^[= ]*no tests ran\b|^collected 0 items$|^Ran 0 tests|No tests? (?:files )?found|\[no test files\]"
    r"|\[no tests to run\]|matched no packages|^running 0 tests|^[#ℹ] tests +0$|^ *0 passing|^1\.\.0$"
    r"|Couldn[’']t find any files to test|but did not match the filters"
    r"|^[= ]*\d+ (?:skipped|deselected)(?:, \d+ \w+)* in [\d.]+s"
)
_TWO_RUNNERS = re.compile(r"(?s)(test|jest|mocha).*&&.*(test|jest|mocha)")
"""When the first fails, the second never starts."""
_BAILS = re.compile(r"(?<!\S)(--bail|--?fail-?fast)\b|\bmocha\b.* -b(?!\S)|\bcargo test\b(?!.*--no-fail-fast)")
"""A runner that stops at its first failure."""
_SCRIPT = re.compile(r"(?m)^(?:> (?:\S+ )?test\S*(?: \S+)?\n>|\$) (.{1,1000})")
"""As npm, pnpm and Yarn show what they run."""
_CARGO_TARGET = re.compile(r"error: (?:doc)?test failed, to rerun pass [`'](.+)[`']")
_BEGUN_AND_ENDED = [
    (r"(?m)^running \d+ tests?$", r"(?m)^test result: "),
    (rf"(?m)^{_CARGO_TARGET.pattern}", r"(?m)^test result: FAILED"),
    (r"(?m)^FAIL\t\S+\t[\d.]+s", r"(?m)^FAIL\n(?:(?:coverage:|exit status) .*\n)*FAIL\t\S+\t[\d.]+s"),
]
"""For Cargo and Go: what is printed of a test program in any case, and what only if it came to its end."""
_TIMING = re.compile(r" \((?:\d+(?:\.\d+)? ?m?s ?)+\)$| # time=.*$")


def cannot_run(ran: Ran) -> str | None:
    """The cause and the fix, if the command never got as far as testing or linting."""
    if ran.code == 0:
        return None
    start = f'"{ran.command}" cannot run.'
    if ran.code is None:
        return (
            f"{start} It did not end in {MAX_SECONDS // 60} minutes. Name a quicker one, with no watch mode, {_CONFIG}."
        )
    # A test that ran may fail with any of these words.
    if ran.code not in (126, 127) and _some_ran(ran.output):
        return None
    for pattern, sentence in _CAUSES:
        if found := re.search(pattern, ran.output, re.MULTILINE):
            return f"{start} {sentence.format(next(filter(None, found.groups()))[:200])}"
    if ran.code == 126:
        return f"{start} Its program is not executable. Run chmod +x on it, and commit that."
    return f"{start} A program that it needs was not found. {_INSTALL}" if ran.code == 127 else None


def ran_no_tests(ran: Ran) -> bool:
    """Only where a runner says so. Of a command that prints nothing known, it cannot be told."""
    if _some_ran(ran.output) or failed_tests(ran.output) or (ran.code != 0 and _crashed(ran.output)):
        return False
    return bool(_NONE_RAN.search(ran.output)) or (ran.code == 5 and "pytest" in ran.command)


def broke_off(output: str) -> bool:
    """Whether a failed command left tests untried: a test program crashed, or a package's script stops early."""
    return _crashed(output) or any(map(stops_at_a_failure, _SCRIPT.findall(output)))


def stops_at_a_failure(command: str) -> bool:
    """Its own words show that one failing test would keep others from running."""
    return bool(_BAILS.search(command) or _TWO_RUNNERS.search(command))


def _crashed(output: str) -> bool:
    return any(len(re.findall(begun, output)) > len(re.findall(ended, output)) for begun, ended in _BEGUN_AND_ENDED)


def failed_tests(output: str) -> list[str]:
    """Names that are the same from one run to the next, in the order of their first mention."""
    readers = (_one_line_each, _cargo, _ava, _jest, _mocha, _tap, _node_spec, _go)
    found = (
        (package, name) for package, lines in _by_package(output).items() for read in readers for name in read(lines)
    )
    return list(dict.fromkeys(f"{package}: {name}" if package else name for package, name in found))


def _by_package(output: str) -> dict[str, list[str]]:
    """`pnpm -r` mixes the lines of a workspace's packages, and starts each with the package and its script."""
    running = set(re.findall(r"(?m)^(\S+) test\S*\$ ", output))
    lines: dict[str, list[str]] = {}
    for line in output.splitlines():
        found = re.match(r"(\S+) test\S*: ?(.*)", line) if running else None
        package, text = found.groups() if found and found[1] in running else ("", line)
        if text.strip():
            lines.setdefault(package, []).append(text.rstrip()[:1_000])
    return lines


def _some_ran(output: str) -> bool:
    # unittest counts a module that it could not import as a test.
    if (count := re.search(r"(?m)^Ran (\d+) tests? in", output)) and (
        int(count[1]) == len(re.findall(r"(?m)^ERROR: \S+ \(unittest\.loader\._FailedTest", output))
    ):
        output = output.replace(count[0], "")
    return bool(_SOME_RAN.search(output))


_CARGO = re.compile(
    r"(?:test |(?=.* --- FAILED))(.+?)(?: \(line \d+\))?(?: - (?:should panic|compile fail|compile))? "
    r"(?:\.\.\.|---) FAILED"
)
_ONE_LINE = [
    re.compile(pattern)
    for pattern in (
        r"(?:FAILED|ERROR|SUBFAIL(?:ED)?(?: ?[(\[].*?[)\]])?) "
        r"([^\s:(][^:]*?\.\w+(?:::[^\[]+?(?:\[.*?\])?)?)(?: - .*)?",
        r" FAIL  (.+?)(?: \[ .* \])?",
        r"  (?:✘ )?Uncaught exception in (.+)",
    )
]


def _one_line_each(lines: list[str]) -> Iterator[str]:
    """pytest, vitest, unittest, and a file that ava could not load."""
    for line in lines:
        if found := next(filter(None, (pattern.fullmatch(line) for pattern in _ONE_LINE)), None):
            yield found[1]
        elif found := re.match(r"(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \(([\w.]+)\)", line):
            name, place = found.groups()
            if place.startswith("unittest.loader."):
                yield name
            else:
                yield place if place.endswith(f".{name}") else f"{place}.{name}"


def _cargo(lines: list[str]) -> Iterator[str]:
    """Two test programs can each have a test of one name. Each is named after its tests, as Cargo selects it."""
    seen: Counter[str] = Counter()
    tests: list[str] = []
    for line in lines:
        if found := _CARGO.fullmatch(line):
            # The examples in one doc comment differ only in their line, which any edit moves.
            seen[name := found[1]] += 1
            tests.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
        elif found := _CARGO_TARGET.fullmatch(line):
            yield from (f"{test} ({found[1]})" for test in tests)
            seen, tests = Counter(), []
    yield from tests


def _ava(lines: list[str]) -> Iterator[str]:
    """A title runs on into its message. Further down it has a line to itself."""
    alone = {line[2:] for line in lines if line.startswith("  ")}
    for text in (line.removeprefix("  ✘ [fail]: ") for line in lines if line.startswith("  ✘ [fail]: ")):
        starts = (text[:end] for end in range(len(text), 0, -1) if text[end : end + 1] in ("", " "))
        yield next((start for start in starts if start in alone), text)


def _jest(lines: list[str]) -> Iterator[str]:
    file = None
    for line in lines:
        if found := re.match(r"(PASS|FAIL) (\S.*)", line):
            file = _TIMING.sub("", found[2]).removeprefix("./") if found[1] == "FAIL" else None
        elif file and line.startswith("  ● ") and (title := line[4:]) != "Console":
            yield file if title == "Test suite failed to run" else f"{file} › {title}"


def _mocha(lines: list[str]) -> Iterator[str]:
    """After "2 failing", each title is spread over ever deeper lines. The error is less deep."""
    number = 0
    title: list[str] | None = None
    for line in lines:
        if re.fullmatch(r" +\d+ failing", line):
            number = 1
        elif number and line.startswith(start := f"  {number}) "):
            number, title, line = number + 1, [], line.removeprefix(start)
        elif title and not line.startswith(" " * 7):
            yield " ".join(title).removesuffix(":")
            title = None
        if title is not None:
            title.append(line.strip())


def _tap(lines: list[str]) -> Iterator[str]:
    """node:test nests its subtests. tape numbers assertions, under a comment that names their test."""
    parents: dict[int, str] = {}
    comment, failed_depth = None, -1
    for line in lines:
        depth, text = len(line) - len(line.lstrip()), line.lstrip()
        if text.startswith("# Subtest: "):
            parents = {at: name for at, name in parents.items() if at < depth} | {depth: text[11:]}
        elif line.startswith("# "):
            comment = line[2:]
        elif found := re.fullmatch(r"not ok \d+(?: (- )?(.*))?", text):
            if re.search(r"(?i) # (todo|skip)", text):
                continue
            name = _TIMING.sub("", found[2] or "")
            if not found[1] and comment:
                yield comment
            # A suite fails with its tests, and is named only if none of them did.
            elif failed_depth <= depth and name:
                yield " > ".join([*(parent for at, parent in parents.items() if at < depth), name])
            failed_depth = depth


def _node_spec(lines: list[str]) -> Iterator[str]:
    """Named as in TAP, so that the reporter makes no difference."""
    parents: dict[int, str] = {}
    failed_depth = -1
    for line in lines:
        if line == "✖ failing tests:":
            return
        if not (found := re.fullmatch(r"( *)([▶✖]) (.+)", line)):
            continue
        depth, name = len(found[1]), _TIMING.sub("", found[3])
        parents = {at: parent for at, parent in parents.items() if at < depth}
        if found[2] == "▶":
            parents[depth] = name
        elif name != found[3]:
            if failed_depth <= depth:
                yield " > ".join([*parents.values(), name])
            failed_depth = depth


def _go(lines: list[str]) -> Iterator[str]:
    """A package's name comes after its tests. It stands alone if it did not build."""
    tests: list[str] = []
    for line in lines:
        if found := re.match(r" *--- FAIL: (\S+)", line):
            tests.append(found[1])
        elif found := re.match(r"FAIL\t(\S+)", line):
            parents = {test.rpartition("/")[0] for test in tests}
            yield from [f"{found[1]}.{test}" for test in tests if test not in parents] or [found[1]]
            tests = []
    yield from tests
