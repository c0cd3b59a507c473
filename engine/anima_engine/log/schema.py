"""The tables of the log file."""

from sqlalchemy import Boolean, Column, ForeignKey, Index, Integer, LargeBinary, MetaData, Table, Text

FORMAT_VERSION = 2
"""After a release, any change to a table or a type of event needs the next, and its entry in `revisions.py`."""
APPLICATION_ID = int.from_bytes(b"ANMA")

metadata = MetaData()

events = Table(
    "events",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("at_s", Integer, nullable=False, index=True),
    Column("offset_s", Integer, nullable=False),
    Column("cause", Integer),
    Column("type", Text, nullable=False, index=True),
    Column("crc", Integer, nullable=False),
    Column("body", LargeBinary, nullable=False),
)

payloads = Table(
    "payloads",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("seq", Integer, nullable=False),
    Column("kind", Text, nullable=False),
    Column("at_s", Integer, nullable=False),
    Column("offset_s", Integer, nullable=False),
    Column("chat", Integer, nullable=False),
    Column("private", Boolean, nullable=False),
    Column("crc", Integer, nullable=False),
    Column("text", Text, nullable=False),
    Index("ix_payloads_chat", "chat"),
    sqlite_autoincrement=True,  # events still name erased ids, so none may be used again
)

sources = Table(
    "sources",
    metadata,
    Column("source", ForeignKey("payloads.id", ondelete="CASCADE"), primary_key=True),
    Column("payload", ForeignKey("payloads.id", ondelete="CASCADE"), primary_key=True, index=True),
    sqlite_with_rowid=False,
)

pictures = Table(
    "pictures",
    metadata,
    Column("payload", ForeignKey("payloads.id", ondelete="CASCADE"), primary_key=True),
    Column("png", LargeBinary, nullable=False),
)

head = Table(
    "head",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("commits", Integer, nullable=False),
    Column("needs_wal", Boolean, nullable=False),
)

checkpoints = Table(
    "checkpoints",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("shape", Integer, nullable=False),
    Column("state", LargeBinary, nullable=False),
)
