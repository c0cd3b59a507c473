"""Takes one Job from standard input and reports on standard output."""

import os
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

import psutil

from anima_models import child
from anima_models.training.job import Failed, Job

LOWEST_PRIORITY = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)


def main() -> None:
    out = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the messages
    psutil.Process().nice(LOWEST_PRIORITY)  # before any thread starts, as each has its own on Linux
    with suppress(OSError):  # Linux shares the processor between sessions first, and this child has its own
        Path("/proc/self/autogroup").write_text(str(LOWEST_PRIORITY))
    jobs: SimpleQueue[Job] = SimpleQueue()
    child.listen(jobs.put)
    try:
        from anima_models.training.trainer.fitting import fit

        for report in fit(jobs.get()):
            child.send(out, report)
    except Exception as error:
        cause = error.strerror if isinstance(error, OSError) and error.strerror else f"{type(error).__name__}: {error}"
        child.send(out, Failed(" ".join(cause.split())))
        os._exit(1)
    os._exit(0)


if __name__ == "__main__":
    main()
