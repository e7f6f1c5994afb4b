"""The commands of a Python project. Each worktree gets a `.venv` of its own, which is first on a command's PATH."""

import configparser
import re
import shlex
import shutil
from collections.abc import Iterable

from plenum.core.repository.committed import Committed
from plenum.core.settings.model import Commands

_PYPROJECT = "pyproject.toml"
PYTHON_MANIFESTS = [_PYPROJECT, "setup.py", "requirements.txt", "Pipfile"]
_FOR_TESTS = ("test", "tests", "testing")
_FOR_WORK = ("dev", "develop", "development")
_FOR_LINT = ("lint", "linting")
_TEST_FILE = re.compile(r"(^|/)(test_[^/]*|[^/]*_test|tests?)\.py$")
_REQUIREMENTS = re.compile(r"(?:requirements[-_./](\w+)|(\w+)[-_]requirements|(tests?)/requirements)\.txt")
_NAME = re.compile(r"[A-Za-z0-9][\w.-]*")


def python_commands(files: Committed, programs: str = "") -> Commands | None:
    """`programs` is the folder to run them from, where PATH may lead to another project's."""
    tests = sorted(path for path in files.paths if _TEST_FILE.search(path))
    declared = files.has(*PYTHON_MANIFESTS, "setup.cfg", "tox.ini", "pytest.ini")
    if not (declared or any(re.match(r"(tests?/|test_[^/]*$)", path) for path in tests)):
        return None
    test, linter = _test(files, tests), _linter(files)
    if not (test or linter or _is_package(files)):
        return None
    tools = ["pytest"] * ("pytest" in (test or "")) + _plugins(files) + ([linter] if linter else [])
    # A project may set `fix = true`, and its lint would then rewrite files.
    lint = {"ruff": "ruff check --no-fix .", "flake8": "flake8 --extend-exclude .venv"}.get(linter or "")
    setup = _uv(files, tools) or _poetry(files, tools, programs) or _pip(files, tools)
    return Commands(setup=setup, test=test and programs + test, lint=lint and programs + lint)


def is_uv_workspace(files: Committed) -> bool:
    return bool(shutil.which("uv") and files.table(_PYPROJECT, "tool", "uv", "workspace"))


def _test(files: Committed, tests: list[str]) -> str | None:
    configured = files.has("pytest.ini", "conftest.py") or bool(files.table(_PYPROJECT, "tool", "pytest"))
    configured = configured or "[pytest]" in files.text("tox.ini") or "[tool:pytest]" in files.text("setup.cfg")
    if not configured and "django" in files.text("manage.py"):
        return "python manage.py test"
    # pytest runs unittest's tests too, but finds by itself only files that are named its way.
    plain = [path for path in tests if path.rpartition("/")[2] in ("test.py", "tests.py")]
    if tests and plain == tests and not configured:
        return shlex.join(["python", "-m", "pytest", *(f"./{path}" if path[0] == "-" else path for path in plain[:20])])
    return "python -m pytest" if tests or configured else None


def _linter(files: Committed) -> str | None:
    if files.has("ruff.toml", ".ruff.toml") or re.search(r"(?m)^\[tool\.ruff[\].]", files.text(_PYPROJECT)):
        return "ruff"
    if files.has(".flake8") or "[flake8]" in files.text("setup.cfg") + files.text("tox.ini"):
        return "flake8"
    return None


def _plugins(files: Committed) -> list[str]:
    """Those without which pytest would refuse the project's own options."""
    settings = "\n".join(map(files.text, ("pytest.ini", "setup.cfg", "tox.ini", _PYPROJECT)))
    options = " ".join(re.findall(r"(?m)^addopts\s*=.*(?:\n[ \t]+.*)*", settings))
    needs = {"pytest-cov": r"--cov\b", "pytest-xdist": r"""[\s"'=](-n\s*(auto|\d)|--numprocesses)"""}
    return [plugin for plugin, option in needs.items() if re.search(option, options)]


