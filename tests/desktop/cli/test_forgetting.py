import json
import shutil
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from anima_desktop.cli import terminal
from anima_desktop.runtime import Runtime
from anima_engine.errors import AnimaError
from anima_engine.keeping import backups, shelf


def say(anima, text):
    return anima("say", "--json", "--voice", "plain", text).row


def stored(home):
    return {path.parent for path in home.glob("*/*/anima.db")}


def test_the_preview_names_every_copy_that_goes(anima, home):
    say(anima, "The word is zorblax.")
    say(anima, "We planted quinces.")
    anima("restore", 1, "--yes")
    before, shown = stored(home), anima("forget", "--matching", "zorblax").err
    assert "1 message of yours that the companion no longer has" in shown
    assert stored(home) == before
    told = anima("forget", "--matching", "zorblax", "--yes").err
    gone = before - stored(home)
    assert len(gone) == 3
    assert all(str(folder) in shown and str(folder) in told for folder in gone)
    assert "zorblax" not in told


def test_the_preview_is_whole_and_calls_a_persona_by_its_name(anima, tmp_path):
    notes = [f"Note {number} on the lighthouse." for number in range(250)]
    lines = [{"name": "Sam", "is_user": True, "send_date": "2024-07-12", "mes": text} for text in notes]
    (tmp_path / "chat.jsonl").write_text("\n".join(map(json.dumps, lines)))
    anima("import", tmp_path / "chat.jsonl")
    anima("persona", "set", "persona", "Keeps two lighthouses.")
    anima("persona", "set", "persona", "Dry and kind. She keeps a lighthouse.")
    shown = anima("forget", "--matching", "lighthouse").err
    assert [note for note in notes if note not in shown] == []
    assert "250 messages, 1 imported name, the whole persona and 1 backup will go." in shown
    assert "inside a longer word in 1 more" in shown
    assert "1 earlier persona" in anima("forget", "--matching", "lighthouse", "--inside-words").err


@pytest.mark.parametrize("running", [False, True], ids=["alone", "beside the app"])
def test_a_backup_that_was_made_after_the_preview_is_listed_before_it_goes(anima, home, monkeypatch, running):
    say(anima, "The word is zorblax.")
    made = []

    def consent(*_):
        assert all(backup.folder.exists() for backup in made[:1])
        made.append(made[0] if made else backups.back_up(home))

    monkeypatch.setattr(terminal, "require_consent", consent)
    with Runtime(home, window=False) if running else nullcontext():
        ran = anima("forget", "--matching", "zorblax")
    assert (ran.status, len(made), str(made[0].folder) in ran.err) == (0, 2, True)
    assert not made[0].folder.exists()


def test_yes_is_no_consent_to_be_left_without_a_backup(anima, home, monkeypatch):
    say(anima, "The word is zorblax.")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=100_000))
    refused = anima("forget", "--matching", "zorblax", "--yes")
    assert (refused.status, "--without-backup" in refused.err, len(shelf.listed(home))) == (1, True, 1)
    assert anima("forget", "--matching", "zorblax", "--yes", "--without-backup", "--json").row["forgotten"]


def test_forgetting_everything_takes_the_voices_saved_state(anima, home, offline_models):
    say(anima, "Hello.")
    saved = home / "voice-state" / "talk", offline_models / "preambles" / "0123456789abcdef"
    for path in saved:
        path.parent.mkdir()
        path.write_text("Hello.")
    assert anima("forget", "--everything", "--yes").status == 0
    assert not any(path.exists() for path in saved)


@pytest.mark.parametrize("command", [("say", "Hello."), ("chat",), ("persona", "set", "name", "Mira"), ("pause",)])
def test_no_command_has_a_companion_born_among_other_files(anima, home, command):
    (home / "scratch").mkdir(parents=True)
    (home / "scratch" / "draft.txt").write_text("mine")
    assert "other files" in anima(*command).err
    with pytest.raises(AnimaError, match="other files"):
        Runtime(home, window=False).close()
    assert sorted(home.rglob("*")) == [home / "scratch", home / "scratch" / "draft.txt"]
