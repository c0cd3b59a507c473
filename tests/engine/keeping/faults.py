"""What goes wrong in the fault simulator, `test_faults.py`.

A kill copies the home as it lies on the disk at some statement or file operation, and life goes on from the copy. A
full disk is the system's limit on the size of files. A failed read is one query that raises SQLite's I/O error.
Commands from a terminal come at some statement or file operation of the app's, on connections of their own. A voice
may die between any two characters, or stall.
"""

import os
import shutil
import sqlite3
import threading
import time
from contextlib import contextmanager

import pytest
from sqlalchemy import Engine, event

from anima_engine.log import database
from anima_engine.log.database import LOG_NAME
from anima_engine.ports import VoiceError

resource = pytest.importorskip("resource")

PAGE = 8192
FILE_OPERATIONS = ("replace", "unlink", "fsync", "rmdir")
WORDS = "That is good to know. The evening is a quiet one here."


class StalledVoice:
    name = "stalled"

    def __init__(self):
        self.begun = threading.Event()

    def write(self, brief, begun, attempt):
        self.begun.set()
        while True:
            time.sleep(0.002)
            yield ""


class DyingVoice:
    """It repeats the user's message, so that forgetting has its words to follow too."""

    name = "dying"

    def __init__(self, chance, tally):
        self.chance, self.tally = chance, tally

    def write(self, brief, begun, attempt):
        markers = [word.strip(".!") for word in brief.message.split() if word.startswith("zq")]
        words = "".join(f"So it is {marker} today. " for marker in markers) + WORDS
        yield from words[: self.chance.randrange(len(words))]
        self.tally["voice_died"] += 1
        raise VoiceError("the voice's process ended")


class Killed(BaseException):
    pass


class Faults:
    """Each of its contexts strikes once, `after` so many statements and file operations of a `World`."""

    @contextmanager
    def killed(self, after):
        def strike(_):
            image = self.folder / str(int(self.home.name) + 1)
            self.image = shutil.copytree(self.home, image, ignore=shutil.ignore_patterns("*-shm"))
            raise Killed

        with self.at_operation(after, lambda _: True, strike):
            yield

    @contextmanager
    def beside(self, after):
        def strike(_):
            self.struck = False  # the app has no reason to fail
            if self.companion and not self.spoilt:
                self.tally["beside"] += 1
                self.use_the_terminal()

        with self.at_operation(after // 2, lambda _: True, strike):
            yield

    @contextmanager
    def read_fails(self, after):
        def strike(_):
            raise sqlite3.OperationalError("disk I/O error")

        with self.at_operation(after // 3, lambda statement: statement.startswith("SELECT"), strike):
            yield

    @contextmanager
    def disk_full(self, _):
        before, self.struck = resource.getrlimit(resource.RLIMIT_FSIZE), True
        largest = max(path.stat().st_size for path in self.home.glob(f"{LOG_NAME}*"))
        resource.setrlimit(resource.RLIMIT_FSIZE, (self.chance.randrange(PAGE, largest + 16 * PAGE), before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)

    @contextmanager
    def at_operation(self, left, counts, strike):
        def passing(operation):
            nonlocal left
            if counts(operation) and (left := left - 1) == -1:
                self.struck = True
                strike(operation)

        def statement(cursor, text, *_):
            passing(text)

        def watched(name, real):
            return lambda *given, **named: passing(name) or real(*given, **named)

        hooks = ("do_execute", "do_executemany", "do_execute_no_params")
        with pytest.MonkeyPatch.context() as patch:
            for name in FILE_OPERATIONS:
                patch.setattr(os, name, watched(name, getattr(os, name)))
            execute = database.execute
            patch.setattr(database, "execute", lambda *given: passing(given[1]) or execute(*given))
            for hook in hooks:
                event.listen(Engine, hook, statement)
            try:
                yield
            finally:
                for hook in hooks:
                    event.remove(Engine, hook, statement)