def _is_package(files: Committed) -> bool:
    if files.table(_PYPROJECT, "tool", "poetry").get("package-mode") is False:
        return False
    described = files.table(_PYPROJECT, "project") or files.table(_PYPROJECT, "tool", "poetry")
    # Code under src/ cannot be imported unless it is installed, which pip does with no build system too.
    built = files.table(_PYPROJECT, "build-system") or any(
        re.fullmatch(r"src/\w+/__init__\.py", it) for it in files.paths
    )
    return files.has("setup.py") or bool(built and (described or (files.has(_PYPROJECT) and files.has("setup.cfg"))))


def _uv(files: Committed, tools: list[str]) -> str | None:
    managed = files.table(_PYPROJECT, "tool", "uv") and (files.table(_PYPROJECT, "project") or is_uv_workspace(files))
    if not (shutil.which("uv") and (files.has("uv.lock") or managed)):
        return None
    extras, groups = _extras(files), _groups(files)
    groups["dev"] = groups.get("dev", []) + _texts(files.table(_PYPROJECT, "tool", "uv").get("dev-dependencies"))
    wanted_groups = [name for name in groups if name in (*_FOR_TESTS, *_FOR_LINT)]
    have = [*_dependencies(files), *(each for name in (*wanted_groups, "dev") for each in groups[name])]
    wanted_extras = _chosen(extras, "pytest" in _names(have))
    have += [each for name in wanted_extras for each in extras[name]]
    words = ["uv", "sync", *["--frozen"] * files.has("uv.lock")]
    words += ["--all-packages"] * is_uv_workspace(files)
    words += [*_each("--group", wanted_groups), *_each("--extra", wanted_extras)]
    return shlex.join(words) + _then("uv pip install", tools, have)


def _poetry(files: Committed, tools: list[str], programs: str) -> str | None:
    if not (shutil.which("poetry") and (files.has("poetry.lock") or files.table(_PYPROJECT, "tool", "poetry"))):
        return None
    groups, extras = _poetry_groups(files), _extras(files)
    optional = [name for name in groups if files.table(_PYPROJECT, "tool", "poetry", "group", name).get("optional")]
    wanted = [name for name in optional if name in (*_FOR_TESTS, *_FOR_WORK, *_FOR_LINT)]
    have = [each for name in groups if name in wanted or name not in optional for each in groups[name]]
    wanted_extras = _chosen(extras, "pytest" in _names(have))
    have += [*_dependencies(files), *(each for name in wanted_extras for each in extras[name])]
    words = ["poetry", "install", "--no-interaction", *_each("--with", wanted), *_each("--extras", wanted_extras)]
    return shlex.join(words) + _then(f"{programs}python -m pip install", tools, have)


def _pip(files: Committed, tools: list[str]) -> str:
    extras, groups = _extras(files), _poetry_groups(files)
    lists = {
        next(filter(None, found.groups())): [path]
        for path in sorted(files.paths)
        if path.endswith(".txt") and (found := _REQUIREMENTS.fullmatch(path))
    }
    read = [path for path in ("requirements.txt", "requirements/base.txt") if files.has(path)]
    read += [path for name in _chosen(lists, False) for path in lists[name]]
    tox, for_tox = _tox_dependencies(files), _section(files, "tox.ini", "testenv")
    listed = re.findall(r"(?m)^-r ?(?:\{toxinidir\}/)?(\w[\w./-]*)$", for_tox.get("deps", ""))
    read += [path for path in listed if files.has(path) and path not in read]
    wanted = _chosen(extras, bool(tox or _chosen(lists, False) or set(groups) & set(_FOR_TESTS)))
    wanted += [name for name in re.split(r"[\s,]+", for_tox.get("extras", "")) if name in extras and name not in wanted]
    # The groups are spelled out, since only a recent pip reads them.
    named = [each for name in _chosen(groups, bool(tox or wanted)) for each in groups[name]] + tox
    have = [each for name in wanted for each in extras[name]]
    if _is_package(files):
        words = ["-e", f".[{','.join(wanted)}]" if wanted else "."]
    else:
        words, named = [], [*_dependencies(files), *have, *named]
    have += [line for path in read for line in files.text(path).splitlines()]
    named += [tool for tool in tools if tool not in _names([*have, *named])]
    words += [*_each("-r", read), *dict.fromkeys(named)]
    return "python3 -m venv .venv" + (f" && .venv/bin/pip install {shlex.join(words)}" if words else "")


