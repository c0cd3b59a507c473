"""What a run shows of itself: how far it is, in its work folder, and its report, beside its adapter.

Both are files, so the window can follow a run that the command line started, and the other way round.
"""

from contextlib import suppress
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct

from anima_engine.learning import files
from anima_engine.learning.ledger import Run
from anima_models.training.gate import Sample

T = TypeVar("T")
Stage = Literal["preparing", "reading", "learning", "checking"]
Points = tuple[tuple[float, float], ...]
"""Each the share of the learning that was done, and a loss."""

STAGES: dict[Stage, str] = {
    "preparing": "Getting ready",
    "reading": "Reading the examples",
    "learning": "Learning",
    "checking": "Checking it against the present voice",
}
MILDER = "At full strength, what it learnt crowded out its variety or its moods. So this is a milder form of it."


class Curve(Struct, frozen=True):
    taught: Points = ()
    held_out: Points = ()


class Advance(Struct, frozen=True):
    stage: Stage = "preparing"
    share: float = 0.0
    """Of the whole run."""
    seconds_left: float = 0.0
    curve: Curve = Curve()


class Report(Struct, frozen=True):
    curve: Curve = Curve()
    samples: tuple[Sample, ...] = ()
    milder: bool = False


def lock(home: Path, timeout_s: float = 0.0) -> FileLock:
    return FileLock(home / files.LOCK, timeout=timeout_s, mode=0o600)


def is_running(home: Path) -> bool:
    with suppress(Timeout), lock(home):
        return False
    return True


def advance(home: Path, run: Run) -> Advance:
    return _read(_advance_file(home, run), Advance) or Advance()


def note_advance(home: Path, run: Run, now: Advance) -> None:
    """Nothing depends on it, and the folder is gone once the run has been stopped."""
    path = _advance_file(home, run)
    with suppress(OSError):
        path.with_suffix(".new").write_bytes(msgspec.json.encode(now))
        path.with_suffix(".new").replace(path)


def report(home: Path, run: Run) -> Report:
    return _read(files.report_file(home, run), Report) or Report()


def _advance_file(home: Path, run: Run) -> Path:
    return files.work_folder(home, run) / "advance.json"


def _read(path: Path, kind: type[T]) -> T | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (OSError, msgspec.DecodeError):
        return None
