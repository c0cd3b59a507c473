"""The model's state after the persona and the examples, kept on disk so that a cold start need not read them again.

The file holds nothing of the conversation. It is derived from the names and the persona, so only its owner may read it.
"""

import hashlib
import os
import tempfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

CHECK_BYTES = 4


def key_for(model_file: Path, runtime: str, tokens: Sequence[int]) -> bytes:
    """Changes with anything that changes the state."""
    status = model_file.stat()
    return hashlib.sha256(repr((status.st_size, status.st_mtime_ns, runtime, list(tokens))).encode()).digest()


def load(file: Path, key: bytes) -> bytes | None:
    with suppress(OSError), file.open("rb") as stream:
        if stream.read(len(key)) == key:
            check, state = stream.read(CHECK_BYTES), stream.read()
            return state if check == _check(state) else None
    return None


def save(file: Path, key: bytes, state: bytes) -> None:
    """A folder that cannot be written only makes the next start slower."""
    with suppress(OSError):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        erase(file)
        handle, unfinished = tempfile.mkstemp(prefix=file.name, dir=file.parent)
        with os.fdopen(handle, "wb") as stream:
            stream.writelines([key, _check(state), state])
        Path(unfinished).replace(file)


def erase(file: Path) -> None:
    """Also whatever a killed process left half written."""
    for found in file.parent.glob(f"{file.name}*"):
        found.unlink(missing_ok=True)


def _check(state: bytes) -> bytes:
    return zlib.crc32(state).to_bytes(CHECK_BYTES)
