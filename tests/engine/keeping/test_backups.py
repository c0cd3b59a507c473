import shutil
import stat
import threading
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from anima_engine.errors import AnimaError
from anima_engine.history import History
from anima_engine.keeping import backups, copies, shelf
from anima_engine.keeping.restoring import restore
from anima_engine.log.database import LOG_NAME, HomeBusy, LogDamaged, NoCompanion
from anima_engine.memory.memory import Memory
from anima_engine.state import dump

SECRET = "My safe word is zorblax and my cat is called Miso."


def forget(house, text):
    return house.companion.forget([payload.id for payload in house.companion.memory.doomed(matching=text)])


def numbers(house):
    return [backup.number for backup in shelf.listed(house.home)]


def test_a_backup_beside_the_writer_is_the_same_life_and_private(house):
    house.say("Hello.", SECRET)
    made = backups.back_up(house.home)
    with History.open(made.folder) as copy:
        assert dump(copy.state()) == dump(house.companion.state)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (made.folder, *made.folder.iterdir())] == [0o700, 0o600]


def test_backing_up_nobody_creates_nothing(tmp_path):
    with pytest.raises(NoCompanion):
        backups.back_up(tmp_path)
    assert not list(tmp_path.iterdir())


def test_one_is_due_each_day_and_after_the_clock_was_set_back(house):
    hours = (0, 1, 19, 24, 25, -500, -499)
    made = [bool(backups.back_up_if_due(house.home, house.now + timedelta(hours=later))) for later in hours]
    assert made == [True, False, False, True, False, True, False]


@pytest.mark.parametrize(("size", "fewest", "most"), [(10**6, 4, 7), (300 * 10**6, 3, 3), (2 * 10**9, 2, 2)])
def test_a_year_of_backups_stays_within_bounds(size, fewest, most):
    kept = []
    for day in range(365):
        now = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=day)
        kept.insert(0, shelf.Backup(day, now, "daily", Path(), size))
        kept = [backup for backup in kept if backup not in shelf.surplus(kept)]
        assert day < 90 or fewest <= len(kept) <= most
        assert day < 90 or most < 7 or now - kept[-1].at > timedelta(days=27)
    assert [backup.number for backup in kept[:2]] == [364, 363]


def test_a_backup_never_takes_the_last_room_on_the_disk(house, monkeypatch):
    backups.back_up(house.home)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5_000_000))
    with pytest.raises(AnimaError, match="too full"):
        backups.back_up(house.home)
    assert numbers(house) == [1]


def test_a_damaged_log_displaces_no_backup_and_forgets_nothing(house):
    house.say(SECRET)
    backups.back_up(house.home)
    house.companion.journal.database.connection.exec_driver_sql("UPDATE events SET crc = 0 WHERE seq = 2")
    with pytest.raises(LogDamaged, match=f"{house.home / LOG_NAME} is damaged: event 2"):
        backups.back_up(house.home)
    with pytest.raises(LogDamaged):
        forget(house, "zorblax")
    assert numbers(house) == [1]


def test_going_back_can_be_undone(house, said):
    house.say("One.")
    backups.back_up(house.home)
    house.say("Two.")
    with pytest.raises(HomeBusy):
        restore(house.home)
    house.close()
    with pytest.raises(AnimaError, match="no backup 9"):
        restore(house.home, 9)
    done = restore(house.home, 1)
    assert said(house.home) == ["One."]
    restore(house.home, done.undo.number)
    house.open()
    house.say("Three.")
    assert said(house.home) == ["One.", "Two.", "Three."]
    assert "restore" in [milestone.kind for milestone in house.companion.history.timeline()]


def test_forgetting_takes_the_backups_that_hold_the_text_and_makes_a_new_one(house, holding, said):
    house.say("Good evening.")
    backups.back_up(house.home)
    house.say(SECRET)
    backups.back_up(house.home)
    assert forget(house, "zorblax")
    assert [backup.occasion for backup in shelf.listed(house.home)] == ["forgetting", "manual"]
    house.close()
    for number in numbers(house):
        restore(house.home, number)
        assert said(house.home) == ["Good evening."]
        assert not holding(house.home, "zorblax")


def test_forgetting_reaches_a_life_that_a_restore_left_behind(house, holding):
    backups.back_up(house.home)
    house.say("Nice weather.", "I told you about zorblax.")
    house.close()
    undo = restore(house.home, 1).undo
    assert holding(undo.folder, "zorblax")
    house.open()
    house.say(SECRET)
    forget(house, "zorblax")
    house.close()
    assert not holding(house.home, "zorblax")


def test_forgetting_takes_the_kept_damaged_file(house, holding):
    house.say(SECRET)
    house.close()
    with (house.home / LOG_NAME).open("r+b") as file:
        file.write(bytes(100))
    assert holding(restore(house.home).damaged, "zorblax")
    house.open()
    forget(house, "zorblax")
    house.close()
    assert not holding(house.home, "zorblax")
    assert numbers(house)


def test_the_backup_of_a_forgetting_that_was_cut_short_is_clean(house, holding, monkeypatch):
    house.say(SECRET)
    with monkeypatch.context() as patch:
        patch.setattr(Memory, "scrub", lambda _: None)
        forget(house, "zorblax")
    assert not holding(backups.back_up(house.home).folder, "zorblax")


def test_forgetting_waits_for_a_backup_that_is_under_way(house, holding, monkeypatch):
    house.say(SECRET)
    copied, verify = threading.Event(), copies.verify

    def slowly(*given, **named):
        copied.set()
        threading.Event().wait(0.1)
        return verify(*given, **named)

    monkeypatch.setattr(copies, "verify", slowly)
    (backing_up := threading.Thread(target=backups.back_up, args=[house.home])).start()
    assert copied.wait(60)
    forget(house, "zorblax")
    backing_up.join()
    house.close()
    assert not holding(house.home, "zorblax")
    assert numbers(house)


def test_a_companion_without_backups_gets_none_from_forgetting(house):
    house.say(SECRET)
    assert forget(house, "zorblax")
    assert not numbers(house)
