"""Tells whether a log and the write-ahead log beside it belong together. SQLite takes any pair, or the log alone.

Both answers come from the one row of `head`. Every commit counts it up, so a write-ahead log that knows of fewer
commits than the file is stale. And the file's own copy of the row says that it `needs_wal`, while the copy in the
write-ahead log says that it does not. So the file says so only while a part of it is in the write-ahead log.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from zlib import crc32

CHECKPOINT_BYTES = 8_000_000

COUNT = (
    "INSERT INTO head VALUES (1, 1, :needs_wal)"
    " ON CONFLICT (id) DO UPDATE SET commits = commits + 1, needs_wal = :needs_wal"
)


def wal_of(log: Path) -> Path:
    return log.with_name(f"{log.name}-wal")


def index_of(log: Path) -> Path:
    return log.with_name(f"{log.name}-shm")


def size_bytes(log: Path) -> int:
    """Of its write-ahead log, and 0 if it has none."""
    try:
        return wal_of(log).stat().st_size
    except OSError:
        return 0


def uri(log: Path, options: str) -> str:
    """as_uri puts the server of a Windows share where SQLite allows none."""
    return f"file://{log.absolute().as_uri().removeprefix('file:').replace('///', '/', 1)}?{options}"


def is_stale(log: Path) -> bool:
    """Whether the file alone is whole and later than the pair. Its old pages would otherwise be laid over it."""
    with (
        suppress(sqlite3.DatabaseError),
        closing(sqlite3.connect(uri(log, "immutable=1"), uri=True)) as alone,
        closing(sqlite3.connect(uri(log, "mode=ro"), uri=True)) as pair,
    ):
        pair.execute("PRAGMA writable_schema=ON")  # so that it reads a pair whose sizes disagree
        # In this order, a writer that goes on meanwhile only makes the pair later.
        return _progress(alone) > _progress(pair) and alone.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
    return False


def _progress(log: sqlite3.Connection) -> tuple[int, int]:
    """Its commits. Format 1 has only its events to go by, which a stale pair is less likely to give."""
    tables = {name for (name,) in log.execute("SELECT name FROM sqlite_master")}
    if "head" in tables:
        return int(log.execute("SELECT total(commits) FROM head").fetchone()[0]), 0
    last = "SELECT seq, crc, CAST(body AS BLOB) FROM events ORDER BY seq DESC LIMIT 1"
    seq, crc, body = ("events" in tables and log.execute(last).fetchone()) or (0, 0, b"")
    if crc != crc32(body or b""):
        raise sqlite3.DatabaseError("half of a checkpoint")
    return -1, seq
