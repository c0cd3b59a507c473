"""What a restore, or an import that replaces, leaves as it is."""

from datetime import timedelta

import pytest
from msgspec.structs import replace

from anima_engine.keeping import backups, shelf
from anima_engine.keeping.archive import import_companion
from anima_engine.keeping.exporting import export
from anima_engine.keeping.restoring import restore
from anima_engine.log.database import LOG_NAME

REMOTE = "remote:m@http://127.0.0.1:9"


def configure(house, **changes):
    house.companion.configure(replace(house.companion.state.settings, **changes))
    return house.companion.state.settings


@pytest.fixture(params=["restore", "import"])
def way_back(request, tmp_path):
    """Saves a house as it is, and returns what brings that back in place of the present."""

    def save(house):
        if request.param == "restore":
            number = backups.back_up(house.home).number
            return lambda: restore(house.home, number)
        export(house.home, tmp_path / "a.anima")
        house.close()
        (house.home / LOG_NAME).unlink()
        house.options["seed"] = 2
        house.open()
        house.say("My sister is a nurse.", "I have a job interview tomorrow at ten.")
        return lambda: import_companion(tmp_path / "a.anima", house.home, replacing=True)

    return save


@pytest.mark.parametrize(("then", "now"), [(REMOTE, "plain"), ("plain", REMOTE)])
def test_the_voice_a_pause_and_the_consents_stay(house, way_back, then, now):
    configure(house, voice=then, notification_text=True, night_training=True)
    go_back = way_back(house)
    house.companion.pause("indefinitely")
    chosen = configure(house, voice=now, notification_text=False, night_training=False, daily_cap=1)
    house.close()
    go_back()
    house.open()
    assert house.companion.state.settings == chosen


def test_what_it_sent_today_still_counts(house, way_back):
    house.say("My sister is a nurse.", "I have a job interview tomorrow at ten.")
    configure(house, daily_cap=1)
    go_back = way_back(house)
    configure(house, daily_cap=1)
    turn = house.until_it_wants_to_write()
    first = house.companion.spoke(turn, turn.speak())
    house.say("Fine, thanks.")
    house.close()
    go_back()
    house.open()
    later = house.run(days=4)
    assert later[0].at - first.at >= timedelta(days=1)
    assert house.companion.history.verify()


@pytest.mark.parametrize("number", [None, 1])
@pytest.mark.parametrize("lost", ["its header", "all"])
def test_a_damaged_log_does_not_bring_back_an_endpoint(house, number, lost):
    configure(house, voice=REMOTE)
    backups.back_up(house.home)
    house.companion.pause("indefinitely")
    chosen = configure(house, voice="plain")
    house.close()
    with (house.home / LOG_NAME).open("r+b" if lost == "its header" else "wb") as file:
        file.write(bytes(100))
    done = restore(house.home, number)
    house.open()
    if lost == "all":
        assert (house.companion.state.settings.voice, done.remote_voice) == ("", REMOTE)
    else:
        assert house.companion.state.settings == chosen


def test_a_companion_brings_its_settings_to_a_newborns_home_but_ends_no_pause(household, tmp_path):
    theirs, house = household(), household(seed=2)
    configure(theirs, voice="plain", theme="dark")
    export(theirs.home, tmp_path / "a.anima")
    house.companion.pause("indefinitely")
    paused = house.companion.state.settings.paused_until_s
    house.close()
    import_companion(tmp_path / "a.anima", house.home)
    house.open()
    assert house.companion.state.settings == replace(theirs.companion.state.settings, paused_until_s=paused)


def test_the_voices_saved_state_goes(house, way_back):
    go_back = way_back(house)
    house.close()
    (house.home / "voice-state").mkdir()
    (house.home / "voice-state" / "talk").write_text("later words")
    go_back()
    assert not (house.home / "voice-state").exists()


def test_the_only_copy_of_what_was_replaced_stays_thirty_days_whatever_its_size(house):
    def backup(day, occasion="daily"):
        return shelf.Backup(day, house.now + timedelta(days=day), occasion, house.home, 2 * 10**9)

    undo = backup(0, "before-restore")
    assert shelf.surplus([backup(29), backup(28), undo]) == []
    assert shelf.surplus([backup(31), backup(30), undo]) == [undo]
