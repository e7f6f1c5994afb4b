"""A small real git repository."""

import subprocess
from pathlib import Path

FILES = {
    "README.md": "# Shop\n\nA basket that adds up prices.\n",
    ".gitignore": "build/\n*.log\n__pycache__/\n",
    "shop/__init__.py": "",
    "shop/basket.py": (
        "from shop.prices import price_of\n\n\ndef total(items):\n    return sum(price_of(item) for item in items)\n"
    ),
    "shop/prices.py": (
        'PRICES = {"apple": 3, "pear": 4}\n\n\n'
        "def price_of(item):\n"
        "    return PRICES.get(item, 0)  # unknown items are free\n"
    ),
    "tests/test_basket.py": (
        'from shop.basket import total\n\n\ndef test_total():\n    assert total(["apple", "pear"]) == 7\n'
    ),
}


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    done = subprocess.run(["git", *identity, *arguments], cwd=folder, capture_output=True, encoding="utf-8", check=True)
    return done.stdout.strip()


def write(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode("utf-8"))


def commit(folder, files, message="Change"):
    write(folder, files)
    git(folder, "add", "--", *files)
    git(folder, "commit", "-q", "-m", message)
    return git(folder, "rev-parse", "HEAD")


def repository(folder=None, files=None):
    """One commit of `files`, or of a tiny shop, on `main`. By default in the current folder."""
    folder = Path(folder or Path.cwd())
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "-q", "-b", "main")
    commit(folder, FILES if files is None else files, "Start")
    return folder
