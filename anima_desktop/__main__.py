"""The `anima` command."""

import os
import sys


def main() -> None:
    if getattr(sys, "frozen", False):
        from anima_models.child import run_if_child

        run_if_child()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small, and a pool of threads is slow to start
    from anima_desktop.cli.main import run

    sys.exit(run(sys.argv[1:]))


if __name__ == "__main__":
    main()
