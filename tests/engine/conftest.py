import math
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from anima_engine.companion import Companion
from anima_engine.lab.lives import Lab
from anima_models.appraisal import LearnedAppraiser
from anima_models.embedding import MiniLmEmbedder


class Household:
    """A real companion in a real home, with a clock that the test moves. It starts on Monday 2 March 2026."""

    def __init__(self, home, lab, zone="Europe/Berlin", start="2026-03-02T18:00", seed=1, **options):
        self.home, self.lab, self.zone, self.options = home, lab, ZoneInfo(zone), {"seed": seed} | options
        self.utc = datetime.fromisoformat(start).replace(tzinfo=self.zone).astimezone(UTC)
        self.sent = []
        self.open()

    @property
    def now(self):
        return self.utc.astimezone(self.zone)

    def open(self):
        self.companion = Companion(
            self.home, self.lab, self.lab, clock=lambda: self.now, sleep_gap_s=1000, **self.options
        )

    def close(self):
        self.companion.close()

    def restart(self, **away):
        self.close()
        self.skip(**away)
        self.open()

    def skip(self, **delta):
        """Move the clock with nothing running."""
        self.utc += timedelta(**delta)

    def say(self, *texts):
        for text in texts:
            self.skip(seconds=45)
            reply = self.companion.say(text)
        return reply

    def run(self, step_s=900, **delta):
        """Leave the app running, and return what the companion wrote first."""
        before = len(self.sent)
        for _ in range(math.ceil(timedelta(**delta).total_seconds() / step_s)):
            if (turn := self.companion.live()) and (outreach := self.companion.spoke(turn, turn.speak())):
                self.sent.append(outreach)
            self.skip(seconds=step_s)
        return self.sent[before:]

    def until_it_wants_to_write(self):
        for _ in range(300):
            if turn := self.companion.live():
                return turn
            self.skip(minutes=10)
        pytest.fail("it never wanted to write")

    def events(self, kind):
        return [entry.event for entry in self.companion.history.events.read(types=[kind])]


@pytest.fixture(scope="session")
def lab():
    embedder = MiniLmEmbedder()
    embedder.fetch()
    return Lab(LearnedAppraiser(), embedder)


@pytest.fixture
def household(lab, tmp_path_factory):
    with ExitStack() as opened:

        def make(**options):
            made = Household(tmp_path_factory.mktemp("home"), lab, **options)
            opened.callback(made.close)
            return made

        yield make


@pytest.fixture
def house(household):
    return household()
