"""Which variables a command gets, and the masking of their values in what it prints."""

import json
import os
import re
from collections.abc import Collection
from pathlib import Path

from plenum.core.repository.installed_tools import CERTIFICATES, TOOL_FOLDERS

_HARMLESS = re.compile(
    r"PATH|HOME|USER|LOGNAME|SHELL|SHLVL|PWD|OLDPWD|_|HOSTNAME|TZ|LANG|LANGUAGE|LC_(ALL|COLLATE|CTYPE|MESSAGES|"
    r"MONETARY|NUMERIC|TIME)|TERM|COLORTERM|TERM_PROGRAM|COLUMNS|LINES|NO_COLOR|CI|EDITOR|VISUAL|PAGER|TMPDIR|TMP|TEMP|"
    r"XDG_(CACHE|CONFIG|DATA|STATE)_HOME|XDG_(CONFIG|DATA)_DIRS|SSL_CERT_(FILE|DIR)|GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)|"
    r"VIRTUAL_ENV|CONDA_(PREFIX|DEFAULT_ENV)|PYENV_(ROOT|VERSION)|PYTHON(PATH|HOME|UTF8|IOENCODING|UNBUFFERED)|"
    r"NODE_(ENV|PATH)|NVM_(DIR|BIN)|(PNPM|VOLTA|CARGO|RUSTUP|JAVA|GRADLE_USER|MAVEN|ANDROID|GEM)_HOME|GEM_PATH|"
    r"RUSTUP_AUTO_INSTALL|RUST_BACKTRACE|RUST(DOC)?FLAGS|GO(FLAGS|TOOLCHAIN|EXPERIMENT)|CGO_ENABLED|"
    r"RUSTUP_TOOLCHAIN|GO(PATH|ROOT|BIN|CACHE|MODCACHE)|(RBENV|DOTNET)_ROOT|ASDF_(DATA_)?DIR|SDKROOT|DEVELOPER_DIR|"
    r"CC|CXX|(C|CXX|CPP|LD)FLAGS|(LD_LIBRARY|DYLD_LIBRARY|LIBRARY|PKG_CONFIG)_PATH|PLENUM_(HOME|NAME|MODEL|THEME)|"
    rf"{TOOL_FOLDERS.pattern}|{CERTIFICATES.pattern}"
)
_SECRET = re.compile(
    r"^(ANTHROPIC|OPENAI|OPENROUTER|AWS|PLENUM)_|(KEYS?|TOKENS?|SECRETS?|PASSWORD|PASSWD)(_|$)"
    r"|(^|_)(AUTH|CREDENTIALS?|PASS|PASSPHRASE|PAT|COOKIE)(_|$)",
    re.IGNORECASE,
)
_PUBLIC = ("COREPACK_INTEGRITY_KEYS",)
_PROXY = re.compile(r"(HTTPS?|ALL|NO)_PROXY", re.IGNORECASE)
_PASSWORD = re.compile(r"PWD|PASS|PIN$|SECRET", re.IGNORECASE)
_STEERS_GIT = re.compile(r"GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|CONFIG_(COUNT|VALUE|PARAMETERS))")
_SIGNED_IN_URL = re.compile(r"://[^/\s:@]*:([^/\s@]+)@")
_ORDINARY = re.compile(r"(?is).{0,5}|enabled|disabled|[\W_]*")


def variables_for(keys: Collection[str], added: Collection[str], network: bool, own: bool) -> dict[str, str]:
    """The setup command keeps URLs that hold a password, since a proxy or a package index may need one."""

    def usual(name: str, value: str) -> bool:
        safe = (name in _PUBLIC or not _SECRET.search(name)) and (
            (network and not own) or not _SIGNED_IN_URL.search(value)
        )
        proxy = network and _PROXY.fullmatch(name) and "@" not in value
        return safe and (not own or bool(proxy or _HARMLESS.fullmatch(name)))

    return {
        name: value
        for name, value in os.environ.items()
        if name not in keys and not _STEERS_GIT.match(name) and (name in added or usual(name, value))
    }


def masked(output: str, worktree: Path) -> str:
    """Covers withheld variables too, since a command may find their values in a file."""
    found: dict[str, tuple[int, str]] = {}
    for name, raw in os.environ.items():
        value = os.fsencode(raw).decode("utf-8", "replace").strip()
        if not value or (_HARMLESS.fullmatch(name) and not _SIGNED_IN_URL.search(value)):
            continue
        mask, secret = f"[${name}]", bool(_PASSWORD.search(name))
        if f"{name}={value}" in output:
            found[rf"(?<=\b{re.escape(name)}=){re.escape(value)}(?!\w)"] = (len(value) + 1, mask)
        spellings = {value, json.dumps(value)[1:-1], repr(value)[1:-1], *map(str.strip, value.splitlines())}
        passwords = _SIGNED_IN_URL.findall(value)
        for text in (text for text in (*spellings, *passwords) if text in output):
            if pattern := _anywhere(text, secret or text in passwords, worktree):
                found[pattern] = (len(text), mask)
    if not found:
        return output
    # The longest first and in one pass, so that no value is left half masked.
    patterns = sorted(found, key=lambda pattern: -found[pattern][0])
    either = "|".join(f"({pattern})" for pattern in patterns)
    return re.sub(either, lambda match: found[patterns[(match.lastindex or 1) - 1]][1], output)


def _anywhere(text: str, secret: bool, worktree: Path) -> str | None:
    """Masking every `1`, `true` or file name would make a test's or a linter's output unreadable."""
    if len(text) < 3 if secret else _ORDINARY.fullmatch(text) or os.path.exists(worktree / text):  # noqa: PTH110
        return None
    if not secret and re.fullmatch(r"[\w-]{1,15}", text):
        return rf"(?<![\w/]){re.escape(text)}(?![\w/]|\.\w)"
    return re.escape(text) if len(text) >= 8 else rf"(?<!\w){re.escape(text)}(?!\w)"
