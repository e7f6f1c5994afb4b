import pytest

from tests.support.service import Service
from tests.tui.chair import make_session
from tests.tui.script import answer


@pytest.fixture
def scripted(monkeypatch):
    with Service(answer=answer) as service:
        for name, value in service.env.items():
            monkeypatch.setenv(name, value)
        yield service


@pytest.fixture
def session(scripted):
    made = make_session()
    yield made
    made.store.close()
