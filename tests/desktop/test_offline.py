"""With its models downloaded, nothing tries to connect. Every Python process that starts gets an audit hook."""

import json
import os
import subprocess
import sys

import pytest

HOOK = """
import os, sys

def note(line):
    with open(os.environ["NETWORK_NOTES"], "a") as notes:
        print(line, file=notes)

def audit(event, given):
    addressed = event in ("socket.connect", "socket.bind", "socket.sendto", "socket.sendmsg")
    if (addressed and given[0].family.name != "AF_UNIX") or event.startswith(("socket.getaddr", "socket.gethostby")):
        note(f"tried {event} {given}")
        raise OSError("there is no network")

sys.addaudithook(audit)
note(f"started {' '.join(sys.orig_argv[1:4])!r}")
"""
APP = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from anima_desktop.ui.app import application
from anima_desktop.ui.desktop import Desktop
from anima_desktop.ui.window.sidebar import PAGES

def answered(reply):
    print(reply.voice, reply.trouble)
    for page in PAGES:
        desktop.window.go(page)
    desktop.link.read(lambda history: None, lambda _: app.exit())

with application() as app:
    desktop = Desktop(app, Path(sys.argv[1]))
    desktop.link.configure(first_run_done=True)
    desktop.start()
    desktop.link.send("Tell me about the sea.", sys.exit, answered)
    app.exec()
    desktop.close()
"""
COMMANDS = """
import json, sys
from anima_desktop.cli.main import run

sys.exit(any(run(arguments) for arguments in json.loads(sys.argv[1])))
"""


@pytest.fixture
def watched(tmp_path, offline_models, monkeypatch):
    """Runs a program, and returns what it printed and what the hook noted so far."""
    (tmp_path / "sitecustomize.py").write_text(HOOK)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("NETWORK_NOTES", str(notes := tmp_path / "notes"))
    monkeypatch.setenv("ANIMA_HOME", str(tmp_path / "home"))

    def watched(program, argument, typed=""):
        ran = subprocess.run([sys.executable, "-c", program, argument], input=typed, capture_output=True, text=True)
        return ran, notes.read_text()

    return watched


def test_nothing_tries_to_connect(watched, tmp_path):
    address = f"{os.environ['HF_ENDPOINT']}/face.png"
    card = {"name": "Mira", "avatar": address, "assets": [{"type": "icon", "uri": address}], "description": "Kind."}
    (tmp_path / "card.json").write_text(json.dumps(card))
    chat = {"name": "Ada", "is_user": True, "send_date": "2024-07-12", "mes": f"![me]({address})"}
    (tmp_path / "chat.jsonl").write_text(json.dumps(chat))
    commands = [
        ["voice", "use", "smollm2-135m"],
        *(["import", str(tmp_path / name)] for name in ("card.json", "chat.jsonl")),
        ["chat"],
        *(["export", str(tmp_path / f"out.{ending}")] for ending in ("anima", "md", "jsonl")),
        ["--home", str(tmp_path / "moved"), "import", str(tmp_path / "out.anima")],
        *(line.split() for line in ("recall me", "status", "timeline", "voice list", "backup", "restore --yes")),
    ]
    ran, _ = watched(COMMANDS, json.dumps(commands), "Hello there.\n")
    assert ran.returncode == 0, ran.stderr
    ran, notes = watched(APP, tmp_path / "home")
    assert ran.stdout.split() in (["smollm2-135m"], ["plain"]), ran.stderr  # plain, if the guard passed no draft
    assert notes.count("anima_models.voice.worker") >= 2
    assert "tried" not in notes


def test_the_hook_sees_a_download(watched):
    ran, notes = watched(COMMANDS, json.dumps([["voice", "get", "smollm2-360m"]]))
    assert ran.returncode
    assert "tried socket.getaddrinfo" in notes
