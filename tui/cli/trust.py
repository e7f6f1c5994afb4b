"""`plenum trust`."""

import click

from plenum.tui.cli.options import json_option


@click.command("trust", short_help="Accept the name, caps and models that this project sets.")
@click.option("--dry-run", is_flag=True, help="Only list what would be accepted.")
@json_option
def trust_command(dry_run: bool, as_json: bool) -> int:
    """Accept what this project sets in place of your own name, caps and models. A value that changes is held back
    again. The project's shell commands are accepted apart, with plenum team --trust.
    """
    from plenum.core.session.held import held_back
    from plenum.core.settings.places import project_folder
    from plenum.tui.cli.printing import print_json

    held = held_back()
    for each in () if dry_run else held:
        each.accept(project_folder())
    word = "held" if dry_run else "accepted"
    if as_json:
        print_json({word: list(map(str, held))})
    else:
        print("\n".join(f"{word.capitalize()}  {each}" for each in held) or "Nothing of this project's is held back.")
    return 0
