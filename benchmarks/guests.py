"""Fifty guests poll a room that runs on a real pseudo-terminal. Linux only."""

import contextlib
import http.client
import json
import random
import re
import secrets
import statistics
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from benchmarks.figure import Figure
from benchmarks.screen import CALL, FRAME, PLENUM, SAMPLE, key_to_paint, terminal, until_quiet
from tests.support.service import Service

GUESTS, VOTES, POLL = 50, 20, 1.0


class Guest:
    def __init__(self, port: int, token: str, name: str) -> None:
        self._port, self._token, self._secret, self._seen = port, token, secrets.token_hex(16), 0
        self.post("join", {"name": name})

    def post(self, path: str, body: dict[str, Any]) -> None:
        with contextlib.closing(self._connection()) as connection:
            self._ask(connection, path, json.dumps(body))

    def vote(self) -> None:
        self.post("vote", {"choice": "A", "reason": "We know it", "round": 0})

    def poll(self, delay: float, done: threading.Event) -> None:
        with contextlib.closing(self._connection()) as connection:
            while not done.wait(delay):
                if answer := self._ask(connection, f"state?seen={self._seen}"):
                    self._seen = json.loads(answer)["version"]
                delay = POLL

    def _connection(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self._port, timeout=60)

    def _ask(self, connection: http.client.HTTPConnection, path: str, body: str | None = None) -> bytes:
        data = body.encode() if body else None
        connection.request("POST" if body else "GET", f"/{self._token}/{path}", data, {"x-guest": self._secret})
        answer = (response := connection.getresponse()).read()
        if response.status >= 400:
            raise RuntimeError(f"A guest was refused: {answer!r}")
        return answer


def measure() -> list[Figure]:
    arguments = "debate", SAMPLE, "--share", "--port", "0"
    with Service() as service, terminal(PLENUM, *arguments, env=service.env, size=(120, 36)) as screen:
        screen.wait_for("0 voted")
        link = re.search(r"127\.0\.0\.1:(\d+)/(\w+)/", screen.output.decode(errors="replace"))
        assert link
        screen.send("\x1b")
        until_quiet(screen)
        idle = key_to_paint(screen)
        guests = []
        for number in range(GUESTS):
            guests.append(Guest(int(link[1]), link[2], f"Guest {number}"))
            screen.watch(0.01)
        guests[0].vote()
        until_quiet(screen)
        with _polling(guests) as (pool, done):
            times, gaps = [], random.Random(0)
            for count, guest in enumerate(guests[1 : VOTES + 1], 2):
                screen.watch(gaps.uniform(0.2, 0.5))
                screen.output.clear()
                began, sent = time.perf_counter(), pool.submit(guest.vote)
                screen.wait_for(f", {count} voted")
                times.append(time.perf_counter() - began)
                sent.result()

            def keep_voting() -> None:
                for guest in guests:
                    if not done.wait(POLL):
                        guest.vote()

            voting = pool.submit(keep_voting)
            busy = key_to_paint(screen)
        voting.result()
    vote = statistics.median(times)
    votes = f"median {vote * 1000:.0f} ms of {VOTES}, slowest {max(times) * 1000:.0f} ms; a call takes {CALL:g} s"
    keys = f"p95 {busy * 1000:.1f} ms, idle {idle * 1000:.1f} ms"
    return [
        Figure(f"{GUESTS} guests: a vote, sent to painted ÷ one call", vote / CALL, 0.05, votes),
        Figure(f"{GUESTS} guests: key to paint ÷ twice idle or a 30 Hz frame", busy / max(2 * idle, FRAME), 1, keys),
    ]


@contextlib.contextmanager
def _polling(guests: list[Guest]) -> Iterator[tuple[ThreadPoolExecutor, threading.Event]]:
    done = threading.Event()
    with ThreadPoolExecutor(len(guests) + 1) as pool:
        polls = [pool.submit(guest.poll, POLL * at / len(guests), done) for at, guest in enumerate(guests)]
        try:
            yield pool, done
        finally:
            done.set()
    for poll in polls:
        poll.result()
