"""The `plenum` command. A command's module imports what it needs when it runs, so that `--help` stays quick."""

import gc
import io
import json
import os
import sys
import threading
from importlib import import_module

import click

from plenum.core.errors import PlenumError

COMMANDS = {
    "debate": "debate",
    "plan": "plan",
    "gate": "gate",
    "approve": "gate",
    "team": "team",
    "review": "review",
    "check": "check",
    "resume": "resume",
    "say": "resume",
    "share": "share",
    "list": "past",
    "show": "past",
    "replay": "past",
    "export": "export",
    "revisit": "revisit",
    "clean": "clean",
    "trust": "trust",
    "doctor": "doctor",
}
"""Each command, in the order of `--help`, and the module that holds it as `NAME_command`."""

INTERRUPTED = 130
START_UP = 3
"""Seconds for the first frame, and for the SDK that is imported behind it."""


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{COMMANDS[cmd_name]}"), f"{cmd_name}_command")
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            from plenum.core.errors import suggestion

            ctx.fail(f'There is no command "{args[0]}". {suggestion(args[0], COMMANDS)}')
        return super().resolve_command(ctx, args)


@click.group(cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="plenum", prog_name="plenum")
@click.pass_context
def plenum(context: click.Context) -> int:
    """Chair a table of AI agents. Models argue, code counts.

    With no command, the home screen opens.

    \b
    Start here:
      plenum debate sample_decisions/data-storage.md
      plenum debate "Should we move our cron jobs to a queue?"
    """
    if context.invoked_subcommand:
        return 0
    from plenum.tui.cli.driving import home

    return home(context)


def main() -> None:
    _collect_garbage_later()
    # A stream that the shell closed, as with `>&-`, is None.
    sys.stdout = sys.stdout or open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    code = run(sys.argv[1:])
    # All is closed by now. Python would walk every object again as it exits, only to free memory.
    gc.freeze()
    sys.exit(code)


def run(arguments: list[str]) -> int:
    """The exit code of one command line."""
    # Bytes that are not text in this locale arrive as lone surrogates, which nothing can store.
    arguments = [each if os.path.lexists(each) else each.encode(errors="replace").decode() for each in arguments]
    try:
        code = plenum.main(arguments, prog_name="plenum", standalone_mode=False)
        sys.stdout.flush()
        return int(code or 0)
    except click.ClickException as error:
        hint = f' See "{error.ctx.command_path} --help".' if isinstance(error, click.UsageError) and error.ctx else ""
        return _refuse(error.format_message() + hint, error.exit_code, arguments)
    except PlenumError as error:
        return _refuse(str(error), error.exit_code, arguments)
    except (KeyboardInterrupt, click.Abort) as error:
        return interrupted_code(error.__cause__ or error)
    except OSError as error:
        if isinstance(error, FileNotFoundError) and not error.filename:
            return _refuse("The folder that you are in has been deleted. Change to another.", 1, arguments)
        if isinstance(error, BrokenPipeError) or not error.filename:
            # Python would otherwise fail again, with a traceback, as it flushes stdout at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 1
        return _refuse(f"{error.filename or 'plenum'}: {error.strerror or error}. Mend that, and try again.", 1, [])


def interrupted_code(error: BaseException) -> int:
    """130 after Ctrl+C. An interrupt that a signal caused carries its own."""
    return getattr(error, "exit_code", INTERRUPTED)


def _collect_garbage_later() -> None:
    """Start-up makes many objects and frees few. Collecting them again and again would take a tenth of it."""

    def started() -> None:
        # What start-up made lives to the end. Left in, it makes each full collection a pause that can be felt.
        gc.freeze()
        gc.set_threshold(30_000)
        gc.enable()

    gc.disable()
    timer = threading.Timer(START_UP, started)
    timer.daemon = True
    timer.start()


def _refuse(message: str, code: int, arguments: list[str]) -> int:
    from plenum.tui.cli.printing import remark

    remark(message)
    if "--json" in arguments:
        print(json.dumps({"status": "failed", "error": message}))
    return code
