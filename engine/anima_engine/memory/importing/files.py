"""Opens a chat file or an export's archive, and tells its kind from its content."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path, PureWindowsPath
from typing import IO

from anima_engine.keeping import zips
from anima_engine.memory.importing import chatgpt, sillytavern
from anima_engine.memory.importing.message import Malformed, Message

MAX_ARCHIVE_BYTES = 50_000_000_000
"""Unpacked. An export holds the user's pictures and recordings too, which are never read."""
MAX_CHATS_BYTES = 2_000_000_000
OPENING_BYTES = 65536

OnProgress = Callable[[int, int], None]
"""Takes how much is done, and the total."""

_CONVERSATIONS = re.compile(r"conversations([-_ ]?\d+)?\.json", re.IGNORECASE)
_FIRST_KNOWN_FIELD = re.compile(
    rb'"(?:(mes|is_user|chat_metadata|user_name|character_name)|mapping|conversations|current_node|create_time)"\s*:'
)
_EMPTY_EXPORT = re.compile(rb"(\xef\xbb\xbf)?\s*\[\s*\]\s*")


def read_messages(path: Path, on_progress: OnProgress) -> Iterator[Message]:
    """Progress is in bytes. Raises AnimaError, which names the place."""
    with zips.importing(path), path.open("rb") as file:
        try:
            if file.peek(2).startswith(b"PK"):
                yield from _in_archive(path, on_progress)
            else:
                size = path.stat().st_size
                _refuse_past(MAX_CHATS_BYTES, size, "the file is")
                yield from _in_file(file, on_progress, 0, size)
        except Malformed as error:
            raise zips.Refused(error) from None


def _in_archive(path: Path, on_progress: OnProgress) -> Iterator[Message]:
    with zips.opened(path) as archive:
        chats = [each for each in archive.infolist() if _CONVERSATIONS.fullmatch(PureWindowsPath(each.filename).name)]
        total, before = sum(member.file_size for member in chats), 0
        _refuse_past(MAX_ARCHIVE_BYTES, sum(member.file_size for member in archive.infolist()), "it unpacks to")
        _refuse_past(MAX_CHATS_BYTES, total, "its conversations unpack to")
        if not chats:
            raise Malformed("the archive holds no conversations.json, so it is not a ChatGPT export")
        zips.check(chats, MAX_CHATS_BYTES)
        for member in sorted(chats, key=lambda member: (len(member.filename), member.filename)):
            try:
                with archive.open(member) as unpacked:
                    yield from _in_file(unpacked, on_progress, before, total)
            except Malformed as error:
                raise Malformed(f"{member.filename}, {error}") from None
            before += member.file_size


def _in_file(file: IO[bytes], on_progress: OnProgress, before: int, total: int) -> Iterator[Message]:
    opening = file.read(OPENING_BYTES)
    file.seek(0)
    field = _FIRST_KNOWN_FIELD.search(opening)
    if field is None and not _EMPTY_EXPORT.fullmatch(opening):
        raise Malformed(_why_unknown(opening))
    for message in sillytavern.messages(file) if field and field[1] else chatgpt.messages(file):
        on_progress(before + file.tell(), total)
        yield message


def _why_unknown(opening: bytes) -> str:
    if not opening.strip():
        return "the file is empty"
    if opening.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "line 1: it is UTF-16 text: save the file as UTF-8"
    return "line 1: this is neither a SillyTavern chat (.jsonl) nor a ChatGPT export (.zip or conversations.json)"


def _refuse_past(limit_bytes: int, size_bytes: int, subject: str) -> None:
    if size_bytes > limit_bytes:
        raise Malformed(f"{subject} {size_bytes / 1e9:,.1f} GB, which is past the limit of {limit_bytes // 10**9} GB")
