"""Which build of torch suits this machine."""

import subprocess
import sys
from functools import cache

from msgspec import Struct

VERSION = "2.13.0"
PUBLISHER = "https://download.pytorch.org/whl"
"""Builds with a label, such as `+cpu`, are not on PyPI."""

# What CUDA 13 runs on.
OLDEST_DRIVER = 580
OLDEST_CAPABILITY = 7.5


class Build(Struct, frozen=True):
    """The sizes are of all the training libraries. Those of Linux without a GPU are measured, the rest estimates."""

    label: str
    download_mb: int
    disk_mb: int

    @property
    def requirement(self) -> str:
        return f"torch=={VERSION}+{self.label}" if self.label else f"torch=={VERSION}"

    @property
    def index(self) -> str:
        return f"{PUBLISHER}/{self.label}"


@cache
def suitable() -> Build:
    """PyPI's build is for CUDA on Linux, for the processor on Windows, and for both it and the GPU on macOS."""
    if sys.platform == "linux":
        return Build("", 3000, 5500) if _has_cuda() else Build("cpu", 250, 1000)
    return Build("cu130", 2000, 3500) if _has_cuda() else Build("", 200, 800)


def _has_cuda() -> bool:
    try:
        cards = subprocess.check_output(
            ["nvidia-smi", "--query-gpu=driver_version,compute_cap", "--format=csv,noheader"],
            stderr=subprocess.DEVNULL,
            text=True,
            timeout=10,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        return any(
            int(driver.split(".")[0]) >= OLDEST_DRIVER and float(capability) >= OLDEST_CAPABILITY
            for driver, capability in (card.split(",") for card in cards.splitlines())
        )
    except (OSError, subprocess.SubprocessError, ValueError):
        return False
