"""What only a real process can show."""

import json
import os
import random
import subprocess
import sys
import threading
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import click
import pytest

from anima_desktop.cli import main
from anima_desktop.runtime import Runtime, notices

ROOT = Path(__file__).parents[3]
HEAVY = {"numba", "PySide6", "faiss", "onnxruntime", "llama_cpp", "httpx"}


def imported(spawn, *arguments):
    _, report = spawn(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}, text=True).communicate()
    return {line.rpartition("|")[2].strip() for line in report.splitlines()}


def test_help_and_reading_load_nothing_heavy(spawn, anima):
    anima("say", "Hello.")
    assert not imported(spawn, "--help") & {"numpy", "sqlalchemy", *HEAVY}
    assert imported(spawn, "log") & {"sqlalchemy", *HEAVY} == {"sqlalchemy"}


def test_every_listed_command_has_help_and_is_in_the_manual(anima):
    manual = (ROOT / "docs" / "commands.md").read_text("utf-8")
    for name in main.anima.list_commands(click.Context(main.anima)):
        assert "--json" in anima(name, "--help").out
        assert f"`{name}" in manual


def test_a_closed_pipe_is_quiet(spawn, anima):
    anima("say", "Hello.")
    with spawn("log") as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_with_no_display_it_points_to_the_chat(anima, monkeypatch):
    monkeypatch.delenv("QT_QPA_PLATFORM")
    assert "anima chat" in anima().error


def test_starting_it_again_opens_the_first_one_s_window(anima, home, inbox):
    with Runtime(home, inbox):
        assert "already running" in anima().err
        assert inbox.next(notices.ShowWindow)


def test_status_beside_the_app_is_what_the_log_gives(anima, home, inbox):
    anima("say", "Hello.")
    alone = anima("status", "--json").row
    with Runtime(home, inbox) as runtime:
        inbox.next(notices.Ready)
        seq = runtime.send("I like ferns.").replied.result().seq
        beside = anima("status", "--json").row
    assert (beside.keys(), beside["values"].keys()) == (alone.keys(), alone["values"].keys())
    assert beside["seq"] >= seq > alone["seq"]


def kill_a_chat(spawn, messages, chance):
    """Feeds it messages until it is killed. Returns those that it had answered."""
    sent, began = [], time.monotonic()
    with spawn("chat", "--json", "--voice", "plain", stderr=subprocess.DEVNULL, bufsize=0) as process:
        killer = threading.Timer(chance.uniform(0, 0.3), process.kill)
        if chance.random() < 0.2:
            killer = threading.Timer(chance.uniform(0, 2), process.kill)
            killer.start()
        with suppress(BrokenPipeError):
            for message in messages:
                process.stdin.write(f"{message}\n".encode())
                if not process.stdout.readline():
                    break
                sent.append(message)
                if killer.ident is None:
                    killer.start()
        killer.join()
    assert process.returncode == -9, f"it ended by itself after {time.monotonic() - began:.1f} s"
    return sent


@pytest.mark.parametrize("kills", [3, pytest.param(50, marks=[pytest.mark.accept, pytest.mark.timeout(1800)])])
def test_kill_9_loses_no_acknowledged_message(spawn, anima, kills):
    chance, acknowledged = random.Random(kills), []
    messages = (f"Today I planted seedling number {n} beside the shed." for n in count())
    anima("say", "Hello.")
    for _ in range(kills):
        acknowledged += kill_a_chat(spawn, messages, chance)
        assert anima("verify").status == 0
        assert set(acknowledged) <= {row["said"] for row in anima("log", "--type", "MessageHeard", "--json").rows}
    assert acknowledged
    assert anima("say", "Are you still there?", "--json").row["reply"]


@pytest.mark.accept
@pytest.mark.timeout(3600)
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_answers_when_installed_outside_the_checkout(source, tmp_path):
    lean = f"-DLLAVA_BUILD=OFF '-DCMAKE_PROJECT_llama.cpp_INCLUDE={ROOT / 'packaging' / 'lean-llama.cmake'}'"
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {"CMAKE_ARGS": lean}

    def run(*command):
        return subprocess.run(command, cwd=tmp_path, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout

    scripts, package = tmp_path / "venv" / "bin", f"git+{ROOT.as_uri()}"
    run(sys.executable, "-m", "venv", "venv")
    if source == "wheel":
        run(scripts / "pip", "wheel", "--no-deps", ROOT)
        [package] = tmp_path.glob("*.whl")
    run(scripts / "pip", "install", "--no-compile", package)
    reply = json.loads(run(scripts / "anima", "--home", "home", "say", "hello", "--voice", "smollm2-135m", "--json"))
    assert reply["voice"] == "smollm2-135m"
    assert reply["reply"]
