from datetime import datetime, timedelta
from types import SimpleNamespace

import psutil
import pytest

from anima_desktop.runtime import notices
from anima_engine.learning import ledger

TONIGHT = (datetime.now().astimezone() + timedelta(days=1)).replace(hour=2)


@pytest.fixture
def home(corrected_home):
    return corrected_home


def test_it_trains_at_night_only_when_allowed_and_on_mains_and_pauses_when_unplugged(runtime, inbox, monkeypatch):
    battery, training = SimpleNamespace(power_plugged=True), runtime.training
    monkeypatch.setattr(psutil, "sensors_battery", lambda: battery)
    runtime._waker.pause()
    training.consider_night(TONIGHT)
    runtime.configure(night_training=True).result()
    training.consider_night(TONIGHT.replace(hour=14))
    battery.power_plugged = False
    training.consider_night(TONIGHT)
    assert not training.busy
    assert not inbox.of(notices.TrainingChanged)

    def unplug_once_begun(notice):
        if isinstance(notice, notices.StatusChanged):
            battery.power_plugged = False
            training.consider_night(TONIGHT)

    battery.power_plugged = True
    with runtime.listening(unplug_once_begun):
        training.consider_night(TONIGHT)
        for _ in range(2):
            inbox.next(notices.TrainingChanged)
    assert runtime.submit(lambda companion: ledger.read(companion.history.events)).result().unfinished.begun.at_night
    assert not inbox.of(notices.Trouble)
