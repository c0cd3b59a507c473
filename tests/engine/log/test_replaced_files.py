"""What a sync client or a careless copy does to the files of a log is noticed, and loses nothing."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from anima_engine.companion import Companion
from anima_engine.errors import AnimaError
from anima_engine.history import History
from anima_engine.keeping import backups
from anima_engine.keeping.restoring import restore

LOG, WAL, INDEX = "anima.db", "anima.db-wal", "anima.db-shm"
COPY = "import shutil, sys; shutil.copytree(*sys.argv[1:])"
READ = "import sys; from anima_engine.history import History\nwith History.open(sys.argv[1]) as h: h.verify()"


def said(home):
    with History.open(home) as history:
        history.verify()
        return [line.text for line in history.payloads.before(None, 1000) if line.kind == "user"]


@pytest.fixture
def copied(tmp_path_factory):
    """By another process, since closing a file drops this one's locks on it."""

    def copied(home):
        subprocess.run([sys.executable, "-c", COPY, home, copy := tmp_path_factory.mktemp("copy") / "home"], check=True)
        return copy

    return copied


def put(source, home, names):
    for name in names:
        shutil.copy(source / name, home / ".sync")
        (home / ".sync").replace(home / name)


@pytest.mark.parametrize("names", [(LOG, WAL), (LOG,), (WAL,), (LOG, WAL, INDEX, "writer.lock")], ids="+".join)
@pytest.mark.parametrize("copy_is", ["the same", "older"])
def test_files_that_are_replaced_while_it_runs_lose_no_message(house, copied, names, copy_is):
    house.say("One.")
    older = copied(house.home)
    house.say("Two.")
    put(older if copy_is == "older" else copied(house.home), house.home, names)
    house.say("Three.")
    assert said(copied(house.home)) == ["One.", "Two.", "Three."]
    with pytest.raises(AnimaError, match="already running"):
        Companion(house.home, house.lab)
    house.restart()
    assert said(house.home) == ["One.", "Two.", "Three."]
    assert not list(house.home.glob("damaged/*"))


def test_a_command_that_reads_the_new_files_first_does_no_harm(house, copied):
    house.say("One.", "Two.")
    put(copied(house.home), house.home, (LOG, WAL))
    subprocess.run([sys.executable, "-c", READ, house.home], check=True)
    house.say("Three.")
    house.close()
    assert said(house.home) == ["One.", "Two.", "Three."]


def test_files_that_are_deleted_come_back_by_the_time_it_closes(house):
    house.say("One.")
    for name in (LOG, WAL):
        (house.home / name).unlink()
    house.close()
    assert said(house.home) == ["One."]


def test_a_home_that_is_deleted_takes_no_message_and_stays_deleted(house):
    house.say("One.")
    shutil.rmtree(house.home)
    with pytest.raises(AnimaError, match="moved or deleted"):
        house.say("Two.")
    house.close()
    assert not house.home.exists()


def test_what_was_said_on_another_machine_is_set_aside(house, copied):
    house.say("One.")
    with Companion(other := copied(house.home), house.lab, clock=lambda: house.now) as elsewhere:
        elsewhere.say("On the laptop.")
    put(other, house.home, [LOG])
    (house.home / WAL).unlink()
    house.say("Two.")
    assert said(house.home) == ["One.", "Two."]
    assert [said(folder) for folder in house.home.glob("damaged/*")] == [["One.", "On the laptop."]]
    assert house.companion.set_aside == list(house.home.glob("damaged/*"))


@pytest.mark.parametrize("later", [1, 60], ids=["a message later", "many pages later"])
@pytest.mark.parametrize("restarted", [False, True])
def test_a_stale_write_ahead_log_does_not_take_a_newer_log_back(house, copied, later, restarted):
    house.say("One.")
    house.restart()
    house.say("Two.")
    stale = copied(house.home)
    if restarted:
        house.restart()
    house.say(*(messages := [f"Message {number}." for number in range(later)]))
    house.close()
    put(stale, house.home, [WAL])
    assert said(house.home) == ["One.", "Two.", *messages]
    house.open()
    house.say("Three.")
    house.close()
    assert said(house.home) == ["One.", "Two.", *messages, "Three."]


@pytest.mark.parametrize("run", ["first", "later", "after a forgetting", "after a checkpoint"])
def test_a_log_that_was_copied_alone_says_that_part_is_missing(house, copied, run):
    house.say("One.")
    if run == "later":
        house.restart()
    if run == "after a forgetting":
        house.companion.forget([house.say("Soon gone.").id])
    if run == "after a checkpoint":
        house.run(days=12)
        assert (house.home / WAL).stat().st_size < 9_000_000
        assert (house.home / LOG).stat().st_size > 500_000
    house.say("Two.")
    (copy := copied(house.home)).joinpath(WAL).rename(kept := copy.parent / WAL)
    (copy / INDEX).unlink()
    for opening in (lambda: History.open(copy), lambda: Companion(copy, house.lab)):
        with pytest.raises(AnimaError, match=r"part of .* is missing"):
            opening()
    kept.rename(copy / WAL)
    assert said(copy)[-1] == "Two."


def test_a_log_that_was_copied_alone_can_be_mended(house, copied):
    house.say("One.")
    house.restart()
    house.say("Two.")
    (copy := copied(house.home)).joinpath(WAL).unlink()
    restore(copy)
    assert said(copy) == ["One."]


def test_format_1_copied_alone_in_its_first_run_is_no_newborn(tmp_path, lab):
    with closing(sqlite3.connect(tmp_path / LOG)) as header_only:
        header_only.execute("PRAGMA journal_mode=WAL")
    with pytest.raises(AnimaError, match=r"part of .* is missing"):
        Companion(tmp_path, lab)


def test_a_write_ahead_log_alone_is_no_newborn(house, copied):
    house.say("One.")
    (copy := copied(house.home)).joinpath(LOG).unlink()
    with pytest.raises(AnimaError, match="only a part"):
        Companion(copy, house.lab)


def test_whole_copies_are_not_taken_for_parts(house, copied):
    house.say("One.")
    backup, crashed = backups.back_up(house.home), copied(house.home)
    with closing(sqlite3.connect(crashed / LOG)) as other_program:
        other_program.execute("SELECT count(*) FROM events").fetchall()
    assert not (crashed / WAL).exists()
    house.close()
    assert [said(folder) for folder in (backup.folder, crashed, copied(house.home))] == [["One."]] * 3
