"""Serves a run to its guests, in the event loop that drives the run."""

import asyncio
import contextlib
import errno
import ipaddress
import logging
import os
import socket
from collections.abc import Iterator
from urllib.parse import urlsplit

import ifaddr
import uvicorn

from plenum.core.engine.engine import Engine
from plenum.core.engine.hosting import new_token
from plenum.core.engine.run import Run
from plenum.core.errors import BadInput, CannotRun
from plenum.core.journal.events import Shared
from plenum.tui.guests.address import EVERYWHERE, LOOPBACK, Address
from plenum.tui.guests.routes import guest_app

USUAL_PORT = 8737
_MOST_CONNECTIONS = 500
PLAIN_HTTP = "This is plain HTTP: anyone who can watch the network can read the link and all that is said."


def check_shareable(run: Run) -> None:
    if not run.workflow.takes_guests:
        raise BadInput(f"Only a debate can be shared, and run {run.id} is a {run.started.kind}.")


class GuestServer:
    def __init__(self, engine: Engine, address: Address) -> None:
        """It listens once this returns. What the address leaves out stays as it was, so that the link keeps working."""
        check_shareable(engine.run)
        self._guests, before = engine.run.guests, engine.run.guests.link
        kept = before if before and before.open else None
        host = address.host or (kept.host if kept else LOOPBACK)
        public = _public(address.public_url) if address.public_url else kept.public_url if kept else None
        if address.port is None:
            ports = [kept.port] if kept else [before.port if before else USUAL_PORT, 0]
        else:
            ports = [kept.port, 0] if kept and not address.port else [address.port]
        self._socket = _listening(host, *ports)
        token = kept.token if kept else new_token()
        link = Shared(token=token, host=host, port=self._socket.getsockname()[1], public_url=public)
        if link != before:
            engine.store(link)
        logging.getLogger("uvicorn").setLevel(logging.CRITICAL)
        options = {"lifespan": "off", "ws": "none", "log_config": None, "access_log": False, "server_header": False}
        config = uvicorn.Config(
            guest_app(engine),
            limit_concurrency=_MOST_CONNECTIONS,
            timeout_graceful_shutdown=1,
            **options,  # type: ignore[arg-type]
        )
        self._server = _Server(config)
        self._serving = asyncio.create_task(self._server.serve([self._socket]))
        self.exposed = not ipaddress.ip_address(self._socket.getsockname()[0]).is_loopback
        self._host = _own_address() if host in (EVERYWHERE, "::") else f"[{host}]" if ":" in host else host

    @property
    def url(self) -> str:
        link = self._guests.link
        assert link
        return f"{link.public_url or f'http://{self._host}:{link.port}'}/{link.token}/"

    async def close(self) -> None:
        self._server.should_exit = True
        await self._serving
        self._socket.close()


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The signals are the room's."""
        yield


def _listening(host: str, port: int, *others: int) -> socket.socket:
    """On the first of the ports that is free."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=256)
    except (OSError, TypeError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            if others:
                return _listening(host, *others)
            raise CannotRun(f"Port {port} is in use. Free it, or choose another with --port; 0 takes any.") from None
        number = getattr(error, "errno", None) or 0
        why = os.strerror(number) if number > 0 else "no such host"
        raise BadInput(f'Plenum cannot listen on "{host}" ({why}). Check --host and --port.') from None


def _public(url: str) -> str:
    with contextlib.suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.netloc and not (parts.query or parts.fragment or " " in url):
            return url.rstrip("/")
    raise BadInput(f'--public-url "{url}" is not an address such as https://meeting.example.com.')


def _own_address() -> str:
    """The one that a phone on the same Wi-Fi is most likely to reach. Containers' bridges are seldom it."""
    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    usable = [ip for ip in found if not ip.startswith(("127.", "169.254."))]
    return min(usable, key=lambda ip: (not ip.startswith("192.168."), ip.startswith("172.")), default=LOOPBACK)
