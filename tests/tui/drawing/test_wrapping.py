from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from plenum.core.engine.board import Bar, Line, Meter, Span, Table, line
from plenum.tui.drawing import transcript
from plenum.tui.drawing.meter import FULL, THRESHOLD, meter_rows
from plenum.tui.drawing.transcript import Transcript
from plenum.tui.drawing.wrapping import block_rows

texts = st.lists(st.sampled_from([*"ab  \n✓·[é東🙂", "word", "averyveryverylongword", "東京都庁舎"]), max_size=60).map(
    "".join
)
widths = st.integers(6, 40)


def letters(text):
    return "".join(text.split())


@given(st.lists(texts, max_size=4), widths, st.integers(0, 8))
def test_wrapping_fits_the_width_and_loses_nothing(parts, width, hang):
    rows = [row.text for row in block_rows(line(*(Span(part) for part in parts), hang=hang), width)]
    assert all(cell_len(row) <= width for row in rows)
    assert letters("".join(rows)) == letters("".join(parts))


@given(texts, widths, st.integers(1, 7))
def test_text_wrapped_as_it_arrives_ends_up_as_if_wrapped_at_once(text, width, size):
    growing, blocks = Transcript(), (line("before"),)
    for end in range(0, len(text) + size, size):
        rows = growing.rows(blocks, text[:end], width)
    assert [row.text for row in rows] == [row.text for row in Transcript().rows(blocks, text, width)]


def test_a_reply_that_starts_over_leaves_nothing_behind():
    growing = Transcript()
    growing.rows((), "one two three four five six seven", 8)
    assert [row.text for row in growing.rows((), "again", 8)] == ["again▌"]


def test_a_token_wraps_only_the_end_of_a_long_pane(monkeypatch):
    growing, blocks, live = Transcript(), tuple(line("old words " * 9) for _ in range(500)), "new words " * 300
    growing.rows(blocks, live, 30)
    wrapped, real = [], transcript.breaks
    monkeypatch.setattr(transcript, "breaks", lambda text, width: wrapped.append(text) or real(text, width))
    monkeypatch.setattr(transcript, "block_rows", None)
    assert growing.rows(blocks, live + "token", 30)[-1].text.endswith("token▌")
    assert 0 < len("".join(wrapped)) < 3 * 30


def test_a_table_too_wide_wraps_its_widest_cells():
    table = Table((line("Seat"), line("Why")), ((line("cost"), line("the bill at a hundred million a day")),))
    assert [row.text.rstrip() for row in block_rows(table, 24)] == [
        "Seat  Why",
        "────  ──────────────────",
        "cost  the bill at a",
        "      hundred million a",
        "      day",
    ]


@given(st.integers(1, 60), st.data(), st.integers(18, 60))
def test_a_bar_touches_its_threshold_only_if_it_meets_it(total, data, width):
    value, threshold = data.draw(st.integers(0, total)), data.draw(st.integers(1, total))
    (row,) = meter_rows(Meter("", Line(), rows=(Bar("A", value, total, 0, threshold),)), width)
    assert cell_len(row.text) == width
    assert (FULL + THRESHOLD in row.text) == (value >= threshold)
