"""A shared debate on loopback, and guests who speak HTTP to it."""

import asyncio
import contextlib
import secrets
import time

import httpx2

from plenum.tui.guests.address import Address
from plenum.tui.guests.server import GuestServer


def client():
    return httpx2.AsyncClient(verify=False, trust_env=False, timeout=40)


class Guest:
    def __init__(self, http, url):
        self.http, self.url, self.secret = http, url, secrets.token_hex(16)
        self.heard = []
        """The text of every response."""

    async def ask(self, path, body=None, headers=None, **query):
        method, headers = "GET" if body is None else "POST", {"x-guest": self.secret} | (headers or {})
        response = await self.http.request(method, self.url + path, json=body, headers=headers, params=query)
        self.heard.append(response.text)
        return response

    async def state(self):
        return (await self.ask("state")).json()

    async def join(self, name):
        assert (await self.ask("join", {"name": name})).json()["you"]["name"] == name
        return self

    async def vote(self, choice, reason="", round=0):
        return await self.ask("vote", {"choice": choice, "reason": reason, "round": round})

    async def send(self, text, form="fact", **more):
        return await self.ask("send", {"nonce": secrets.token_hex(4), "form": form, "text": text} | more)

    async def queue(self):
        return [(item["text"], item["status"]) for item in (await self.state())["queue"]]


class Hosted:
    def __init__(self, engine, server, http):
        self.engine, self.run, self.server, self.http = engine, engine.run, server, http

    def stranger(self):
        return Guest(self.http, self.server.url)

    async def join(self, *names):
        return [await self.stranger().join(name) for name in names]

    async def say(self, line):
        self.engine.say(line)
        await self.engine.settle()

    async def step(self):
        self.engine.advance()
        await self.engine.settle()


@contextlib.asynccontextmanager
async def hosted(engine):
    server = GuestServer(engine, Address(port=0))
    try:
        async with client() as http:
            yield Hosted(engine, server, http)
    finally:
        await server.close()
        await engine.close()


async def until(condition):
    deadline = time.monotonic() + 40
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        await asyncio.sleep(0.01)
