"""Everything that can be set, with its default."""

from pathlib import Path

from pydantic import Field, field_validator

from plenum.core.settings.fields import Texts
from plenum.core.values import Strict


class PriceSetting(Strict):
    """Dollars per million tokens. A cache price that is left out follows from `input`."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cache_read: float | None = Field(default=None, ge=0)
    cache_write: float | None = Field(default=None, ge=0)


class Endpoint(Strict):
    """An OpenAI-compatible server."""

    url: str
    key_env: str | None = None
    """The name of the variable that holds its key. Keys themselves are never in a config file."""
    context_tokens: int | None = Field(default=None, gt=0)
    concurrency: int | None = Field(default=None, gt=0)
    """How many calls it serves at once. The others wait in Plenum, where no timeout runs."""
    key_header: str | None = Field(default=None, pattern=r"^[A-Za-z0-9_-]+$")
    """The header that carries the key, where that is not `Authorization: Bearer`."""
    enforce_schema: bool | None = None
    """Whether each reply is held to its schema. At a paid service, that costs the prompt cache."""


class Program(Strict):
    """A program that plays a seat: the prompt on its stdin, the reply on its stdout."""

    command: tuple[str, ...] = Field(min_length=1)
    context_tokens: int = Field(default=100_000, gt=0)


class Commands(Strict):
    """The project's own shell commands. Teammates run them without asking, once they are trusted."""

    setup: str | None = None
    """Prepares each worktree."""
    test: str | None = None
    lint: str | None = None
    lint_fix: str | None = None


class Gates(Strict):
    """Extra commands at each of a team's gates. One that fails refuses the step."""

    task_created: Texts = ()
    task_completed: Texts = ()
    teammate_idle: Texts = ()


class Settings(Strict):
    name: str | None = None
    """Who is chairing. Git's `user.name`, or the login name, if left out."""
    model: str | None = None
    models: dict[str, str] = Field(default_factory=dict)
    """A model for each seat that is named."""
    perspectives: str | None = None
    rounds: int = Field(default=3, ge=2, le=5)
    rule: str = "two-thirds"
    out: Path | None = None
    budget: float | None = Field(default=None, ge=0)
    max_tokens: int | None = Field(default=None, ge=0)
    timeout: float = Field(default=120, gt=0)
    """Seconds of silence after which a remote model's call has failed."""
    theme: str = "dark"
    keys: dict[str, str] = Field(default_factory=dict)
    """Keys by the id of their action."""
    aliases: dict[str, str] = Field(default_factory=dict)
    prices: dict[str, PriceSetting] = Field(default_factory=dict)
    endpoints: dict[str, Endpoint] = Field(default_factory=dict)
    programs: dict[str, Program] = Field(default_factory=dict)
    commands: Commands = Field(default_factory=Commands)
    gates: Gates = Field(default_factory=Gates)
    environment: Texts = ()
    """The names of variables that a teammate's own commands get, beyond those known to be harmless."""
    setup_reads: Texts = ()
    """Paths that the sandbox hides and the setup command needs, such as `~/.ssh`."""
    prompt: str = ""
    """Added to every teammate's prompt."""
    check_in: float = Field(default=300, gt=0)
    """Seconds of silence from a teammate after which the lead checks in."""

    @field_validator("perspectives", mode="before")
    @classmethod
    def _joined(cls, value: object) -> object:
        return ",".join(value) if isinstance(value, list) and all(isinstance(one, str) for one in value) else value

    @field_validator("setup_reads")
    @classmethod
    def _whole_paths(cls, paths: tuple[str, ...]) -> tuple[str, ...]:
        for path in paths:
            if not (path.startswith(("/", "~/")) and path.isprintable()):
                raise ValueError(f'"{path}" must start with / or ~/, as in ~/.ssh')
        return paths

    def shell_commands(self) -> tuple[str, ...]:
        """Every command under `commands` and `gates`."""
        named = [command for _, command in self.commands if command]
        return (*named, *(command for _, commands in self.gates for command in commands))
