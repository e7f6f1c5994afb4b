"""Git, bound to one repository and with every setting off that could hide a change from Plenum."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from plenum.core.repository.git import GitFailed, git

_SETTINGS = {
    "core.splitIndex": "false",
    "core.sparseCheckout": "false",
    "index.sparse": "false",
    "core.untrackedCache": "false",
    "core.ignoreStat": "false",
    "core.safecrlf": "false",
    "core.quotePath": "false",
    "diff.suppressBlankEmpty": "false",
    "submodule.recurse": "false",
    "i18n.commitEncoding": "utf-8",
    # All the refs of a reftable repository share one lock, for which git would wait a tenth of a second.
    "reftable.lockTimeout": "5000",
}
_OPTIONS = [word for name, value in _SETTINGS.items() for word in ("-c", f"{name}={value}")]


class Git:
    def __init__(self, folder: Path, *options: str, **variables: str) -> None:
        self._folder, self._options, self._variables = folder, options, variables

    def __call__(
        self,
        *arguments: str,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        ok: tuple[int, ...] = (0,),
        unattended: float | None = None,
    ) -> str:
        """What it printed, without the last line end. A file name that is not UTF-8 survives the round trip."""
        return os.fsdecode(self.raw(*arguments, stdin=stdin, env=env, ok=ok, unattended=unattended)).removesuffix("\n")

    def raw(
        self,
        *arguments: str,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        ok: tuple[int, ...] = (0,),
        unattended: float | None = None,
    ) -> bytes:
        variables = {**self._variables, **(env or {})}
        try:
            return git(
                self._folder,
                *_OPTIONS,
                *self._options,
                *arguments,
                stdin=stdin,
                env=variables,
                ok=ok,
                unattended=unattended,
            )
        except GitFailed as error:
            raise GitFailed(next(word for word in arguments if word != "-c" and "=" not in word), error.said) from None

    def listed(self, *arguments: str) -> list[str]:
        """The entries of a command that was given `-z`."""
        return self(*arguments).split("\0")[:-1]


def separated(paths: Iterable[str]) -> bytes:
    """Paths for `-z --stdin`."""
    return os.fsencode("".join(f"{path}\0" for path in paths))
