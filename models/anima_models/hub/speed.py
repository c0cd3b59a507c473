"""How fast this machine would run a voice, estimated before there is a model to run.

Reading is bound by arithmetic and writing by memory, so a child process times one core at both. Each sample is shorter
than the system's time slice and only the quick ones count, so a busy moment changes little.
"""

import os
import platform
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress

import msgspec
from msgspec import Struct

from anima_models import child
from anima_models.hub.download import models_folder

FILE_NAME = "speed.json"
PATIENCE_S = 10.0
SQUARE = 256
"""The side of the matrices that are multiplied."""
SWEPT_BYTES, SAMPLE_BYTES = 2**27, 2**21
"""The whole is larger than a processor's cache."""
SAMPLES = 192
QUICK_SHARE = 0.25

OPERATIONS_PER_READ_BYTE = 2.8
"""Reading a token with a 4-bit model takes as long as this many operations for each byte of its file."""
READS_PER_WRITE = 3.2
"""Writing a token takes at least as long as reading this many."""
THREAD_GAIN = 0.85
"""The power of the thread count by which arithmetic gets faster."""
MOST_BANDWIDTH_GAIN = 1.6
"""What all cores together can draw from memory, as a multiple of what one can."""


class Core(Struct, frozen=True):
    machine: str
    measured_s: float
    operations_per_s: float
    bytes_per_s: float


class Speed(Struct, frozen=True):
    """In tokens a second."""

    reads: float
    writes: float


def estimate(core: Core, threads: int, file_bytes: float) -> Speed:
    gain = threads**THREAD_GAIN
    reads = core.operations_per_s * gain / (OPERATIONS_PER_READ_BYTE * file_bytes)
    return Speed(reads, min(reads / READS_PER_WRITE, core.bytes_per_s * min(gain, MOST_BANDWIDTH_GAIN) / file_bytes))


def machine() -> str:
    """Enough to notice that the models folder has moved to another computer."""
    return f"{platform.node()} {platform.machine()} {os.cpu_count()}"


def remembered() -> Core | None:
    try:
        core = msgspec.json.decode((models_folder() / FILE_NAME).read_bytes(), type=Core)
    except (OSError, msgspec.DecodeError):
        return None
    return core if core.machine == machine() else None


def remember(core: Core) -> None:
    """A folder that cannot be written costs only another measurement."""
    with suppress(OSError):
        models_folder().mkdir(parents=True, exist_ok=True)
        (models_folder() / FILE_NAME).write_bytes(msgspec.json.encode(core))


def measure() -> Core | None:
    """None if the child did not answer in time."""
    with suppress(OSError, subprocess.TimeoutExpired, msgspec.DecodeError):
        process = child.start(__name__)
        try:
            return msgspec.json.decode(process.communicate(timeout=PATIENCE_S)[0], type=Core)
        finally:
            child.end(process)
    return None


def _quick_s(work: Callable[[int], object]) -> float:
    times = []
    for sample in range(SAMPLES):
        begun_s = time.perf_counter()
        work(sample)
        times.append(time.perf_counter() - begun_s)
    return sorted(times)[int(QUICK_SHARE * SAMPLES)]


def _time_one_core() -> Core:
    import numpy as np

    square, product = np.ones((2, SQUARE, SQUARE), np.float32)
    parts = np.ones((SWEPT_BYTES // SAMPLE_BYTES, SAMPLE_BYTES // 8), np.uint64)
    other = square.copy()  # NumPy takes a short cut for a matrix times itself
    multiplying_s = _quick_s(lambda _: np.matmul(square, other, out=product))
    sweeping_s = _quick_s(lambda sample: parts[sample % len(parts)].sum())
    return Core(machine(), time.time(), 2 * SQUARE**3 / multiplying_s, SAMPLE_BYTES / sweeping_s)


if __name__ == "__main__":
    os.write(1, msgspec.json.encode(_time_one_core()))
