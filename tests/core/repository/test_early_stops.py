"""A failure can keep other tests from running with no word of it in the report."""

import shutil
import subprocess

import pytest

from plenum.core.repository.early_stops import hides_tests
from plenum.core.repository.shell import Ran
from plenum.core.repository.strict_git import Git
from tests.support.repository import repository, write


def hides(files, command, output=""):
    return hides_tests(Git(repository("shop", files)), "HEAD", Ran(command=command, code=1, output=output))


@pytest.mark.parametrize(
    ("file", "text", "hidden"),
    [
        (".mocharc.yml", "bail: true\n", True),
        (".mocharc.yml", "b: True\n", True),
        (".mocharc.json", '{"spec": "test/*.js", "bail": true}', True),
        (".mocharc.js", "module.exports = {\n  bail: !process.env.ALL,\n};\n", True),
        (".mocharc.yml", "bail: false\n  # bail: true\nglob: x\n", False),
        ("test/mocha.opts", "--bail\n", True),
        ("web/jest.config.js", "module.exports = {\n  bail: 1,\n};\n", True),
        ("package.json", '{"ava": {"failFast": true}}', True),
        ("vitest.config.ts", "export default {test: {bail: 0}}\n// bail: 1\n", False),
        ("package.json", '{"dependencies": {"bail": "2.0.2"}}', False),
    ],
)
def test_a_node_runner_that_is_set_to_bail(file, text, hidden):
    assert hides({file: text}, "npm test") == hidden


def test_a_node_setting_says_nothing_of_another_runner():
    assert not hides({".mocharc.yml": "bail: true\n"}, "python -m pytest")


@pytest.mark.parametrize(
    ("variable", "stored", "hidden"),
    [("-failfast", "", True), ("", "-count=1 -failfast", True), ("-v", "-failfast", False), ("-failfast=0", "", False)],
)
def test_go_flags_in_the_environment_or_else_in_its_file(monkeypatch, tmp_path, variable, stored, hidden):
    write(tmp_path, {"go-env": f"GOFLAGS={stored}\n"})
    monkeypatch.setenv("GOENV", str(tmp_path / "go-env"))
    monkeypatch.setenv("GOFLAGS", variable)
    assert hides(None, "go test ./...", "--- FAIL: TestOld (0.00s)\n") == hidden


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize(
    ("makefile", "command", "hidden"),
    [
        ("test:\n\tfalse\n\nother:\n\ttrue\n", "make -j 2 test V=1", False),
        ("test: \\\n a\n# why\n\ttrue \\\n\t a\n\n# why\n\tfalse\na:\n", "make test", False),
        ("test:\n\ttrue \\\n\t a\n\tfalse\n# why\n\n\ttrue\n", "make test", True),
        ("test:\n\tfalse\nifndef CI\n\ttrue\nendif\n", "make test", True),
        ("test: a b\na:\n\tfalse\nb:\n\ttrue\n", "make test", True),
        ("test:\n\tfalse\nmore:\n\ttrue\n", "make test more", True),
        ("test:\n\tfor it in a b; do false || exit 1; done\n", "make test", True),
        ("test:\n\tfalse test/a && true test/b\n", "make test", True),
    ],
)
def test_make_has_run_everything_only_if_its_last_command_failed(tmp_path, makefile, command, hidden):
    write(tmp_path / "made", files := {"Makefile": makefile})
    done = subprocess.run(command.split(), cwd=tmp_path / "made", capture_output=True, encoding="utf-8", check=False)
    if "[Makefile:" not in done.stderr:
        pytest.skip("needs a make that names the line, as 4.2 does")
    assert hides(files, command, done.stderr) == hidden
