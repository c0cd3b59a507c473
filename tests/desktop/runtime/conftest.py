from contextlib import ExitStack

import pytest

from anima_desktop.runtime import Runtime, notices


@pytest.fixture
def home(tmp_path):
    return tmp_path / "Абв 田中　Jérôme" / ("far too long for a socket " * 5).strip()


@pytest.fixture
def start(home, inbox, offline_models):
    with ExitStack() as running:

        def start(**options):
            runtime = running.enter_context(Runtime(home, inbox, **options))
            inbox.next(notices.Ready)
            return runtime

        yield start


@pytest.fixture
def runtime(start):
    return start()