def _chosen(sets: dict[str, list[str]], covered: bool) -> list[str]:
    """Those for tests. One for development is often far larger, so it stands in only where nothing else does."""
    return [name for name in sets if name in _FOR_TESTS] or [name for name in sets if name in _FOR_WORK and not covered]


def _dependencies(files: Committed) -> list[str]:
    """Poetry's and Pipenv's are given by name alone: pip does not read their version syntax."""
    named = [name for name in files.table(_PYPROJECT, "tool", "poetry", "dependencies") if name != "python"]
    named += (
        []
        if files.has("requirements.txt")
        else [*files.table("Pipfile", "packages"), *files.table("Pipfile", "dev-packages")]
    )
    return _texts(files.table(_PYPROJECT, "project").get("dependencies")) or _texts(named)


def _extras(files: Committed) -> dict[str, list[str]]:
    found = {name: _texts(each) for name, each in files.table(_PYPROJECT, "project", "optional-dependencies").items()}
    found |= {name: _lines(text) for name, text in _section(files, "setup.cfg", "options.extras_require").items()}
    in_code = files.text("setup.py").partition("extras_require")[2]
    return {name: [] for name in re.findall(r"""\b(\w+)["']?\s*[:=]\s*[\[\w]""", in_code)} | found


def _groups(files: Committed) -> dict[str, list[str]]:
    table = files.table(_PYPROJECT, "dependency-groups")

    def members(name: str, seen: set[str]) -> list[str]:
        if name in seen or not isinstance(entries := table.get(name), list):
            return []
        seen.add(name)
        included = [str(entry.get("include-group")) for entry in entries if isinstance(entry, dict)]
        return _texts(entries) + [each for other in included for each in members(other, seen)]

    return {name: members(name, set()) for name in table}


def _poetry_groups(files: Committed) -> dict[str, list[str]]:
    """With the standard groups. Poetry's own are given by name alone: pip does not read its version syntax."""
    groups, poetry = _groups(files), (_PYPROJECT, "tool", "poetry")
    tables = [(name, files.table(*poetry, "group", name, "dependencies")) for name in files.table(*poetry, "group")]
    for name, table in (*tables, ("dev", files.table(*poetry, "dev-dependencies"))):
        if table:
            groups[name] = groups.get(name, []) + _texts(list(table))
    return groups


def _tox_dependencies(files: Committed) -> list[str]:
    """Those that every environment gets: no factor, no substitution, no option."""
    lines = _lines(_section(files, "tox.ini", "testenv").get("deps", ""))
    lines += _texts(files.table(_PYPROJECT, "tool", "tox", "env_run_base").get("deps"))
    return [line for line in lines if not re.search(r"[:{]", line)]


def _section(files: Committed, path: str, name: str) -> dict[str, str]:
    parser = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=("#",))
    try:
        parser.read_string(files.text(path))
        return dict(parser[name])
    except (configparser.Error, KeyError):
        return {}


def _lines(text: str) -> list[str]:
    return _texts([line.strip() for line in text.splitlines()])


def _texts(value: object) -> list[str]:
    """The requirements in a list. None of them can be read as an option."""
    listed = value if isinstance(value, list) else []
    return [each for each in listed if isinstance(each, str) and _NAME.match(each) and each.isprintable()]


def _names(requirements: Iterable[str]) -> set[str]:
    return {found[0].lower().replace("_", "-") for each in requirements if (found := _NAME.match(each))}


def _each(option: str, values: Iterable[str]) -> list[str]:
    return [word for value in values for word in (option, value)]


def _then(install: str, tools: list[str], have: list[str]) -> str:
    missing = [tool for tool in tools if tool not in _names(have)]
    return f" && {install} {' '.join(missing)}" if missing else ""
