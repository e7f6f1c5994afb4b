"""What a person is told when a remote model's call fails: the cause, and then the fix."""

import contextlib
import json
import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from urllib.parse import urlsplit

from plenum.core.errors import CannotRun
from plenum.core.models.protocol import ModelError, Usage

NO_CREDIT = re.compile(r"credit balance|insufficient.(quota|credits|balance)|billing_error|usage limits", re.IGNORECASE)
TOO_LONG = re.compile(
    r"prompt is too long|context.(length|size|window)|input token count.* exceeds|maximum model length", re.IGNORECASE
)
BAD_KEY = re.compile(r"api.key (not valid|expired)|pass a valid api.key|(incorrect|invalid) api.key", re.IGNORECASE)
"""Gemini says so with status 400."""
RETRY_DELAY = re.compile(r"retryDelay\W+(\d+(?:\.\d+)?)s")
KEY_SHAPED = re.compile(r"\bsk-[\w*-]{8,}")


@dataclass(frozen=True)
class Remote:
    """One model at one service, as error messages speak of it."""

    service: str
    model: str
    url: str
    url_fix: str
    key_fix: str
    timeout: float
    secrets: tuple[str, ...] = field(repr=False)

    def refused(self, status: int, body: object, headers: Mapping[str, str]) -> ModelError | CannotRun:
        said = quoted(complaint(body), self.secrets)
        if status == 401 or (status == 400 and BAD_KEY.search(said)):
            return CannotRun(f"{self.service} rejected the key ({said}). {self.key_fix}")
        if status == 402 or (status < 500 and NO_CREDIT.search(str(body))):
            return ModelError(f"The account at {self.service} has no credit ({said}). Add credit or change --model.")
        if status == 403:
            return ModelError(f"This key may not use {self.model} ({said}). Check its access or change --model.")
        if status == 404:
            fix = "Check the id given to --model." + ("" if "model" in said.lower() else f" {self.url_fix}")
            return ModelError(f'{self.service} has no model "{self.model}" ({said}). {fix}')
        if status == 413 or (status in (400, 422, 500) and TOO_LONG.search(said)):
            return ModelError(
                f"The request is too long for {self.model} ({said}). Give less evidence or choose a larger model."
            )
        if status == 429:
            cause = f"{self.service} is limiting the rate of calls ({said}). Wait a minute, or seat fewer agents."
        elif status in (408, 409) or status >= 500:
            trouble = "is overloaded" if status in (503, 529) else "had an error of its own"
            cause = f"{self.service} {trouble} ({status}: {said}). Try again in a few minutes."
        else:
            return ModelError(f"{self.service} refused the request ({status}: {said}). Try another --model.")
        return ModelError(cause, transient=True, retry_after=_retry_after(headers, body))

    def silent(self, usage: Usage | None) -> ModelError:
        # Not transient: each further try would keep the whole table waiting as long again.
        return ModelError(
            f"{self.model} timed out after {self.timeout:g} s of silence. Raise `timeout` in the config, "
            "or choose a faster --model.",
            usage=usage,
        )

    def unreachable(self) -> ModelError:
        host = urlsplit(self.url).netloc.rpartition("@")[2]
        return ModelError(f"Could not connect to {self.service} at {host}. {self.url_fix}", transient=True)

    def interrupted(self, body: object, usage: Usage | None) -> ModelError:
        cause = (
            f"{self.service} reported an error in the middle of its reply ({quoted(complaint(body), self.secrets)})."
        )
        return ModelError(f"{cause} Try again in a few minutes.", transient=True, usage=usage)

    def cut_off(self, usage: Usage | None) -> ModelError:
        cause = f"The reply from {self.service} ended before it was finished."
        return ModelError(f"{cause} Check the connection and try again.", transient=True, usage=usage)

    def garbled(self, usage: Usage | None) -> ModelError:
        return ModelError(f"What came from {self.service} is not a model's reply. {self.url_fix}", usage=usage)


def quoted(text: str, secrets: tuple[str, ...]) -> str:
    """A server's or a program's own words: short, on one line, and without the key, which some of them echo."""
    for secret in secrets:
        # A placeholder such as "any" is no secret, and hiding it would mangle ordinary words.
        if len(secret) >= 8:
            text = text.replace(secret, "[key]")
    text = " ".join(KEY_SHAPED.sub("[key]", text).split()).rstrip(".")
    return (text if len(text) <= 300 else f"{text[:300]}…") or "no reason given"


def check_key(key: str, variable: str) -> None:
    """The HTTP library would refuse such a key with an error that repeats it."""
    if not (key.isascii() and key.isprintable()) or key != key.strip():
        raise CannotRun(f"{variable} holds a space, a line break or a letter that no key has. Set it again.")


def complaint(body: object) -> str:
    """What an error's body says, without the request, which validators repeat in it."""
    if isinstance(body, str) and body.startswith(("{", "[")):
        with contextlib.suppress(ValueError, RecursionError):
            body = json.loads(body)
    if isinstance(body, list):
        return "; ".join(map(complaint, body))
    if not isinstance(body, dict):
        return str(body or "")
    if "msg" in body and isinstance(body.get("loc"), list):
        return f"{'.'.join(map(str, body['loc']))}: {body['msg']}"
    # OpenRouter says only that its provider failed, and passes the provider's own words on as `raw`.
    raw = body["metadata"].get("raw") if isinstance(body.get("metadata"), dict) else None
    error = body.get("error")
    inner = raw or (error if isinstance(error, dict) else body.get("message")) or error or body.get("detail")
    said = complaint(inner) if inner else str(body or "")
    param = body.get("param")
    return f"{param}: {said}" if isinstance(param, str) and param not in said else said


def _retry_after(headers: Mapping[str, str], body: object) -> float | None:
    if (milliseconds := headers.get("retry-after-ms", "")).isdecimal():
        return float(milliseconds) / 1000
    value = headers.get("retry-after") or (delay[1] if (delay := RETRY_DELAY.search(str(body))) else "")
    try:
        seconds = float(value)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
        except ValueError:
            return None
    return max(seconds, 0) if math.isfinite(seconds) else None
