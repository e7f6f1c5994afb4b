import json
import shlex
import shutil
from pathlib import Path

import pytest

from plenum.core.repository.toolchains import detect_commands
from plenum.core.settings.model import Commands
from tests.support.repository import repository, write

PACKAGE = '[build-system]\nrequires = []\n[project]\nname = "x"\n'
TESTS = {"tests/test_x.py": ""}
PIP = "python3 -m venv .venv && .venv/bin/pip install "
PYTEST = "python -m pytest"
NPM = "npm install --no-package-lock --no-audit --no-fund"


def node(more=None, **scripts):
    return {"package.json": json.dumps({"scripts": scripts, "devDependencies": {"a": "1"}, **(more or {})})}


def python(text="", **files):
    return TESTS | {"pyproject.toml": PACKAGE + text} | {name.replace("_", "."): each for name, each in files.items()}


def under(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


CASES = {
    "nothing": ({"README.md": ""}, None, None, None),
    "scripts": (TESTS, PIP + "pytest", PYTEST, None),
    "one test file": ({"setup.py": "", "tests.py": ""}, PIP + "-e . pytest", PYTEST + " tests.py", None),
    "extra": (
        python('optional-dependencies = {test = ["pytest>7"], dev = ["big"]}'),
        PIP + "-e '.[test]'",
        PYTEST,
        None,
    ),
    "setup.py": (
        TESTS | {"setup.py": "setup(extras_require={'tests': ['a']})"},
        PIP + "-e '.[tests]' pytest",
        PYTEST,
        None,
    ),
    "groups": (
        python('[dependency-groups]\ntest = ["a>1", {include-group = "b"}]\nb = ["pytest", {include-group = "test"}]'),
        *(PIP + "-e . 'a>1' pytest", PYTEST, None),
    ),
    "tox": (
        python(tox_ini="[testenv]\ndeps =\n  mock\n  py27: old\n[flake8]\n[pytest]\naddopts = --cov x"),
        *(PIP + "-e . mock pytest pytest-cov flake8", PYTEST, "flake8 --extend-exclude .venv"),
    ),
    "requirements": (
        TESTS | {"requirements.txt": "a", "requirements-dev.txt": "pytest==8", "requirements-docs.txt": ""},
        *(PIP + "-r requirements.txt -r requirements-dev.txt", PYTEST, None),
    ),
    "uv": (
        python('[dependency-groups]\ntest = ["pytest"]\n[tool.ruff.lint]', uv_lock=""),
        *("uv sync --frozen --group test && uv pip install ruff", PYTEST, "ruff check --no-fix ."),
    ),
    "poetry": (
        python('[tool.poetry.group.test]\noptional = true\ndependencies = {pytest = "^8"}'),
        *("poetry install --no-interaction --with test", PYTEST, None),
    ),
    "malformed": (TESTS | {"pyproject.toml": "[", "tox.ini": "?", "package.json": "[1]"}, PIP + "pytest", PYTEST, None),
    "npm": (node(test="mocha", lint="eslint ."), NPM, "npm test", "npm run lint"),
    "placeholder": (node(test='echo "Error: no test specified" && exit 1', lint="eslint --fix ."), NPM, None, None),
    "watch": (
        node(test="jest --watchAll") | {"package-lock.json": ""},
        "npm ci --no-audit --no-fund",
        "npx --no-install jest",
        None,
    ),
    "pnpm": (node(test="vitest") | {"pnpm-lock.yaml": ""}, "pnpm install --frozen-lockfile", "pnpm test", None),
    "corepack": (
        node({"packageManager": "yarn@4.1.0"}, test="ava") | {"yarn.lock": ""},
        "corepack yarn install --immutable",
        "corepack yarn test",
        None,
    ),
    "cargo": (
        {"Cargo.toml": "[workspace]", "clippy.toml": ""},
        "cargo fetch",
        "cargo test --workspace --no-fail-fast",
        "cargo clippy --workspace",
    ),
    "go": ({"go.mod": ""}, "go mod download", "go test ./...", None),
    "make": ({"Makefile": "test := 1\ninstall:\ncheck lint: all\n"}, None, "make check", "make lint"),
    "two": ({"go.mod": ""} | node(test="tap"), f"{NPM} && go mod download", "npm test && go test ./...", None),
    "tox's files and extras": (
        python("optional-dependencies = {cli = []}", tox_ini="[testenv]\nextras = cli\ndeps = -r{toxinidir}/ci.txt")
        | {"ci.txt": "pytest"},
        *(PIP + "-e '.[cli]' -r ci.txt", PYTEST, None),
    ),
    "pipenv": (TESTS | {"Pipfile": '[packages]\na = "*"\n[dev-packages]\nb = "*"'}, PIP + "a b pytest", PYTEST, None),
    "src with no build system": (
        TESTS | {"pyproject.toml": '[project]\nname = "x"', "src/x/__init__.py": ""},
        *(PIP + "-e . pytest", PYTEST, None),
    ),
    "uv's pip settings": (TESTS | {"pyproject.toml": "[tool.uv.pip]\nstrict = true"}, PIP + "pytest", PYTEST, None),
    "another pnpm": (
        node({"packageManager": "pnpm@10.1.0"}, test="ava"),
        *("corepack pnpm install --no-lockfile", "corepack pnpm test", None),
    ),
    "through other scripts": (
        node(test="npm run a", a="playwright test", lint="npm run b", b="npm run lint && eslint --fix"),
        *(NPM, None, None),
    ),
    "make's linter is missing": ({"Makefile": "test:\nlint:\n\tyarn x\n"}, None, "make test", None),
    "subfolders": (
        under("backend", python("[tool.ruff]", uv_lock="")) | under("apps/my web", node(test="jest", lint="eslint .")),
        f"(cd backend && uv sync --frozen && uv pip install pytest ruff) && (cd 'apps/my web' && {NPM})",
        "(cd backend && .venv/bin/python -m pytest) && (cd 'apps/my web' && npm test)",
        "backend/.venv/bin/ruff check --no-fix backend && (cd 'apps/my web' && npm run lint)",
    ),
    "a root with only tools": (
        {"pyproject.toml": "[tool.ruff]"} | node() | under("-api", python()),
        *(f"(cd ./-api && {PIP}-e . pytest)", "(cd ./-api && .venv/bin/python -m pytest)", None),
    ),
    "a front end beside the root": (
        python() | under("plugin", python()) | under("web", node(test="ava")) | under("docs", node(test="ava")),
        *(f"{PIP}-e . pytest && (cd web && {NPM})", f"{PYTEST} && (cd web && npm test)", None),
    ),
    "pnpm workspace": (
        node(lint="biome ci")
        | {"pnpm-workspace.yaml": ""}
        | under("packages/a", node(test="ava"))
        | under("b", node()),
        *("pnpm install --no-lockfile", "(cd packages/a && pnpm test)", "pnpm run lint"),
    ),
    "uv workspace": (
        {"pyproject.toml": '[tool.uv.workspace]\nmembers = ["api"]'} | under("api", python()),
        *("uv sync --all-packages && uv pip install pytest", f"(cd api && {PYTEST})", None),
    ),
    "too many": ({f"m{number}/go.mod": "" for number in range(13)}, None, None, None),
}


@pytest.mark.parametrize(("files", "setup", "test", "lint"), CASES.values(), ids=list(CASES))
def test_commands_are_worked_out_from_the_files(monkeypatch, files, setup, test, lint):
    monkeypatch.setattr(shutil, "which", lambda name: name if name != "yarn" else None)
    assert detect_commands(repository(files=files)) == Commands(setup=setup, test=test, lint=lint)


def test_only_what_is_committed_counts():
    write(repository(files={"go.mod": ""}), node(test="jest"))
    Path("go.mod").unlink()
    assert detect_commands(Path.cwd()).test == "go test ./..."


def test_a_requirement_is_never_read_as_an_option_or_by_the_shell():
    root = repository(files=python('[dependency-groups]\ntest = ["--target=/x", "a; touch $(b)"]'))
    assert shlex.split(detect_commands(root).setup)[-4:] == ["-e", ".", "a; touch $(b)", "pytest"]
