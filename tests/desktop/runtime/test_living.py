import time
from datetime import UTC, datetime, timedelta

import psutil
import pytest

from anima_desktop.runtime import AdjustableClock, Runtime, notices
from anima_desktop.runtime.waking import JOB, Waker
from anima_engine.errors import AnimaError
from anima_engine.keeping import damage
from anima_engine.log import WAY_TO_MEND
from anima_engine.log.database import LOG_NAME

MONDAY = datetime.fromisoformat("2026-03-02T10:00+09:00")
NEWS = "I have a job interview this afternoon at two, and I'm nervous about it."


def test_on_a_fast_clock_it_reaches_out_within_its_limits(start, inbox):
    clock = AdjustableClock(MONDAY)
    runtime = start(clock=clock)
    runtime.send(NEWS).replied.result()
    clock.speed = 100_000
    reply = inbox.next(notices.ReachedOut).reply
    assert reply.reason
    assert 8 <= reply.at.hour < 22
    assert inbox.next(notices.StatusChanged, unread=1)


def test_no_voice_is_woken_while_it_may_not_speak(start, inbox, slow_endpoint):
    clock = AdjustableClock(MONDAY)
    runtime = start(clock=clock)
    runtime.send(NEWS).replied.result()
    runtime.use_voice(slow_endpoint.name)
    runtime.submit(lambda companion: companion.pause("indefinitely")).result()
    clock.speed = 500_000
    while inbox.next(notices.StatusChanged).status.at < MONDAY + timedelta(days=3):
        pass
    assert not slow_endpoint.prompts
    assert not inbox.of(notices.ReachedOut)


def test_a_clock_years_ahead_is_lived_only_once_confirmed(start, inbox):
    now = [MONDAY]
    runtime = start(clock=lambda: now[0])
    now[0] += timedelta(days=367)
    for _ in range(3):
        runtime.wake()
        runtime.submit(lambda _: None).result()
    assert len(inbox.of(notices.LongAbsence)) == 1
    with pytest.raises(AnimaError, match="catch-up"):
        runtime.send("Hello.").heard.result()
    runtime.confirm_absence().result()
    assert runtime.send("Hello.").replied.result().at == now[0]


def test_it_follows_the_user_to_another_time_zone(runtime, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "NPT-5:45")
        runtime.wake()
        offset = runtime.submit(lambda companion: companion.status().at.utcoffset()).result()
    time.tzset()
    assert offset == timedelta(hours=5, minutes=45)


def test_an_idle_voice_saves_what_it_has_read_is_unloaded_and_comes_back(runtime, monkeypatch):
    runtime.use_voice("smollm2-135m")
    runtime.warm("I was thinking")
    runtime.wake()
    runtime.submit(lambda _: None).result()
    voice = runtime.voices.speaker()
    process = psutil.Process(voice.pid)
    later = time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: later() + 601)
    for _ in range(600):  # it first reads for the next conversation
        runtime.wake()
        runtime.submit(lambda _: None).result()
        if not voice.loaded:
            break
        time.sleep(0.1)
    assert not process.is_running()
    assert list((runtime.home / "voice-state").iterdir())
    runtime.warm()
    runtime.submit(lambda _: None).result()
    assert voice.loaded
    assert runtime.send(NEWS, "plain").replied.result().reply


@pytest.mark.timeout(30)
@pytest.mark.parametrize("job", [JOB, "night"])
@pytest.mark.parametrize("years", [1, -50], ids=["set back", "set forward"])
def test_a_clock_that_is_set_puts_off_no_job(inbox, job, years):
    waker = Waker(lambda: inbox(notices.Trouble(JOB)), 0.05)
    waker.repeat(lambda: inbox(notices.Trouble("night")), 0.1, "night")
    waker.modify_job(job, next_run_time=datetime.now(UTC) + timedelta(days=365 * years))
    waker.start()
    try:
        assert inbox.next(notices.Trouble, cause=job)
    finally:
        waker.shutdown()


def test_a_damaged_log_is_reported_and_kept(home, inbox, offline_models):
    home.mkdir(parents=True)
    (home / LOG_NAME).write_bytes(b"not a database" * 100)
    with Runtime(home, inbox) as runtime:
        assert "damaged" in inbox.next(notices.Failed).cause
        with pytest.raises(AnimaError, match="damaged"):
            runtime.send("Hello.").heard.result()
    assert (home / LOG_NAME).read_bytes() == b"not a database" * 100


def test_damage_found_after_a_crash_is_reported_with_the_way_to_mend_it(start, home, inbox, monkeypatch):
    monkeypatch.setattr(damage, "ALWAYS_CHECKED_BYTES", 0)
    with start(clock=AdjustableClock(MONDAY)) as runtime:
        runtime.send("I like ferns.").replied.result()
    (home / LOG_NAME).write_bytes((home / LOG_NAME).read_bytes().replace(b"I like ferns.", b"I like terns."))
    (home / damage.SEAL_NAME).write_bytes(damage.LEFT_OPEN)
    with Runtime(home, inbox, clock=AdjustableClock(MONDAY)) as runtime:
        assert inbox.next(notices.Trouble).cause.endswith(WAY_TO_MEND)
        with pytest.raises(AnimaError, match="damaged"):
            runtime.send("Hello.").heard.result()


def test_changing_the_speed_never_moves_the_clock_back():
    clock = AdjustableClock(MONDAY, 1e6)
    time.sleep(0.01)
    before = clock()
    clock.speed = 1
    assert MONDAY + timedelta(hours=2) < before <= clock()
