"""What setup sees of the hidden home beyond toolchains: the settings that tell installers where to download from."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from plenum.core.repository.installed_tools import cargo_home, config_home, data_home, text_of
from plenum.core.settings.places import config_folder

_IN_HOME = ".npmrc .yarnrc .yarnrc.yml .bunfig.toml .pip/pip.conf .condarc .gemrc .bundle/config .m2/settings.xml"
_IN_CONFIG = "pip/pip.conf uv/uv.toml uv/.python-version pypoetry/config.toml pypoetry/auth.toml pnpm/rc go/env"
_OF_AN_INSTALLER = re.compile(r"(?i)(PIP|UV|POETRY|NPM_CONFIG|YARN|CARGO|GIT_SSL)_|GOPROXY$")
_NAMES_A_FILE = re.compile(
    r"(?i)cert|ca_?(file|info|path)|keyfile|links|index|url|constraint|yarn.?path|config_file|(user|global)config"
    r"|goproxy"
)
_PATH = re.compile(r"""(?:^|(?<=[\s"'\[,])|(?<=file://))~?/[^\s"',|\]]+""")
_SETTING = re.compile(r"(?m)^[ \t]*([^\s=#;]+?)[ \t]*[=: ](.*(?:\n[ \t]+(?:[/~\"']|file:).*)*)")
_FOR_PUBLISHING = re.compile(r"(?m)^\[(pypi-token|registry)\].*\n?(?:(?!\[).*\n?)*")
_REMEDIES = [
    (
        r"Permission denied \(publickey|Host key verification failed|Could not read from remote repository",
        "If a dependency is fetched over ssh",
        "~/.ssh",
    ),
    (
        r"could not read (Username|Password) for|Authentication failed for",
        "If git signs in to fetch a dependency",
        "~/.gitconfig, ~/.git-credentials",
    ),
    (
        r"\bE?40[13]\b|Unauthorized|User for \S+:|Authorization error|Failed to replace env",
        "If the index's password is in ~/.netrc",
        "~/.netrc",
    ),
]


def installer_files(variables: Mapping[str, str]) -> list[Path]:
    """With the certificates and local indexes that they, or the installers' variables, name."""
    home = Path.home()
    files = [home / name for name in _IN_HOME.split()] + [data_home() / "uv/credentials/credentials.toml"]
    for folder in (config_home(), home / "Library/Application Support", home / "Library/Preferences"):
        files += [folder / name for name in _IN_CONFIG.split()]
    files += [cargo_home() / name for name in ("config", "config.toml", "credentials.toml")]
    files += [path for name, value in variables.items() if _OF_AN_INSTALLER.match(name) for path in _named(name, value)]
    settings = (each for file in files + git_settings() for each in _SETTING.findall(text_of(file)))
    return files + [path for name, value in settings for path in _named(name, value)]


def git_settings() -> list[Path]:
    """A dependency from git needs the proxy and the `insteadOf` in them."""
    named = os.environ.get("GIT_CONFIG_GLOBAL", "")
    return [Path(named)] if named.startswith("/") else [Path.home() / ".gitconfig", config_home() / "git/config"]


def without_publishing_tokens(file: Path) -> str | None:
    """None unless it is Poetry's or Cargo's, which keep apart the tokens that no download needs."""
    if file.parts[-2:] == ("pypoetry", "auth.toml") or file == cargo_home() / "credentials.toml":
        return _FOR_PUBLISHING.sub("", text_of(file))
    return None


def ssh_agent(reads: list[Path]) -> dict[str, str]:
    """Whoever opens their keys means ssh to work, and a key with a passphrase works only through the agent."""
    socket = os.environ.get("SSH_AUTH_SOCK", "")
    opened = any(path in (Path.home() / ".ssh", Path(socket)) for path in reads)
    return {"SSH_AUTH_SOCK": socket} if socket.startswith("/") and opened else {}


def hidden_from_setup(output: str) -> str | None:
    """The setting that would help, if a failed setup may have missed something in the hidden home."""
    found = next(((cause, paths) for signs, cause, paths in _REMEDIES if re.search(signs, output)), None)
    if not found and re.search(r"ENOENT|[Nn]o such file|not exist|[Nn]ot found", output):
        named = re.findall(rf"{re.escape(str(Path.home()))}(/[^\s\"'`:,)]+)", output)
        # Its own worktree and caches are in the home too, and it has seen those.
        there = (Path(f"{Path.home()}{path}") for path in named if "/worktrees/" not in path)
        if missed := next((path for path in there if os.path.exists(path) and not os.access(path, os.X_OK)), None):  # noqa: PTH110
            found = "If it needs this file", f"~/{missed.relative_to(Path.home())}"
    if not found:
        return None
    variable = " If it is in a variable, name that under `environment` there." * (found[1] == "~/.netrc")
    return (
        f"Setup runs with your home hidden. {found[0]}, add `setup_reads: [{found[1]}]` to "
        f"{config_folder() / 'config.yaml'}. An install script that the team writes can then read that too.{variable}"
    )


def _named(name: str, value: str) -> Iterator[Path]:
    if _NAMES_A_FILE.search(name):
        yield from (Path(os.path.expanduser(path)) for path in _PATH.findall(value))  # noqa: PTH111
