"""Resumable, checked downloads over the Hugging Face hub's file protocol.

The requests carry no token and nothing about the user or the machine. The hub names a file's checksum in its ETag:
SHA-256 for a large file, and git's blob hash for a small one.
"""

import hashlib
import os
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import httpx
from msgspec import Struct

from anima_engine.errors import AnimaError
from anima_models.hub.patience import PatientTransport
from anima_models.hub.progress import Watcher
from anima_models.network import transport_to

CONNECT_TIMEOUT_S = 5.0
READ_TIMEOUT_S = 20.0
RETRY_PAUSES_S = (0.2, 1.0, *[2.0] * 30)
"""Between tries that bring no new bytes: time for Wi-Fi to return after sleep. New bytes start the list again."""
REPORT_EVERY_S = 0.1
SHA256_DIGITS = 64


class NotServed(AnimaError):
    """The hub answered, but has no such file for us."""


class Remote(Struct, frozen=True):
    url: str
    size: int
    checksum: str


@contextmanager
def connect(watcher: Watcher | None = None) -> Iterator[httpx.Client]:
    """A client for the hub that `HF_ENDPOINT` names, with the network's errors worded for the user."""
    if os.environ.get("HF_HUB_OFFLINE", "").lower() in {"1", "true", "yes", "on"}:
        raise AnimaError("The model is not on this machine, and HF_HUB_OFFLINE forbids downloading it.")
    endpoint = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
    try:
        with httpx.Client(
            base_url=endpoint,
            transport=PatientTransport(transport_to(endpoint), watcher),
            headers={"User-Agent": "anima-desktop", "Accept-Encoding": "identity"},
            timeout=httpx.Timeout(READ_TIMEOUT_S, connect=CONNECT_TIMEOUT_S),
            follow_redirects=True,
        ) as client:
            yield client
    except httpx.HTTPStatusError as error:
        raise AnimaError(f"{endpoint} answered with error {error.response.status_code}. Try again later.") from error
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = str(error) or type(error).__name__
        raise AnimaError(f"Cannot reach {endpoint} to download the model ({cause}). Check the network.") from error


def describe(client: httpx.Client, repo: str, filename: str, revision: str = "main") -> Remote:
    """Ask for a file's size and checksum."""
    url = f"/{repo}/resolve/{revision}/{filename}"
    response = client.head(url)
    if response.status_code in {401, 403, 404}:
        raise NotServed(f"The model hub does not serve {repo}/{filename} (error {response.status_code}).")
    response.raise_for_status()
    # A large file redirects to a store whose own ETag is no checksum. The redirect carries the real one.
    tags = [step.headers["X-Linked-ETag"] for step in response.history if "X-Linked-ETag" in step.headers]
    checksum = re.search(r"[0-9a-f]{64}|[0-9a-f]{40}", tags[0] if tags else response.headers.get("ETag", ""))
    if not checksum or "Content-Length" not in response.headers:
        raise AnimaError(f"The answer for {filename} did not come from a model hub. Does this network need a login?")
    return Remote(url, int(response.headers["Content-Length"]), checksum[0])


def bytes_missing(wanted: Mapping[Path, Remote]) -> int:
    return sum(
        max(0, remote.size - _size(_part(path, remote))) for path, remote in wanted.items() if not path.is_file()
    )


def download(client: httpx.Client, wanted: Mapping[Path, Remote], watcher: Watcher) -> None:
    """Bring each file to its path. The first report comes before any of their bytes."""
    total = sum(remote.size for remote in wanted.values())
    watcher.tell("downloading", total - bytes_missing(wanted), total)

    def report(earlier: int, size: int) -> None:
        watcher.tell("downloading", earlier + size, total)

    for path, remote in wanted.items():
        if not path.is_file():
            earlier = sum(other.size for done, other in wanted.items() if done.is_file())
            _download_checked(client, remote, path, partial(report, earlier))
    watcher.tell("downloading", total, total)


def _download_checked(client: httpx.Client, remote: Remote, path: Path, report: Callable[[int], None]) -> None:
    part = _part(path, remote)
    for _ in range(2):
        _fill(client, remote, part, report)
        if _checksum(part, remote) == remote.checksum:
            publish(part, path)
            for outdated in path.parent.glob(f"{path.name}.*.part"):
                outdated.unlink()
            return
        part.unlink()
    raise AnimaError(
        f"{path.name} arrived damaged twice (its checksum is wrong), so it was discarded. Try again later."
    )


def publish(finished: Path, path: Path) -> None:
    """Give a finished file its final name, so that not even a power cut leaves part of it there."""
    with finished.open("r+b") as file:
        os.fsync(file.fileno())
    finished.replace(path)


def _fill(client: httpx.Client, remote: Remote, part: Path, report: Callable[[int], None]) -> None:
    """Resume after each drop, for as long as the tries get further."""
    part.touch()
    pauses, furthest = iter(RETRY_PAUSES_S), _size(part)
    while _size(part) < remote.size:
        try:
            _append(client, remote, part, report)
            return
        except (httpx.TransportError, httpx.HTTPStatusError):
            if _size(part) > furthest:
                pauses, furthest = iter(RETRY_PAUSES_S), _size(part)
            if (pause := next(pauses, None)) is None:
                raise
            report(_size(part))
            time.sleep(pause)


def _append(client: httpx.Client, remote: Remote, part: Path, report: Callable[[int], None]) -> None:
    have = _size(part)
    with client.stream("GET", remote.url, headers={"Range": f"bytes={have}-"} if have else {}) as response:
        response.raise_for_status()
        with part.open("ab" if response.status_code == httpx.codes.PARTIAL_CONTENT else "wb") as file:
            reported_at = 0.0
            for chunk in response.iter_bytes():
                file.write(chunk)
                if file.tell() > remote.size:
                    return  # not the file that was described, as its checksum will show
                if time.monotonic() - reported_at > REPORT_EVERY_S:
                    reported_at = time.monotonic()
                    report(file.tell())


def _checksum(part: Path, remote: Remote) -> str:
    large = len(remote.checksum) == SHA256_DIGITS
    digest = hashlib.sha256() if large else hashlib.sha1(b"blob %d\0" % remote.size)
    with part.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest()


def _part(path: Path, remote: Remote) -> Path:
    """Named after the checksum, so that a file that changed on the hub is never resumed."""
    return path.with_name(f"{path.name}.{remote.checksum[:16]}.part")


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
