"""Judged on what Python, pytest and Node really print."""

import shutil
import subprocess
import sys

import pytest

from plenum.core.workflows.review.own_errors import own_error
from tests.support.repository import write

FILES = {"lib.py": "def f():\n    return nothing\n", "lib.js": "exports.f = () => nothing;\n"}
PYTEST = f"{sys.executable} -B -m pytest --disable-plugin-autoload -p no:cacheprovider"


@pytest.mark.parametrize(
    ("runner", "path", "content", "own"),
    [
        (PYTEST, "test_it.py", "import lib\ndef test_it():\n    lib.f()\n", False),
        (PYTEST, "test_it.py", "def test_it():\n    import nothing\n", True),
        (f"{sys.executable} -S", "test_it.py", "import lib\nlib.f()\n", False),
        (f"{sys.executable} -S", "test_it.py", "from lib import g\n", True),
        ("node", "it.test.js", "require('node:test')('it', () => require('./lib').f());\n", False),
        ("node", "it.test.js", "require('node:test')('it', () => nothing());\n", True),
        ("node", "it.test.mjs", "import f from './nothing.mjs';\n", True),
    ],
)
def test_an_error_is_the_tests_own_only_if_it_is_raised_there(runner, path, content, own):
    if not shutil.which(runner.split()[0]):
        pytest.skip("Node is not installed.")
    write(".", FILES | {path: content})
    done = subprocess.run(f"{runner} {path} 2>&1", shell=True, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode and bool(own_error(done.stdout, path)) == own
