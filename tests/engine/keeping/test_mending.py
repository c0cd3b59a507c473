import random
import shutil
import sqlite3
import threading
from contextlib import closing
from datetime import datetime, timedelta
from queue import SimpleQueue

import pytest

from anima_engine.companion import Companion
from anima_engine.errors import AnimaError
from anima_engine.history import History
from anima_engine.keeping import backups, damage, shelf
from anima_engine.keeping.exporting import export
from anima_engine.keeping.restoring import restore
from anima_engine.log.database import LOG_NAME, LogDamaged
from anima_engine.log.event import EVENT_TYPES, Event
from anima_engine.views import conversation, story, timeline

PAGE = 8192
BEFORE = ["Hello.", "My cat is called Miso."]
AFTER = ["My sister is a nurse.", *(f"On day {day} I dug the garden. " * 25 + "Done." for day in range(14))]
START = datetime.fromisoformat("2026-03-02T18:00+01:00")


@pytest.fixture(scope="module")
def lived(lab, tmp_path_factory):
    home, now = tmp_path_factory.mktemp("lived"), START
    with Companion(home, lab, clock=lambda: now, seed=1) as companion:
        for text in BEFORE + AFTER:
            if text == AFTER[0]:
                backups.back_up(home)
            now += timedelta(minutes=20)
            companion.say(text)
    return home


@pytest.fixture
def home(lived, tmp_path):
    return shutil.copytree(lived, tmp_path / "Абв 田中　Jérôme")


@pytest.fixture
def lives_on(lab):
    def lives_on(home):
        with Companion(home, lab, clock=lambda: START + timedelta(hours=8)) as companion:
            companion.say("What do you remember about my garden?")
            history = companion.history
            assert history.verify()
            assert all(history.tell(entry).text for entry in history.events.read())
            assert conversation.page(history).messages
            assert story.story(history)
            assert timeline.outline(history)
            return [fact.text for fact in companion.memory.facts()]

    return lives_on


def spoil(home, how):
    path = home / LOG_NAME
    path.write_bytes(spoilt := how(path.read_bytes()))
    return spoilt


@pytest.mark.parametrize(
    ("how", "fewest"),
    [
        pytest.param(lambda whole: whole[: -2 * PAGE] + bytes(2 * PAGE), 8, id="tail zeroed"),
        pytest.param(lambda whole: whole[: -2 * PAGE - 100], 8, id="cut short"),
        pytest.param(lambda whole: bytes(100) + whole[100:], len(AFTER), id="header zeroed"),
        pytest.param(lambda whole: bytes(PAGE) + whole[PAGE:], len(AFTER), id="first page zeroed"),
        pytest.param(lambda whole: bytes(len(whole)), 0, id="all zeroed"),
        pytest.param(lambda whole: b"", 0, id="emptied"),
    ],
)
def test_damage_is_noticed_at_start_kept_and_mended(home, lab, said, lives_on, how, fewest):
    spoilt = spoil(home, how)
    with pytest.raises(LogDamaged, match="`anima restore`"):
        Companion(home, lab)
    assert (home / LOG_NAME).read_bytes() == spoilt
    done = restore(home)
    assert (done.damaged / LOG_NAME).read_bytes() == spoilt
    messages = said(home)
    assert messages[:2] == BEFORE
    assert fewest <= len(set(messages) & set(AFTER))
    assert all(text in AFTER or text.endswith(" […] ") for text in messages[2:])
    assert "Your cat is called Miso" in lives_on(home)


def test_damage_inside_a_message_is_noticed_and_marked(home, lab, said):
    spoil(home, lambda whole: whole.replace(b"is called Miso.", b"is called Mist.").replace(b"day 3 I", b"day 8 I"))
    with pytest.raises(LogDamaged, match=r"text \d+ does not match"):
        Companion(home, lab)
    restore(home)
    assert said(home) == BEFORE + [f"{t.replace('day 3', 'day 8')} […] " if "day 3" in t else t for t in AFTER]


def test_an_edit_of_a_reply_that_the_backup_holds_is_salvaged(home, lab):
    with Companion(home, lab, clock=lambda: START + timedelta(hours=8)) as companion:
        first = companion.history.payloads.after(0, 2)[1]
        companion.edit(first.seq, "Well met.")
    spoil(home, lambda whole: bytes(100) + whole[100:])
    restore(home)
    with History.open(home) as history:
        assert history.payloads.text(first.id) == "Well met."


def test_a_missing_file_is_not_a_birth(home, lab, said):
    (home / LOG_NAME).unlink()
    with pytest.raises(LogDamaged, match="missing"):
        Companion(home, lab)
    restore(home)
    assert said(home) == BEFORE


def test_events_after_a_gap_are_kept_with_their_numbers(home, said, lives_on):
    with History.open(home) as history:
        before = list(history.events.read())
    gone = before[-30].seq
    with closing(sqlite3.connect(home / LOG_NAME)) as raw, raw:
        raw.execute("UPDATE events SET body = zeroblob(9) WHERE seq = ?", [gone])
    assert restore(home).salvaged.lost_events == 1
    with History.open(home) as history:
        assert list(history.events.read(gone, before[-1].seq)) == before[gone:]
    assert said(home) == BEFORE + AFTER
    assert "Your sister is a nurse" in lives_on(home)


