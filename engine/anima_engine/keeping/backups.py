"""Making backups, and taking forgotten text out of them."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from sqlalchemy import select

from anima_engine.errors import AnimaError
from anima_engine.history import History
from anima_engine.keeping import copies, damage, disk, shelf
from anima_engine.keeping.shelf import Backup, Occasion
from anima_engine.log import erasure
from anima_engine.log.database import Database
from anima_engine.log.schema import payloads

_TEXTS = select(payloads.c.id, payloads.c.text).order_by(payloads.c.id.desc())


def back_up(home: Path | str, occasion: Occasion = "manual", now: datetime | None = None) -> Backup:
    """Make a verified backup, then thin out the older ones. It only reads the log, so it works beside the app."""
    home = Path(home)
    History.open(home).close()
    with disk.explained(f"back up {home}"), shelf.locked(home) as scratch:
        made = shelve(home, home, scratch, occasion, now)
        for old in shelf.surplus(shelf.listed(home)):
            shelf.discard(home, old.folder)
        return made


def back_up_if_due(home: Path | str, now: datetime | None = None) -> Backup | None:
    now = now or datetime.now().astimezone()
    return back_up(home, "daily", now) if shelf.is_due(Path(home), now) else None


def shelve(home: Path, source: Path, scratch: Path, occasion: Occasion, now: datetime | None) -> Backup:
    """Under the shelf's lock: add a copy of the log in `source` to the backups of `home`."""
    copy = disk.private_folder(scratch) / "copy"
    try:
        copies.copy_log(source, copy)
        return shelf.put(home, copy, occasion, now or datetime.now().astimezone())
    finally:
        disk.remove(copy)


@contextmanager
def forgetting(database: Database, doomed: Collection[int], now: datetime, aside: damage.Aside) -> Iterator[None]:
    """Around an erasure. Every copy that may hold the text goes before it, and a new backup follows it, `aside`.

    In that order, a crash at any point leaves no copy that could bring back what the log has forgotten.
    """

    def replace() -> None:
        with suppress(AnimaError), _clearing(home) as scratch:  # else the daily backup reports its own failure
            shelve(home, home, scratch, "forgetting", now)

    home = database.home
    with ExitStack() as afterwards, _clearing(home):
        if tainted := _tainted(database, doomed):
            damage.check(database)  # else the only whole copies could go
            afterwards.callback(aside, replace)
        for folder in (*tainted, *shelf.damaged(home)):
            shelf.discard(home, folder)
        yield


def holding(home: Path, text: str) -> list[Path]:
    """The backups that hold a text, and the damaged files that may."""
    found = shelf.damaged(home)
    for backup in shelf.listed(home):
        with suppress(AnimaError), closing(Database(backup.folder, write=False)) as copy:
            if not erasure.holding(copy, text):
                continue
        found.append(backup.folder)
    return found


def delete(home: Path, folders: Collection[Path]) -> None:
    """Those that `holding` gave. A new backup is made first, so they go only if the log is whole."""
    with _clearing(home) as scratch:
        shelve(home, home, scratch, "forgetting", None)
        for folder in folders:
            shelf.discard(home, folder)


@contextmanager
def _clearing(home: Path) -> Iterator[Path]:
    with disk.explained(f"clear the backups of {home}"), shelf.locked(home) as scratch:
        yield scratch


def _tainted(database: Database, doomed: Collection[int]) -> list[Path]:
    """A backup is clean if all its text is still to be in the log. A life that a restore left behind is not."""
    if not (backups := shelf.listed(database.home)):
        return []
    going = set(doomed)
    staying = {(payload, hash(text)) for payload, text in database.connection.execute(_TEXTS) if payload not in going}

    def is_clean(backup: Backup) -> bool:
        with (
            suppress(AnimaError),
            closing(Database(backup.folder, write=False)) as copy,
            copy.connection.execute(_TEXTS) as rows,
        ):
            kept = all((payload, hash(text)) in staying for payload, text in rows)
            return kept and not copies.unscrubbed(copy, "Forgotten", "ReplyRegenerated", "ReplyEdited")
        return False

    return [backup.folder for backup in backups if not is_clean(backup)]
