"""The coding CLIs, as scripts that behave as the real ones were seen to."""

import json
import os
import sys

import pytest

from plenum.core.errors import CannotRun
from plenum.core.models import program
from tests.core.models.asking import BALLOT, asking, ignore, opened


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    def install(name, code):
        (tmp_path / name).write_text(f"#!{sys.executable}\nimport json, os, sys, time\n{code}\n", encoding="utf-8")
        (tmp_path / name).chmod(0o755)

    return install


def printing(*events):
    return "\n".join(f"print({json.dumps(event)!r})" for event in events)


def piece(**delta):
    return {"type": "stream_event", "event": {"type": "content_block_delta", "index": 0, "delta": delta}}


async def test_claude_streams_and_reports_its_own_token_counts(install):
    usage = {"input_tokens": 3, "cache_read_input_tokens": 500, "output_tokens": 11, "service_tier": "standard"}
    result = {"type": "result", "is_error": False, "result": '{"ranking": ["B"]}', "usage": usage}
    pieces = [piece(thinking="Hm."), piece(signature="s"), piece(text='{"ranking"'), piece(text=': ["B"]}')]
    install("claude", printing({"type": "system", "subtype": "init"}, *pieces, result))
    shown = []
    async with opened("cmd:claude") as claude:
        reply = await claude.reply(asking(reply_schema=BALLOT), shown.append)
    assert (reply.text, reply.usage.total) == ('{"ranking": ["B"]}', 514)
    assert [delta.kind for delta in shown] == ["thinking", "text", "text"]


@pytest.mark.parametrize("programs", [{}, {"claude": {"command": ["claude", "--print"]}}])
async def test_claude_may_be_silent_and_gets_no_key_and_attaches_no_file(install, monkeypatch, programs):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "would-be-billed")
    variables = "os.getenv('ANTHROPIC_API_KEY'), os.getenv('CLAUDE_CODE_DISABLE_ATTACHMENTS')"
    install("claude", f"time.sleep(0.3); print({variables})")
    async with opened("cmd:claude", timeout=0.05, programs=programs) as claude:
        assert (await claude.reply(asking(), ignore)).text == "None 1"


async def test_a_coding_cli_that_never_ends_is_still_stopped(install, monkeypatch):
    monkeypatch.setattr(program, "LONGEST_SECONDS", 0.2)
    install("codex", "time.sleep(60)")
    async with opened("cmd:codex", timeout=0.05) as codex:
        with pytest.raises(Exception, match=r"timed out after 0\.2 s\."):
            await codex.reply(asking(), ignore)


async def test_gemini_is_told_to_trust_its_empty_folder(install):
    install("gemini", "print('Hello') if '--skip-trust' in sys.argv else sys.exit(55)")
    async with opened("cmd:gemini") as gemini:
        assert (await gemini.reply(asking(), ignore)).text == "Hello"


async def test_a_signed_out_cli_stops_the_run_and_says_how_to_sign_in(install):
    result = {"type": "result", "is_error": True, "result": "Not logged in · Please run /login"}
    install("claude", f"{printing(result)}\nsys.exit(1)")
    async with opened("cmd:claude") as claude:
        with pytest.raises(CannotRun, match=r'Not logged in.*Run "claude" once'):
            await claude.reply(asking(), ignore)
