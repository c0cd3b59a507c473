"""The command line's speed on a new companion and on an old one, and what a companion costs while it is idle.

    python benchmarks/commands.py [--runs 5] [--days 365] [--idle-s 125]

Each command is a new process, and its figures are medians. The idle figures leave out the window.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median

import psutil

from anima_desktop.runtime import Runtime, notices

SAY = ["say", "I walked to the harbour this morning.", "--voice", "plain"]
UNLOADED_AFTER_S = 125
TARGETS_S = {"--help": 0.15, "status": 0.7, "log": 0.7}


def timed(command: list[str], runs: int) -> tuple[float, float]:
    """Wall and CPU seconds."""
    walls, cpus = [], []
    for _ in range(runs):
        began, before = time.perf_counter(), os.times()
        subprocess.run([sys.executable, *command], check=True, capture_output=True)
        after = os.times()
        walls.append(time.perf_counter() - began)
        cpus.append(after.children_user + after.children_system - before.children_user - before.children_system)
    return median(walls), median(cpus)


def anima(home: Path, *arguments: str) -> list[str]:
    return ["-m", "anima_desktop", "--home", str(home), *arguments]


def row(label: str, command: list[str], runs: int) -> None:
    wall_s, cpu_s = timed(command, runs)
    target_s = next((target for name, target in TARGETS_S.items() if name in command), "")
    print(f"{label:<44}{wall_s:>8.2f}{cpu_s:>8.2f}{target_s:>10}", flush=True)


def live_a_past(home: Path, days: int) -> None:
    """A message a day, and then an hour with nothing running."""
    end = datetime.now().astimezone() - timedelta(hours=1)
    lines = [{"at": (end - timedelta(days=n)).isoformat(), "say": f"Day {n} was mild."} for n in range(days, -1, -1)]
    script = home.with_suffix(".jsonl")
    script.write_text("\n".join(map(json.dumps, lines)))
    timed(anima(home, "simulate", str(script)), 1)


def resident(home: Path, idle_s: float) -> None:
    """In a process of its own, so that the time to be ready includes the engine's imports."""
    ready, process, began = threading.Event(), psutil.Process(), time.perf_counter()
    with Runtime(home, lambda notice: ready.set() if isinstance(notice, notices.Ready) else None) as runtime:
        print(f"{'The home is claimed after':<44}{time.perf_counter() - began:>8.2f}")
        ready.wait()
        print(f"{'Ready after':<44}{time.perf_counter() - began:>8.2f}{time.process_time():>8.2f}{2.5:>10}")
        runtime.configure(voice="plain", voice_idle_minutes=1)
        runtime.send(SAY[1]).replied.result()
        row("say, handed to the running app", anima(home, *SAY), 5)
        row("status, beside the running app", anima(home, "status"), 5)
        talking_bytes = process.memory_info().rss
        time.sleep(UNLOADED_AFTER_S)
        wakes, cpu_s = wake_ups(process), time.process_time()
        time.sleep(idle_s)
        share, rate = (time.process_time() - cpu_s) / idle_s, (wake_ups(process) - wakes) / idle_s
        print(f"Idle: {share:.3%} of a core (target 0.05%), {rate:.2f} wake-ups a second (0.5)")
        print(f"Memory: {talking_bytes / 1e6:.0f} MB while talking, {process.memory_info().rss / 1e6:.0f} MB idle")


def wake_ups(process: psutil.Process) -> int:
    """Linux counts them for each thread."""
    threads = [psutil.Process(thread.id) for thread in process.threads()] if psutil.LINUX else [process]
    return sum(thread.num_ctx_switches().voluntary for thread in threads)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--idle-s", type=float, default=125)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        new, old = Path(folder, "new"), Path(folder, "old")
        live_a_past(new, 0)
        live_a_past(old, options.days)
        print(f"{'':<44}{'wall s':>8}{'CPU s':>8}{'target s':>10}")
        row("Python alone", ["-c", ""], options.runs)
        row("--help", anima(new, "--help"), options.runs)
        for age, home in (("new", new), (f"{options.days} days old", old)):
            for arguments in (["status"], ["log", "-n", "50"], ["timeline"], ["verify"]):
                row(f"{' '.join(arguments)}, {age}", anima(home, *arguments), options.runs)
            row(f"say with the plain voice, {age}", anima(home, *SAY), options.runs)
        resident(old, options.idle_s)


if __name__ == "__main__":
    main()
