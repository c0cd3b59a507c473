"""A seeded fault simulator over the real engine and store.

A kill copies the home as it lies on the disk at some statement or file operation, and life goes on from the copy. A
full disk is the system's limit on the size of files. A failed read is one query that raises SQLite's I/O error. A
voice may die between any two characters. Commands from a terminal come at some statement or file operation of the
app's, on connections of their own. A trainer may die at any point of its work, or be overtaken by a forgetting.

To add a kind of step, give `World` a method and list it in `STEP_KINDS`. Count what it is for in `tally` and `MET`.
"""

import os
import random
import shutil
import sqlite3
from collections import Counter
from contextlib import contextmanager, nullcontext, suppress
from datetime import datetime, timedelta
from itertools import pairwise

import pytest
from filelock import FileLock, Timeout
from sqlalchemy import Engine, event

from anima_engine.companion import Companion
from anima_engine.errors import AnimaError
from anima_engine.history import History
from anima_engine.keeping import backups, disk, shelf
from anima_engine.keeping.exporting import export
from anima_engine.keeping.restoring import restore
from anima_engine.learning import commands, files, ledger, lessons
from anima_engine.log import database
from anima_engine.log.database import LOG_NAME, HomeBusy, LogDamaged
from anima_engine.memory.memory import Memory
from anima_engine.ports import VoiceError
from anima_engine.state import dump

resource = pytest.importorskip("resource")

STEPS = 14
QUICK_RUNS, ALL_RUNS, RUNS_IN_A_TEST = 12, 1000, 50
PAGE = 8192
FILE_OPERATIONS = ("replace", "unlink", "fsync", "rmdir")
TALK = (
    "My cat is called {}.",
    "I have a job interview at {} tomorrow.",
    "I feel so lonely since {} left.",
    "You are wonderful, thank you for {}!",
    "I love {}.",
)
# Each step's weight, and about how many statements and file operations it takes.
STEP_KINDS = {
    "say": (5, 70),
    "overlap": (2, 160),
    "wait": (3, 150),
    "forget": (3, 200),
    "back_up": (2, 45),
    "train": (3, 160),
    "jump": (1, 5),
    "spoil": (1, 250),
}
MET = {"killed", "disk_full", "read_fails", "beside", "voice_died", "overlapped", "forgotten", "mended", "outreach"}
MET |= {"adopted", "trainer_died", "forgotten_in_training"}
"""Each must happen in every batch of runs."""
WHOLE = b" and that is all"
WORDS = "That is good to know. The evening is a quiet one here."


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


