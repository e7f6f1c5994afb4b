from hypothesis import given
from hypothesis import strategies as st

from plenum.core.engine.call import FINAL
from plenum.core.engine.shapes import Fields
from plenum.core.engine.spend import input_tokens
from plenum.core.engine.steps import Chore, Turn
from plenum.core.journal.events import ChoreDone, TurnFailed, TurnFinished
from plenum.core.models.protocol import Capacity, Opaque, ToolCall, ToolResult
from plenum.core.teamwork.team_tools import finish_task
from plenum.core.teamwork.tools.conversation import Allowance, Conversation
from plenum.core.teamwork.tools.reading import READ_TOOLS
from plenum.core.teamwork.tools.spec import Exact, ToolSpec, result
from tests.support.teams import FINISH, LARGE, finished, heard

WRITE = ToolSpec("write_file", "Write.", Fields({"content": Exact()}), lambda _: "writing")
READ = ("read_file", {"path": "a.py"})
SMALL = Capacity(4_096, small=True)


def talk(opening="Go.", **options):
    return Conversation("k", "seat", ["All.", "You."], opening, [*READ_TOOLS, WRITE, finish_task({})], ".", **options)


def says(conversation, *said, error=False, **options):
    """One reply, and a result for each chore that it leads to."""
    (turn,) = conversation.work()
    conversation.apply(finished(turn, *said, **options))
    while (work := conversation.work()) and not isinstance(work[0], Turn):
        conversation.apply(ChoreDone(key=work[-1].key, result=result("the text", error)))


def failed(conversation, cause, why="error"):
    conversation.apply(TurnFailed(key=conversation.work()[0].key, seat="seat", model="m", cause=cause, why=why))


def unmarked(request):
    return [[part.model_dump(exclude={"cache"}) for part in message.parts] for message in request.messages]


REPLY = st.lists(
    st.sampled_from(
        [
            READ,
            ("search", {}),
            ("nope", {}),
            ("write_file", {"content": ""}),
            "",
            "Hm.",
            Opaque(model="m", block={"s": 1}),
        ]
    ),
    max_size=4,
)


@given(st.lists(REPLY, max_size=8))
def test_whatever_is_replied_the_history_only_grows_and_every_call_gets_its_result(replies):
    conversation, before = talk(), []
    for reply in replies:
        says(conversation, *reply)
        if conversation.state != "running":
            break
        request = conversation.work()[0].request(LARGE)
        assert unmarked(request)[: len(before)] == before and request.messages[-1].role == "user"
        assert request.messages[-1].parts[-1].cache
        parts = [part for message in request.messages for part in message.parts]
        assert sum(getattr(part, "cache", False) for part in (*request.system, *parts)) <= 4
        assert [p.id for p in parts if isinstance(p, ToolCall)] == [p.id for p in parts if isinstance(p, ToolResult)]
        before = unmarked(request)


def test_thinking_goes_back_unchanged():
    conversation, thinking = talk(), Opaque(model="m", block={"type": "thinking", "signature": "s"})
    says(conversation, thinking, READ)
    assert conversation.work()[0].request(LARGE).messages[1].parts[0] == thinking


def test_reads_run_side_by_side_then_writes_one_by_one_and_finishing_last():
    conversation, write, order = talk(), ("write_file", {"content": " x\n"}), []
    conversation.apply(finished(conversation.work()[0], FINISH, READ, READ, write, write))
    while work := conversation.work():
        order.append([chore.name for chore in work])
        assert all(chore.arguments.get("content", " x\n") == " x\n" for chore in work)
        for chore in work:
            conversation.apply(ChoreDone(key=chore.key, result=result("")))
    assert order == [["read_file"] * 2, ["write_file"], ["write_file"]]
    assert conversation.held().tool.name == "finish_task"


def test_bad_input_is_an_error_result_that_says_what_is_wrong():
    conversation = talk()
    says(conversation, ("read_file", {"path": {}}), ("reed_file", {}))
    assert '"path" holds no text' in heard(conversation.work()[0])
    assert "Did you mean read_file?" in heard(conversation.work()[0])


def test_only_the_same_failing_call_three_times_running_is_a_loop():
    conversation = talk()
    for said in (READ, READ, ("read_file", {"path": "b.py"}), READ, READ):
        says(conversation, said, error=True)
    assert conversation.state == "running"
    says(conversation, READ, error=True)
    assert (conversation.state, conversation.work()) == ("looping", [])


def test_a_reply_that_was_cut_off_is_asked_for_again_but_not_for_ever():
    conversation = talk()
    failed(conversation, "Too long.", "unusable")
    assert "shorter" in heard(conversation.work()[0])
    for _ in range(2):
        failed(conversation, "Too long.", "unusable")
    assert conversation.state == "looping"


def test_past_either_cap_it_is_told_to_finish_and_then_stopped():
    for allowance in (Allowance(turns=2), Allowance(tokens=200)):
        conversation = talk(allowance=allowance)
        says(conversation, READ)
        says(conversation, READ)
        assert "Call finish_task now" in heard(conversation.work()[0])
        says(conversation, READ)
        says(conversation, READ)
        assert conversation.state == "spent"


def test_before_the_context_fills_it_hands_over_to_a_fresh_one_with_a_note():
    conversation = talk("Find the leak.")
    says(conversation, READ, tokens=170_000)
    (turn,) = conversation.work()
    assert "the text" in heard(turn) and not turn.request(LARGE).tools
    conversation.apply(TurnFinished(key=turn.key, seat="seat", model="m", reply={"note": "It is in a.py."}))
    (fresh,) = conversation.work()
    assert len(fresh.request(LARGE).messages) == 1
    assert all(words in heard(fresh) for words in ("Find the leak.", "It is in a.py.", "reading a.py"))


def test_a_context_that_filled_unforeseen_is_handed_over_even_if_no_note_can_be_had():
    conversation = talk()
    says(conversation, READ)
    failed(conversation, *FINAL["context_full"])
    failed(conversation, "Overloaded.")
    assert "reading a.py" in heard(conversation.work()[0])
    failed(conversation, *FINAL["context_full"])
    assert conversation.state == "failed"


def test_a_small_model_gets_requests_that_fit_and_in_the_end_only_the_way_out():
    conversation = talk("word " * 20_000)
    for _ in range(4):
        request = conversation.work()[0].request(SMALL)
        assert input_tokens(request) + request.max_tokens < SMALL.context_tokens and len(request.tools) > 1
        says(conversation, READ, capacity=SMALL)
    assert conversation.overflowed
    assert [tool.name for tool in conversation.work()[0].request(SMALL).tools] == ["finish_task"]


def test_a_call_of_git_log_in_a_journal_from_before_that_tool_waits_for_no_chore():
    for older, due in ((True, Turn), (False, Chore)):
        conversation = talk()
        event = finished(conversation.work()[0], ("git_log", {}))
        if older:
            del event.reply["advanced"]
        conversation.apply(event)
        assert isinstance(conversation.work()[0], due)
