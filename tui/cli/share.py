"""`plenum share`."""

import json
from typing import TYPE_CHECKING

import click

from plenum.tui.cli.options import address_options, json_option, run_ids

if TYPE_CHECKING:
    from plenum.core.engine.engine import Engine
    from plenum.core.engine.guests import Item
    from plenum.core.journal.events import Event
    from plenum.tui.guests.address import Address


@click.command("share", short_help="Let people read, vote and send facts, with no screen.")
@click.argument("run", required=False, shell_complete=run_ids)
@address_options
@json_option
def share_command(run: str | None, host: str | None, port: int | None, public_url: str | None, as_json: bool) -> int:
    """Serve a debate to guests until Ctrl+C, so that facts and sealed votes can be gathered before the meeting. No
    model is called. The same link works when the run is resumed in its room.

    \b
    Examples:
      plenum debate framing.md --steps 0 --json
      plenum share --host 0.0.0.0
      plenum say a3f "/admit all"
    """
    import asyncio

    from plenum.core.session.session import Flags
    from plenum.tui.cli.driving import open_session
    from plenum.tui.cli.printing import remark
    from plenum.tui.guests.address import Address
    from plenum.tui.guests.server import check_shareable

    session = open_session()
    check_shareable(stored := session.read(run))
    engine = session.resume(stored.id, Flags(meeting=True))
    try:
        asyncio.run(_serve(engine, Address(host, port, public_url), as_json))
    except (KeyboardInterrupt, asyncio.CancelledError):
        remark(f"All that guests sent is kept. Go on with: plenum resume {engine.run.id} --meeting")
    return 0


async def _serve(engine: "Engine", address: "Address", as_json: bool) -> None:
    import asyncio
    import sys

    from plenum.core.journal.events import Acted, Sent, Shared
    from plenum.tui.cli.printing import remark
    from plenum.tui.guests.address import qr_rows
    from plenum.tui.guests.server import PLAIN_HTTP, GuestServer
    from plenum.tui.terminal import stopping_on_signals

    guests, task = engine.run.guests, asyncio.current_task()
    assert task

    def show_link() -> None:
        print(json.dumps({"url": server.url, "run": engine.run.id}) if as_json else server.url, flush=True)
        if not as_json and sys.stdout.isatty():
            print("\n".join(f"\x1b[97;40m{row}\x1b[0m" for row in qr_rows(server.url)), flush=True)

    def show_waiting(item: "Item") -> None:
        remark(f"Waiting, number {item.id}, from {item.author}. {item.sent.label}: {item.sent.text}")

    def heard(event: "Event") -> None:
        if isinstance(event, Shared):
            show_link() if event.open else task.cancel()
        elif isinstance(event, Sent):
            show_waiting(guests.items[len(guests.items)])
        elif isinstance(event, Acted):
            remark(f"{event.by} {event.summary}")

    try:
        server = GuestServer(engine, address)
        try:
            show_link()
            local = "Only this computer can open it. --host 0.0.0.0 lets in the local network."
            remark(PLAIN_HTTP if server.exposed else "" if guests.link and guests.link.public_url else local)
            side = engine.view().for_guests()
            here = ", ".join(name + " (voted)" * side.has_voted(name) for name in guests.names.values())
            remark(f'Here: {here or "nobody yet"}. Admit what waits with: plenum say {engine.run.id} "/admit all"')
            for item in guests.waiting():
                show_waiting(item)
            engine.listen(heard)
            with stopping_on_signals(task.cancel):
                await engine.attend()
        finally:
            await server.close()
    finally:
        await engine.close()
