"""The log file: what went wrong and where, never what anyone said."""

import logging
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from anima_desktop.system.folders import log_folder

LARGEST_BYTES = 500_000
OLD_FILES = 2


class _WithoutValues(logging.Formatter):
    """A record's arguments and an exception's text may quote a message, so only the places in the code are written."""

    def format(self, record: logging.LogRecord) -> str:
        said = record.msg if record.name.startswith("anima_") else f"{record.filename}, line {record.lineno}"
        lines = [f"{self.formatTime(record)} {record.levelname} {record.name}: {said}\n"]
        error = record.exc_info[1] if record.exc_info else None
        while error is not None:
            lines += [*traceback.format_tb(error.__traceback__), f"  {type(error).__qualname__}\n"]
            error = error.__cause__
        return "".join(lines).rstrip()


def log_file() -> Path:
    return log_folder() / "anima.log"


def start_logging() -> None:
    """Send every logger's warnings to the file. The command line does this before it starts the app."""
    handler: logging.Handler = logging.NullHandler()
    logging.raiseExceptions = False  # its report of a failed write would quote the record on standard error
    with suppress(OSError):
        log_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_file(), "a", LARGEST_BYTES, OLD_FILES, "utf-8", delay=True)
    handler.setFormatter(_WithoutValues())
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
