"""What a forgetting takes from the backups and the other files of a home, and what it leaves."""

import shutil
from datetime import timedelta
from types import SimpleNamespace

import pytest

from anima_engine.errors import AnimaError
from anima_engine.keeping import backups, shelf
from anima_engine.keeping.archive import import_companion
from anima_engine.keeping.exporting import export
from anima_engine.keeping.restoring import restore
from anima_engine.log.database import LOG_NAME
from anima_engine.memory.memory import Memory

SECRET = "My safe word is zorblax and my cat is called Miso."
OTHER_TALK = "We planted quinces in the garden."


class Killed(BaseException):
    pass


def forget(house, **what):
    return house.companion.forget([payload.id for payload in house.companion.memory.doomed(**what)])


def say_and_forget(house, text):
    house.say(text)
    return house.companion.forget([house.companion.memory.browse(count=2)[1].id])


def leave_free(monkeypatch, free):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))


def spoil(house):
    house.close()
    with (house.home / LOG_NAME).open("r+b") as file:
        file.write(bytes(100))


@pytest.fixture
def undo(house):
    """The only copy of the other talk."""
    house.say("Good evening.")
    backups.back_up(house.home)
    house.say(OTHER_TALK)
    house.close()
    made = restore(house.home, 1).undo
    house.skip(days=2)
    house.open()
    return made


def test_forgetting_a_typo_leaves_the_undo_of_a_restore(house, undo, said):
    before = shelf.listed(house.home)
    assert say_and_forget(house, "I love teh garden")
    house.say("A tpyo.")
    assert forget(house, matching="tpyo")
    house.say("Hm.")
    assert forget(house, between=(house.now - timedelta(hours=1), house.now + timedelta(hours=1)))
    assert shelf.listed(house.home) == before
    house.close()
    restore(house.home, undo.number)
    assert said(house.home) == ["Good evening.", OTHER_TALK]


@pytest.mark.parametrize("way", ["said again", "by words", "by dates", "everything"])
def test_the_undo_goes_when_it_holds_what_is_forgotten(house, undo, way, holding):
    house.say("I like quinces.")
    match way:
        case "said again":
            say_and_forget(house, OTHER_TALK.upper())
        case "by words":
            forget(house, matching="quinces")
        case "by dates":
            forget(house, between=(house.now - timedelta(days=3), house.now + timedelta(days=1)))
        case "everything":
            forget(house, everything=True)
    assert not holding(house.home, "planted")


@pytest.mark.parametrize("trained", [False, True])
def test_a_replaced_companion_and_its_trained_voice_stay(household, tmp_path, trained, request, said):
    house, other = household(), household(seed=2)
    house.companion.edit(house.say(OTHER_TALK).seq, "Jam ahead.")
    if trained:
        request.getfixturevalue("pupil").adopt(house.companion)
    export(other.home, tmp_path / "other.anima")
    house.close()
    undo = import_companion(tmp_path / "other.anima", house.home, replacing=True).undo
    house.open()
    say_and_forget(house, "helo")
    assert said(undo.folder) == [OTHER_TALK]
    assert len(list(house.home.glob("adapters/*.gguf"))) == trained


def test_a_damaged_file_goes_only_if_it_may_hold_the_text(house):
    house.say("Jérôme’s  SECRET is out.")
    spoil(house)
    damaged = restore(house.home).damaged
    (damaged.parent / ".DS_Store").write_bytes(b"\0")
    (damaged / ".DS_Store").write_bytes(b"\0")
    house.open()
    say_and_forget(house, "A tpyo.")
    assert (damaged / LOG_NAME).exists()
    assert forget(house, matching="jérôme's secret")
    assert not damaged.exists()
    assert shelf.listed(house.home)


def test_with_little_room_a_clean_backup_is_still_made(house, monkeypatch, holding, said):
    house.say("Good evening.", SECRET)
    backups.back_up(house.home)
    leave_free(monkeypatch, 6_000_000)
    assert forget(house, matching="zorblax")
    assert [said(backup.folder) for backup in shelf.listed(house.home)] == [["Good evening."]]
    assert not holding(house.home, "zorblax")


def test_with_no_room_the_backups_go_only_on_request_and_no_number_is_given_twice(house, monkeypatch, holding):
    house.say(SECRET)
    made = backups.back_up(house.home)
    ids = [payload.id for payload in house.companion.memory.doomed(matching="zorblax")]
    with monkeypatch.context() as patch:
        leave_free(patch, 100_000)
        with pytest.raises(AnimaError, match="too full"):
            house.companion.forget(ids)
        assert (shelf.listed(house.home), bool(house.companion.memory.doomed(ids=ids))) == ([made], True)
        assert house.companion.forget(ids, without_backup=True)
    assert not holding(house.home, "zorblax")
    assert backups.back_up(house.home).number == 2
    assert not made.folder.exists()


