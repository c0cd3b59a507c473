"""Where Anima keeps things."""

import os
from pathlib import Path

import platformdirs


def default_home() -> Path:
    return platformdirs.user_data_path("anima", appauthor=False)


def home_folder(chosen: str | None = None) -> Path:
    """The chosen folder, else ANIMA_HOME, else the platform's."""
    chosen = chosen or os.environ.get("ANIMA_HOME")
    return Path(os.path.expanduser(chosen)).absolute() if chosen else default_home()  # noqa: PTH111  (Path's raises)


def log_folder() -> Path:
    return platformdirs.user_log_path("anima", appauthor=False)