class World:
    def __init__(self, folder, lab, seed, tally, pupil):
        self.pupil = pupil
        self.folder, self.lab, self.chance, self.tally = folder, lab, random.Random(seed), tally
        self.home, self.now = folder / "0", datetime.fromisoformat("2026-03-02T09:00+01:00")
        self.acknowledged, self.backed_up, self.forgotten, self.sent = set(), set(), set(), []
        self.asked_to_forget, self.spoilt, self.told = set(), False, 0
        self.companion = Companion(self.home, lab, clock=lambda: self.now, seed=seed, sleep_gap_s=1000)

    def step(self):
        chance = self.chance
        [name] = chance.choices(list(STEP_KINDS), [weight for weight, _ in STEP_KINDS.values()])
        fault = chance.choice((self.killed, self.killed, self.disk_full, self.read_fails, self.beside, None, None))
        self.image, self.struck = None, False
        try:
            with fault(chance.randrange(STEP_KINDS[name][1])) if fault else nullcontext():
                getattr(self, name)()
        except (Killed, Exception) as error:
            if not self.image:  # else it is what a dead process would never have done
                if not (self.struck and isinstance(error, AnimaError)):
                    raise
                self.tally[fault.__name__] += 1
        if self.image:
            self.tally["killed"] += 1
            self.close()
            shutil.rmtree(self.home)
            self.home = self.image
            if not self.spoilt:
                self.check_restoring_the_image()
        if self.spoilt:
            self.mend()
        self.open()
        self.check()

    def open(self):
        self.companion = self.companion or Companion(self.home, self.lab, clock=lambda: self.now, sleep_gap_s=1000)

    def close(self):
        if self.companion:
            self.companion.close()
        self.companion = None

    def hear(self):
        self.told += 1
        self.now += timedelta(seconds=40)
        marker = f"zq{''.join(chr(97 + digit) for digit in divmod(self.told, 26))}jwkx"
        turn = self.companion.hear(self.chance.choice(TALK).format(marker))
        self.acknowledged.add(marker)
        return turn

    def word(self, turn):
        """Whatever becomes of the voice, whole sentences are shown, and they are what is kept."""
        shown = []
        utterance = turn.speak(self.chance.choice((None, DyingVoice(self.chance, self.tally))), shown.append)
        assert utterance.text == " ".join(shown)
        assert shown, "a dead voice leaves the plain one to speak"
        assert all(sentence.rstrip("”")[-1] in ".!?…" for sentence in shown), shown
        return utterance

    def say(self):
        turn = self.hear()
        utterance = self.word(turn)
        assert self.companion.spoke(turn, utterance).reply == utterance.text

    def overlap(self):
        """The window's reply is still being worded when the terminal says something, or has something forgotten."""
        turn = self.hear()
        utterance = self.word(turn)
        self.chance.choice((self.say, self.forget))()
        self.companion.spoke(turn, utterance)
        self.tally["overlapped"] += 1

    def wait(self):
        for _ in range(self.chance.randint(8, 120)):
            self.now += timedelta(minutes=15)
            if (turn := self.companion.live()) and (outreach := self.companion.spoke(turn, self.word(turn))):
                self.tally["outreach"] += 1
                self.sent.append(outreach.at)

    def jump(self):
        self.now += timedelta(hours=self.chance.choice((-30, -9, -1, 9, 40)))
        self.companion.live()

    def back_up(self):
        backups.back_up(self.home, "daily", self.now)
        self.backed_up = set(self.acknowledged)

    def forget(self):
        if self.acknowledged:
            marker = self.chance.choice(sorted(self.acknowledged))
            doomed, had_backups = self.companion.memory.doomed(matching=marker), bool(shelf.listed(self.home))
            self.acknowledged.remove(marker)
            self.asked_to_forget.add(marker)
            self.backed_up.clear()
            self.companion.forget([payload.id for payload in doomed])
            self.forgotten.add(marker)
            self.tally["forgotten"] += 1
            assert self.struck or shelf.listed(self.home) or not had_backups

    def train(self):
        """Its work and its adapter hold the examples word for word, so that forgetting has them to follow too."""
        companion, home = self.companion, self.home
        turn = self.hear()
        if not (reply := companion.spoke(turn, turn.speak())).private:
            companion.edit(reply.seq, f"So, {turn.brief.message}")
        before = self.in_use()
        run = self.pupil.begin(companion, lessons.stock(companion.history).lessons)
        learned, made = files.course_file(home, run).read_bytes(), files.work_folder(home, run) / "adapter.gguf"
        fate = self.chance.choice(("adopted", "trainer_died", "forgotten_in_training"))
        with disk.explained("train"):
            made.write_bytes(learned + (b"" if fate == "trainer_died" else WHOLE))
        if fate == "forgotten_in_training":
            self.forget()
        if fate == "trainer_died":
            assert self.in_use() == before
            self.tally[fate] += 1
            return
        try:
            commands.conclude(companion, run=run, checks=(), adapter=made, report=learned)
            self.tally["adopted"] += 1
        except commands.Stopped:
            self.tally[fate] += 1

    def in_use(self):
        return ledger.read(self.companion.history.events).current(self.pupil.VOICE)

    def spoil(self):
        if shelf.listed(self.home):
            self.close()
            self.spoilt = True
            with suppress(OSError), (self.home / LOG_NAME).open("r+b", buffering=0) as file:
                file.write(bytes(100))
                file.seek(-(size := self.chance.randrange(4) * PAGE), os.SEEK_END)
                file.write(bytes(size))
            self.mend()

    def mend(self):
        try:
            self.open()
        except LogDamaged:
            restore(self.home, now=self.now)
            self.tally["mended"] += 1
            self.open()
        self.spoilt = False
        # Only here may messages be lost, and none that a backup had.
        self.acknowledged = self.held(self.acknowledged)
        assert self.backed_up <= self.acknowledged
        recorded = {sent.moment.wall_s for sent in self.companion.state.sent}
        self.sent = [at for at in self.sent if int(at.timestamp()) in recorded]

    def held(self, markers):
        text = " ".join(line.text for line in self.companion.memory.browse() if line.kind == "user")
        return {marker for marker in markers if marker in text}

    def check(self):
        assert self.held(self.acknowledged) == self.acknowledged
        assert dump(self.companion.history.state()) == dump(self.companion.state)
        assert self.companion.history.verify() == self.companion.state.seq
        assert all(8 <= at.hour < 22 for at in self.sent)
        assert all(later - earlier >= timedelta(hours=2) for earlier, later in pairwise(sorted(self.sent)))
        assert max(Counter(at.date() for at in self.sent).values(), default=0) <= 3
        if cut_short := self.asked_to_forget - self.forgotten:
            self.close()  # the next start finishes a forgetting that was recorded
            self.open()
            self.forgotten |= cut_short - self.held(cut_short)
            self.asked_to_forget = set(self.forgotten)
        self.check_gone(self.home, self.forgotten)
        if adapter := self.in_use():
            assert files.adapter_file(self.home, adapter.run).read_bytes().endswith(WHOLE)

    def check_restoring_the_image(self):
        """Before any start could tidy up: what the log has forgotten, no copy holds."""
        if cut_short := self.asked_to_forget - self.forgotten:
            with History.open(self.home) as history:
                gone = {marker for marker in cut_short if not Memory(history.database, None).doomed(matching=marker)}
            for copies in (shelf.BACKUPS, shelf.DAMAGED, files.ADAPTERS, files.WORK):
                self.check_gone(self.home / copies, gone)

    def check_gone(self, folder, markers):
        for path in folder.rglob("*") if markers else ():
            content = path.read_bytes().lower() if path.is_file() else b""
            assert not [marker for marker in markers if marker.encode() in content], path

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

    def use_the_terminal(self):
        with pytest.raises(HomeBusy):
            Companion(self.home, self.lab)
        with History.open(self.home) as history:
            assert history.verify() == history.state().seq >= self.companion.state.seq
        export(self.home, transcript := self.folder / "transcript.md", overwrite=True)
        found = {marker for marker in self.acknowledged | self.forgotten if marker in transcript.read_text("utf-8")}
        assert found == self.acknowledged
        with suppress(Timeout):  # a real command would wait for the app's own backup or forgetting to end
            with FileLock(self.home / shelf.LOCK_NAME, timeout=0):
                pass
            backups.back_up(self.home, "manual", self.now)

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


def simulate(folder, lab, pupil, seeds, opening=(World.say,)):
    tally = Counter()
    for seed in seeds:
        world = World(folder / str(seed), lab, seed, tally, pupil)
        try:
            for step in opening:
                step(world)
            for _ in range(STEPS):
                world.step()
        except BaseException as error:
            error.add_note(f"seed {seed}")
            raise
        finally:
            world.close()
        shutil.rmtree(world.folder)
    print(dict(tally))
    assert set(tally) == MET


def test_no_fault_breaks_an_invariant(tmp_path, lab, pupil):
    opening = World.say, World.say, World.back_up  # so that even a few runs reach the backups
    simulate(tmp_path, lab, pupil, range(QUICK_RUNS), opening)


@pytest.mark.accept
@pytest.mark.timeout(900)
@pytest.mark.parametrize("first", range(0, ALL_RUNS, RUNS_IN_A_TEST))
def test_no_fault_breaks_an_invariant_in_a_thousand_runs(tmp_path, lab, pupil, first):
    simulate(tmp_path, lab, pupil, range(first, first + RUNS_IN_A_TEST))
