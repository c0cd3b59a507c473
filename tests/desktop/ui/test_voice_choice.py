from datetime import datetime
from functools import partial

import psutil
import pytest

from anima_engine.learning import ledger
from anima_engine.settings import VoiceChanged
from anima_models.training import trial as trials

OLD, NEW = "smollm2-135m", "smollm3-3b"


@pytest.fixture
def reopen(launch, corrected_home):
    """Opens the window of a companion that speaks with the 135M."""

    def reopen():
        user = launch(corrected_home, datetime.now().astimezone(), welcomed=False)
        user.link.runtime.warm = lambda *_, **__: None  # no test here needs the voice loaded ahead
        user.settle()
        return user

    return reopen


def children(module):
    return [each for each in psutil.Process().children() if each.is_running() and module in each.cmdline()]


def test_it_keeps_its_voice_until_the_offered_one_is_whole(fast_machine, held_hub, reopen, pupil):
    held_hub.files[".gguf"] = b"GGUF" + bytes(5_000_000)
    user = reopen()
    user.link.command(pupil.adopt)
    user.wait(user.window.offer.isVisible)
    assert "a download of 1.9 GB" in user.reads()
    assert not held_hub.asked
    user.click(user.window.offer.accept)
    user.wait(lambda: user.window.sidebar.voice.text().startswith("Speaks with SmolLM2 135M. Downloading SmolLM3"))
    assert not user.window.offer.isVisible()
    user.quit()

    user = reopen()
    assert (user.link.runtime.voices.speaker().name, user.link.voice.coming) == (OLD, NEW)
    held_hub.release.set()
    user.wait(lambda: user.window.sidebar.voice.text() == "Speaks with SmolLM3 3B")
    assert not user.window.offer.isVisible()
    events = user.link.runtime.submit(lambda companion: list(companion.history.events.read(types=[VoiceChanged])))
    assert "versions trained for an earlier voice stay" in events.result()[-1].event.describe(None)


def test_a_download_that_fails_leaves_the_voice_and_the_offer_and_a_no_lasts(fast_machine, reopen):
    user = reopen()
    user.wait(user.window.offer.isVisible)
    user.click(user.window.offer.accept)
    user.wait(lambda: "Cannot reach" in user.reads() and user.window.offer.isVisible())
    user.click(user.window.offer.decline)
    user.wait(lambda: not user.window.offer.isVisible())
    user.quit()
    fast_machine.have(NEW)
    user = reopen()
    user.link.runtime.checks.close()
    user.settle()
    assert (user.link.offer, user.link.voice.name) == (None, OLD)


def test_the_first_run_preselects_what_suits_the_machine(fast_machine, launch):
    user = launch(welcomed=False)
    user.wait(lambda: user.window.current.chooser.name == NEW)
    assert not user.window.offer.isVisible()


def test_a_file_gets_a_trial_that_can_be_stopped_and_run_again(user, small_voice_file, few_probes, monkeypatch):
    user.link.runtime.warm = lambda *_, **__: None
    trial = user.go("Settings").voice.trial
    assert not trial.isVisible()
    user.link.use_voice(str(small_voice_file))
    user.wait(lambda: trial.cancel.isVisible() and children("anima_models.training.trial_hearing"))
    assert user.settings.voice == str(small_voice_file)
    user.click(trial.cancel)
    user.wait(trial.start.isVisible)
    assert not children("anima_models.training.trial_hearing")
    monkeypatch.setattr(trials, "run", partial(trials.run, awaited=True))  # a busy machine would starve it
    user.click(trial.start)
    user.go("Timeline")
    user.wait(user.window.banners.trial.isVisible)
    for shown in (user.window.banners.trial.text, trial.text):
        assert "tokens a second" in shown.text()
        assert "the care probes" in shown.text()


def test_an_old_version_is_checked_once_and_a_lapse_offers_a_training(reopen, pupil):
    user = reopen()
    runtime = user.link.runtime
    runtime.submit(lambda companion: pupil.adopt_on_the_old_prompt(companion, held_out=1)).result()
    runtime.checks.consider_recheck()
    user.wait(lambda: "It stays in use" in user.reads())
    user.click(user.window.voice_news.action)
    user.wait(lambda: "Train it again" in user.reads() and "Checked again" in user.reads())
    known = runtime.submit(lambda companion: ledger.read(companion.history.events)).result()
    assert (known.in_use, known.unchecked()) == ({OLD: 1}, [])
