"""The frozen app's entry script: the `anima` command and, given `[-P] -m MODULE`, a Python for child processes."""

import os
import runpy
import sys

from anima_desktop.system.processor import Guard


def restore_environment() -> None:
    """Other programs, such as a file manager, must not load the app's libraries, nor the app another Qt's plugins."""
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so that a child of our own sets itself up again
    if sys.platform == "linux":
        os.environ.pop("QT_PLUGIN_PATH", None)
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original


def main() -> None:
    restore_environment()
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # as in a windowed program on Windows
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115, PTH123
    sys.meta_path.insert(0, Guard())
    match sys.argv[1:]:
        case ["-m", module, *arguments] | ["-P", "-m", module, *arguments]:
            sys.argv = [module, *arguments]
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case _:
            from anima_desktop.__main__ import main as anima

            anima()


if __name__ == "__main__":
    main()
