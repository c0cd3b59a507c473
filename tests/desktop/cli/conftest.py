import io
import json
import subprocess
import sys
from typing import NamedTuple

import pytest

from anima_desktop.cli.main import run


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def row(self):
        [only] = self.rows
        return only

    @property
    def error(self):
        assert self.status != 0
        assert not self.out
        [line] = self.err.splitlines()
        return line


@pytest.fixture
def home(tmp_path):
    return tmp_path / "Абв 田中　Jérôme"


@pytest.fixture
def anima(home, offline_models, capsys, monkeypatch):
    """Runs a command line in this process."""
    monkeypatch.setenv("ANIMA_HOME", str(home))

    def anima(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        return Ran(run([str(argument) for argument in arguments]), *capsys.readouterr())

    return anima


@pytest.fixture
def spawn(home, offline_models):
    """Starts a command line as a process of its own."""

    def spawn(*arguments, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen([sys.executable, "-m", "anima_desktop", "--home", home, *arguments], **pipes | options)

    return spawn
