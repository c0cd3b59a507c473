"""Times backups, the check at start, forgetting, export, import and salvage on a companion that has lived a year.

python benchmarks/keeping.py [DAYS]
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import cycle
from pathlib import Path

from anima_engine.companion import Companion
from anima_engine.keeping import archive, backups, damage, exporting, restoring
from anima_engine.lab.lives import Lab
from anima_engine.lab.scenarios import pool
from anima_engine.log.database import LOG_NAME
from anima_models.appraisal import LearnedAppraiser

MESSAGES_A_DAY = 5


@contextmanager
def timed(what: str) -> Iterator[None]:
    wall_s, cpu_s = time.perf_counter(), time.process_time()
    yield
    print(f"{what:<44}{time.perf_counter() - wall_s:>7.2f} s{time.process_time() - cpu_s:>7.2f} s of CPU", flush=True)


def main(folder: Path, days: int) -> None:
    home, lab, now = folder / "home", Lab(LearnedAppraiser(), None), datetime.fromisoformat("2026-01-01T18:00+01:00")
    texts = cycle([*pool("warm"), *pool("answers")])
    with Companion(home, lab, clock=lambda: now, seed=1) as companion:
        for message in range(days * MESSAGES_A_DAY):
            now += timedelta(minutes=1) if message % MESSAGES_A_DAY else timedelta(days=1, minutes=1 - MESSAGES_A_DAY)
            companion.say(next(texts))
        last = companion.hear("The word is zorblax.").message or 0
        print(f"{companion.state.seq:,} events, {(home / LOG_NAME).stat().st_size / 1e6:.0f} MB")
    with timed("opening, as it was closed"):
        Companion(home, lab).close()
    (home / damage.SEAL_NAME).unlink(missing_ok=True)
    with timed("opening, with the check"):
        Companion(home, lab).close()
    with timed("a verified backup"):
        backups.back_up(home)
    with Companion(home, lab, clock=lambda: now) as companion, timed("forgetting what a backup holds"):
        companion.forget([last])
    for ending in (".anima", ".md", ".jsonl"):
        with timed(f"export {ending}"):
            exporting.export(home, folder / f"out{ending}")
    print(f"the archive has {(folder / 'out.anima').stat().st_size / 1e6:.0f} MB")
    with timed("import .anima"):
        archive.import_companion(folder / "out.anima", folder / "moved")
    with (home / LOG_NAME).open("r+b") as file:
        file.seek(-1_000_000, 2)
        file.write(bytes(1_000_000))
    with timed("mending, with the last megabyte zeroed"):
        restoring.restore(home)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 365)
