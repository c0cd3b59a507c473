import json
import tempfile
from datetime import datetime
from operator import methodcaller

import pytest

from anima_desktop.runtime import AdjustableClock, Runtime, keeping, notices, operations
from anima_engine.keeping import shelf
from anima_engine.log.database import LOG_NAME

CARD = {"name": "Mira", "description": "{{char}} keeps a lighthouse. " * 60, "first_mes": "Come in!"}


def say(anima, text):
    return anima("say", "--json", "--voice", "plain", text).row


def test_export_and_import_in_folders_with_any_name(anima, home, tmp_path, monkeypatch):
    (folder := tmp_path / "Абв 田中　Jérôme 2").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    say(anima, "My cat is called Miso.")
    for name in ("田中.anima", "田中.md", "田中.jsonl"):
        assert anima("export", "--json", folder / name).row["messages"] == 2
    assert "--force" in anima("export", folder / "田中.md").error
    renamed = (folder / "田中.anima").rename(folder / "no suffix")
    moved = ("--home", folder / "new")
    assert [anima(*moved, "import", "--json", renamed).row["messages"] for _ in range(2)] == [2, 0]
    for command in (["timeline"], ["facts"], ["recall", "pet"], ["log"]):
        assert anima(*moved, *command, "--json").rows == anima(*command, "--json").rows


def test_the_command_line_alone_gets_one_backup_a_day(anima, home):
    say(anima, "One.")
    say(anima, "Two.")
    assert [row["occasion"] for row in anima("backup", "list", "--json").rows] == ["daily"]
    assert anima("backup", "--json").row["number"] == 2


def test_damage_is_reported_with_the_way_out(anima, home):
    say(anima, "One.")
    say(anima, "My cat is called Miso.")
    whole = (home / LOG_NAME).read_bytes()
    (home / LOG_NAME).write_bytes(whole[:-8192] + bytes(8192))
    for command in (["say", "Hello?"], ["verify"], ["backup"]):
        assert "`anima restore`" in anima(*command).error
    mended = anima("restore", "--json").row
    assert (mended["backup"], mended["messages"]) == (1, 2)
    assert anima("verify").status == 0
    assert anima("recall", "--json", "Miso").row["hits"]


def test_going_back_needs_consent_and_what_was_left_behind_can_be_forgotten(anima, home):
    say(anima, "One.")
    say(anima, "The word is zorblax.")
    assert "--yes" in anima("restore", 1).error
    assert "`anima restore 2` undoes this" in anima("restore", 1, "--yes").out
    assert anima("forget", "--json", "--yes", "--matching", "a typo").row == {"forgotten": 0}
    assert anima("forget", "--matching", "zorblax").status
    assert anima("forget", "--json", "--yes", "--matching", "zorblax").row == {"forgotten": 1}
    assert not [path for path in home.rglob("*.db*") if b"zorblax" in path.read_bytes()]


def test_a_card_is_adopted_and_a_bad_one_creates_nothing(anima, home, tmp_path):
    (card := tmp_path / "card.txt").write_text(json.dumps(CARD)[:-1])
    assert "not valid JSON" in anima("import", card).error
    assert not home.exists()
    card.write_text(json.dumps(CARD))
    told = anima("import", card).out
    assert told.endswith(f"Mira: {CARD['first_mes']}\n")
    anima("persona", "set", "examples", "Mira: Mind the step.")
    assert anima("persona", "get", "examples").out == "Mira: Mind the step.\n"
    assert anima("persona", "get", "--json").row["greeting"] == CARD["first_mes"]
    assert anima("persona", "get", "--json").row["persona"].startswith("Mira keeps a lighthouse.")


def test_beside_the_app(anima, home, inbox, tmp_path):
    with Runtime(home, inbox):
        inbox.next(notices.Ready)
        say(anima, "Hello.")
        assert not shelf.listed(home)
        assert anima("export", "--json", tmp_path / "a.anima").row["messages"] == 2
        assert anima("backup").status == 0
        assert "quit it first" in anima("restore", "--yes").error


@pytest.mark.parametrize("throwaway", [False, True])
def test_the_app_backs_up_unless_it_is_a_throwaway(home, offline_models, inbox, monkeypatch, throwaway):
    monkeypatch.setattr(keeping, "QUIET_S", 0.0)
    with Runtime(home, inbox, clock=AdjustableClock(datetime.now().astimezone()) if throwaway else None):
        inbox.next(notices.Ready)
    assert len(shelf.listed(home)) == (not throwaway)


def test_the_app_tells_of_a_failed_backup_and_lives_on(home, offline_models, inbox, monkeypatch):
    monkeypatch.setattr(keeping, "QUIET_S", 0.0)
    operations.write(home, methodcaller("catch_up"))
    (home / shelf.BACKUPS).write_text("in the way")
    with Runtime(home, inbox) as app:
        assert "daily backup failed" in inbox.next(notices.Trouble).cause
        assert app.send("Hello.", "plain").replied.result()
