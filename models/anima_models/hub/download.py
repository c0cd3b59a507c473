"""The models folder, and single files from the hub. A file has its final name only once it is whole and checked."""

import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from anima_engine.errors import AnimaError
from anima_models.hub.progress import OnProgress, Watcher

LOCK_POLL_S = 0.25


def models_folder() -> Path:
    """Where downloaded models live, for every companion of this user."""
    chosen = os.environ.get("ANIMA_MODELS")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_cache_path("anima", appauthor=False)


def cached_file(repo: str, filename: str) -> Path | None:
    """The file, if it has been downloaded. Never connects."""
    path = _place(repo, filename)
    return path if path.is_file() else None


def fetch_file(
    repo: str, filename: str, on_progress: OnProgress | None = None, cancel: threading.Event | None = None
) -> Path:
    """The file, downloaded first if it is not here yet. Raises AnimaError."""
    if path := cached_file(repo, filename):
        return path
    from anima_models.hub import transfer

    path, watcher = _place(repo, filename), Watcher(on_progress, cancel)
    with sole_writer(path, watcher):
        if not path.is_file():
            with transfer.connect(watcher) as client:
                wanted = {path: transfer.describe(client, repo, filename)}
                require_space(path.parent, transfer.bytes_missing(wanted))
                transfer.download(client, wanted, watcher)
    return path


@contextmanager
def sole_writer(path: Path, watcher: Watcher) -> Iterator[None]:
    """Wait until no other thread or process is making `path`, and word the file system's errors for the user."""
    import filelock

    lock = filelock.FileLock(f"{path}.lock")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        while not lock.is_locked:
            try:
                lock.acquire(timeout=LOCK_POLL_S)
            except filelock.Timeout:
                watcher.tell("waiting", 0, 0)
        yield
    except OSError as error:
        raise AnimaError(f"Cannot write to the models folder {models_folder()}: {error.strerror or error}.") from error
    finally:
        lock.release()


def require_space(folder: Path, needed_bytes: int) -> None:
    free_bytes = shutil.disk_usage(folder).free
    if free_bytes < needed_bytes:
        raise AnimaError(
            f"Not enough disk space: the model needs {needed_bytes / 1e6:,.0f} MB in {models_folder()} and "
            f"{free_bytes / 1e6:,.0f} MB are free. Free some, or set ANIMA_MODELS to a folder on another disk."
        )


def _place(repo: str, filename: str) -> Path:
    return models_folder() / "files" / repo / filename