def test_a_damaged_backup_is_passed_over(home, said):
    spoil(backups.back_up(home).folder, lambda whole: whole[:-PAGE] + bytes(PAGE))
    spoil(home, lambda whole: bytes(100) + whole[100:])
    with pytest.raises(AnimaError, match="backup 2 is damaged"):
        restore(home, 2)
    assert restore(home).backup.number == 1
    assert said(home) == BEFORE + AFTER


def test_a_backup_of_a_life_that_was_left_behind_is_passed_over(home, said, lives_on):
    restore(home, 1)
    shutil.rmtree(shelf.listed(home)[0].folder)
    lives_on(home)
    ours = said(home)
    spoil(home, lambda whole: bytes(100) + whole[100:])
    assert restore(home).backup.number == 1
    assert said(home) == ours


def test_without_a_backup_it_salvages_all_the_same(home, said, lives_on):
    shutil.rmtree(home / shelf.BACKUPS)
    spoil(home, lambda whole: whole[:-PAGE] + bytes(PAGE))
    assert restore(home).backup is None
    assert said(home)[:5] == (BEFORE + AFTER)[:5]
    lives_on(home)


def test_with_nothing_to_go_by_it_changes_nothing(home):
    shutil.rmtree(home / shelf.BACKUPS)
    spoilt = spoil(home, lambda whole: bytes(len(whole)))
    with pytest.raises(AnimaError, match="too little"):
        restore(home)
    assert (home / LOG_NAME).read_bytes() == spoilt


def test_a_large_file_is_checked_once_it_is_not_as_it_was_closed(home, lab, monkeypatch):
    monkeypatch.setattr(damage, "ALWAYS_CHECKED_BYTES", 0)
    Companion(home, lab).close()
    with monkeypatch.context() as patch:
        patch.setattr(damage, "check", lambda _: pytest.fail("it was checked again"))
        Companion(home, lab).close()
    spoil(home, lambda whole: whole[:-PAGE])
    with pytest.raises(LogDamaged):
        Companion(home, lab)


@pytest.fixture
def crashed(home, lab, tmp_path, monkeypatch):
    """As a killed process leaves a large file."""
    monkeypatch.setattr(damage, "ALWAYS_CHECKED_BYTES", 0)
    with Companion(home, lab, clock=lambda: START + timedelta(hours=8)) as companion:
        companion.say("Before the crash.")
        return shutil.copytree(home, tmp_path / "crashed")


@pytest.fixture
def held_check(monkeypatch):
    """The check goes on once the event is set."""
    release, check = threading.Event(), damage.check
    monkeypatch.setattr(damage, "check", lambda database: release.wait(60) and check(database))
    yield release
    release.set()


def test_after_a_crash_it_wakes_while_the_file_is_checked(crashed, lab, held_check):
    with Companion(crashed, lab, clock=lambda: START + timedelta(hours=9)) as companion:
        companion.catch_up()
        held_check.set()
        assert companion.say("Are you there?").reply


def test_after_a_crash_no_message_goes_into_a_file_that_may_be_damaged(crashed, lab, said, held_check):
    spoil(crashed, lambda whole: whole.replace(b"day 3 I", b"day 8 I"))
    found = SimpleQueue()
    with Companion(crashed, lab, clock=lambda: START + timedelta(hours=9), on_damage=found.put) as companion:
        lab.appraise("Meanwhile.")
        threading.Timer(2, held_check.set).start()
        with pytest.raises(LogDamaged, match="`anima restore`"):
            companion.say("Meanwhile.")
        assert "does not match" in str(found.get(timeout=60))
    with pytest.raises(LogDamaged):
        Companion(crashed, lab)
    restore(crashed)
    assert said(crashed)[-1] == "Before the crash."


def test_damage_found_after_a_crash_is_raised_if_nobody_listens(crashed, lab):
    spoil(crashed, lambda whole: whole.replace(b"day 3 I", b"day 8 I"))
    with pytest.raises(LogDamaged, match="does not match"):
        Companion(crashed, lab).close()


@pytest.mark.parametrize("seed", [*range(8), *(pytest.param(seed, marks=pytest.mark.accept) for seed in range(8, 300))])
def test_it_lives_on_after_any_damage(home, lab, said, lives_on, tmp_path, seed):
    chance = random.Random(seed)

    def how(whole):
        spoilt = bytearray(whole)
        for _ in range(chance.randint(1, 6)):
            size = chance.choice((512, 4096, PAGE, 3 * PAGE))
            start = chance.randrange(0, len(whole) - size, min(size, PAGE))
            spoilt[start : start + size] = chance.choice((bytes, chance.randbytes))(size)
        return spoilt

    spoil(home, how)
    try:
        Companion(home, lab).close()
        backups.back_up(home)
    except LogDamaged:
        restore(home)
        assert said(home)[:2] == BEFORE
    lives_on(home)
    assert export(home, tmp_path / "out.md")


def test_no_two_types_of_event_share_a_name():
    """One would be read back as the other."""
    kinds = Event.__subclasses__()
    for kind in kinds:
        kinds += kind.__subclasses__()
    assert [kind for kind in kinds if EVENT_TYPES[kind.__name__] is not kind] == []
