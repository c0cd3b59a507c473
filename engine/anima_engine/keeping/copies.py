"""One verified copy of a log, taken while its writer goes on."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import exists, select

from anima_engine.history import History
from anima_engine.keeping import disk
from anima_engine.log.database import LOCK_NAME, LOG_NAME, Database, LogDamaged
from anima_engine.log.schema import events
from anima_engine.memory import tables
from anima_engine.memory.memory import Memory


def copy_log(home: Path, into: Path) -> None:
    """Make the new folder `into` a home with the same life. Raises LogDamaged unless the copy is whole."""
    with History.open(home) as history:
        database = history.database
        disk.need_room(disk.private_folder(into), database.path.stat().st_size)
        (into / LOG_NAME).touch(0o600)
        database.copy_file(into / LOG_NAME)
    try:
        if verify(into):
            _finish_forgetting(into)
    except LogDamaged as error:
        raise LogDamaged(error.args[0].replace(str(into), str(home))) from error
    disk.sync(into / LOG_NAME)


def verify(folder: Path) -> bool:
    """Check a log that nobody else writes to. Returns whether a forgetting in it was cut short."""
    try:
        with History.open(folder) as history:
            history.verify()
            if not tables.present(history.database)[1]:
                return False
            cut_short = unscrubbed(history.database, "Forgotten")
        with closing(sqlite3.connect(folder / LOG_NAME)) as raw:  # SQLite's own check passes over the word index
            raw.execute(f"INSERT INTO {tables.WORD_INDEX}({tables.WORD_INDEX}) VALUES ('integrity-check')")
    except (sqlite3.DatabaseError, TypeError, ValueError, LookupError) as error:
        if isinstance(error, sqlite3.OperationalError) and not is_damage(error):
            raise OSError(str(error)) from error
        raise LogDamaged(f"{folder / LOG_NAME} is damaged: it holds values that no log has") from error
    return cut_short


def is_damage(error: BaseException | None) -> bool:
    """Whether an error of SQLite's tells of the file, and not of a lock, a permission or the disk's room."""
    if not isinstance(error, sqlite3.OperationalError):
        return False
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)  # text that is not UTF-8 has no code
    return code in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_IOERR_READ, sqlite3.SQLITE_IOERR_CORRUPTFS)


def unscrubbed(database: Database, *erasures: str) -> bool:
    """Whether the word index may still hold words that events of these types erased."""
    if not tables.present(database)[1]:
        return False
    since = select(tables.marks.c.scrubbed).scalar_subquery()
    return bool(database.connection.scalar(select(exists().where(events.c.type.in_(erasures), events.c.seq > since))))


def _finish_forgetting(folder: Path) -> None:
    with closing(Database(folder, write=True)) as database:
        Memory(database, None).scrub()
        database.pragma("journal_mode=DELETE")
    (folder / LOCK_NAME).unlink(missing_ok=True)