def test_the_number_of_a_backup_that_went_leads_to_no_other(house):
    house.say(SECRET)
    backups.back_up(house.home)
    forget(house, matching="zorblax")
    house.close()
    with pytest.raises(AnimaError, match="no backup 1"):
        restore(house.home, 1)


@pytest.mark.parametrize("then", ["going back", "mending"])
def test_a_kill_while_forgetting_leaves_a_clean_backup_that_lives_on(house, then, monkeypatch, holding, said):
    house.say("Good evening.", SECRET, "I have a job interview at Zorblax tomorrow.")
    backups.back_up(house.home)
    image = house.home.with_name(f"{house.home.name} as killed")

    def kill():
        shutil.copytree(house.home, image)
        raise Killed

    with monkeypatch.context() as patch:
        patch.setattr(house.companion.journal, "transaction", kill)
        with pytest.raises(Killed):
            forget(house, matching="zorblax")
    assert [backup.occasion for backup in shelf.listed(image)] == ["forgetting"]
    assert not holding(image / "backups", "zorblax")
    house.say("Still here.")
    spoil(house)
    assert restore(house.home, 2 if then == "going back" else None).backup
    house.open()
    assert said(house.home) == ["Good evening.", *["Still here."] * (then == "mending")]
    assert not [urge for urge in house.companion.state.urges.values() if urge.subject or urge.topic]
    assert not [sent for sent in house.run(days=3) if "forgotten" in sent.reply]


def test_earlier_wordings_of_a_reply_are_in_no_byte(house, tmp_path, holding):
    reply = house.say("Hello.")
    house.companion.memory.catch_up()
    for wording in ("Xanthorp it is.", "Quibblix then.", "Fine."):
        house.companion.edit(reply.seq, wording)
    export(house.home, tmp_path / "a.anima")
    shutil.unpack_archive(tmp_path / "a.anima", tmp_path / "unpacked", "zip")
    assert not [word for word in ("anthorp", "uibblix") if holding(house.home, word) or holding(tmp_path, word)]


def test_an_export_is_clean_of_a_wording_that_its_home_has_not_scrubbed(house, tmp_path, holding, monkeypatch):
    reply = house.say("Hello.")
    house.companion.memory.catch_up()
    with monkeypatch.context() as patch:
        patch.setattr(Memory, "scrub", lambda _: None)
        house.companion.edit(reply.seq, "Xanthorp it is.")
        house.companion.edit(reply.seq, "Fine.")
    export(house.home, tmp_path / "a.anima")
    shutil.unpack_archive(tmp_path / "a.anima", tmp_path / "unpacked", "zip")
    assert not holding(tmp_path / "unpacked", "anthorp")
    house.restart()
    assert not holding(house.home, "anthorp")


def test_a_reply_that_was_said_differently_is_in_no_byte(house, holding):
    voice = SimpleNamespace(name="mine", write=lambda *_: (piece for piece in ["That xanthorp sounds fine."]))
    first = house.companion.say("I bought a lamp.", voice)
    assert "xanthorp" in first.reply
    turn = house.companion.regenerate(first.seq)
    house.companion.spoke(turn, turn.speak())
    assert not holding(house.home, "anthorp")


@pytest.mark.parametrize("erasure", ["forgetting", "nothing found", "reply edited", "fact edited", "said differently"])
def test_the_voices_saved_state_goes_with_every_erasure(house, erasure, tmp_path, monkeypatch):
    companion, reply = house.companion, house.say("My cat is called Miso.")
    monkeypatch.setenv("ANIMA_MODELS", str(tmp_path))
    saved = house.home / "voice-state" / "a" / "talk", tmp_path / "preambles" / "0123456789abcdef"
    for path in (*saved, mine := tmp_path / "preambles" / "my speech.txt"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("Miso")
    match erasure:
        case "forgetting":
            forget(house, everything=True)
        case "nothing found":
            forget(house, matching="zorblax")
        case "reply edited":
            companion.edit(reply.seq, "Fine.")
        case "fact edited":
            companion.edit_fact(companion.memory.facts()[0].id, "Your cat is called Tofu")
        case "said differently":
            turn = companion.regenerate(reply.seq)
            companion.spoke(turn, turn.speak())
    assert [path.exists() for path in (house.home / "voice-state", saved[1], mine)] == [False, False, True]
