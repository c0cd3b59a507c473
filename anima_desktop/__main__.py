"""The `anima` command."""

import gc
import os
import sys

OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""Importing the engine makes objects by the hundred thousand, and hardly any garbage."""


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small, and a pool of threads is slow to start
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    from anima_desktop.cli.main import INTERRUPTED, run

    status = run(sys.argv[1:])
    if status == INTERRUPTED:
        os._exit(status)  # without waiting for a thread that is still compiling; the log is whole at every moment
    gc.freeze()  # so that shutting down does not walk through all those objects again
    sys.exit(status)


if __name__ == "__main__":
    main()
