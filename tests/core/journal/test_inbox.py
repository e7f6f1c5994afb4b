import pytest

from plenum.core.errors import CannotRun
from plenum.core.journal.inbox import Inbox


def test_a_sender_is_told_when_the_driver_takes_its_line_and_dies(tmp_path):
    def driven():
        for line in tmp_path.glob("inbox/run/*.line"):
            line.unlink()
        return False

    with pytest.raises(CannotRun, match=r"was closed before it answered.*whether the line arrived"):
        Inbox(tmp_path, "run").send("/evidence terms.pdf", "Chair", driven)
