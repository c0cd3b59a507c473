"""How fast the frozen app starts, beside the same code from source. It needs Xvfb and xdotool.

python benchmarks/installed.py [PROGRAM]      # the default is what `make frozen` builds
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil

RUNS = 5
BUILT = Path(os.environ.get("ANIMA_BUILD") or Path(__file__).parents[1] / "build") / "app" / "anima-desktop" / "anima"


def status(command: list[str]) -> tuple[float, float]:
    began_s, before = time.monotonic(), os.times()
    subprocess.run([*command, "status"], check=True, stdout=subprocess.DEVNULL)
    return time.monotonic() - began_s, sum(os.times()[2:4]) - sum(before[2:4])


def window(command: list[str]) -> tuple[float, float]:
    began_s, search = time.monotonic(), ["xdotool", "search", "--onlyvisible", "--name", "^Anima$"]
    with subprocess.Popen(command) as app:
        while subprocess.run(search, capture_output=True).returncode:
            if app.poll() is not None:
                sys.exit("The app ended without a window.")
            time.sleep(0.02)
        taken = time.monotonic() - began_s, sum(psutil.Process(app.pid).cpu_times()[:2])
        app.terminate()
    return taken


def report(name: str, measure: Callable[[list[str]], tuple[float, float]], command: list[str]) -> None:
    wall_s, processor_s = map(statistics.median, zip(*(measure(command) for _ in range(RUNS)), strict=True))
    print(f"{name:<44}{wall_s:6.2f} s{processor_s:8.2f} s of processor time", flush=True)


def main(program: Path) -> None:
    if not program.exists():
        return print(f"There is no {program}: run `make frozen` first.")
    display = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with tempfile.TemporaryDirectory() as home, subprocess.Popen(display, stdout=subprocess.PIPE, text=True) as server:
        os.environ.update(DISPLAY=f":{server.stdout.readline().strip()}", QT_QPA_PLATFORM="xcb", ANIMA_HOME=home)
        try:
            for name, command in {"frozen": [str(program)], "source": [sys.executable, "-m", "anima_desktop"]}.items():
                for arguments in (["voice", "use", "plain"], ["say", "Hello."]):
                    subprocess.run([*command, *arguments], check=True, capture_output=True)
                report(f"`anima status`, {name}", status, command)
                report(f"Launch until the window shows, {name}", window, command)
        finally:
            server.terminate()
    return None


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else BUILT)
