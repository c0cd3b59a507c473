"""With its models downloaded, nothing tries to connect.

Every process gets a library that notes and refuses each attempt. An audit hook would not see those of native code.
"""

import json
import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs LD_PRELOAD")

WATCHER = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/types.h>

static int note(const char *what, const char *detail) {
    FILE *notes = fopen(getenv("NETWORK_NOTES"), "a");
    fprintf(notes, "%s %s\n", what, detail);
    fclose(notes);
    errno = ENETUNREACH;
    return -1;
}
static int internet(const unsigned short *family) { return family && (*family == 2 || *family == 10); }

__attribute__((constructor)) static void started(int count, char **words) { note("started", words[count > 3 ? 3 : 0]); }

int getaddrinfo(const char *name, ...) { return note("tried to look up", name ? name : ""); }
int connect(int socket, const void *to, unsigned size) {
    int (*real)(int, const void *, unsigned) = dlsym(RTLD_NEXT, "connect");
    return internet(to) ? note("tried to", "connect") : real(socket, to, size);
}
ssize_t sendto(int socket, const void *data, size_t length, int flags, const void *to, unsigned size) {
    ssize_t (*real)(int, const void *, size_t, int, const void *, unsigned) = dlsym(RTLD_NEXT, "sendto");
    return internet(to) ? note("tried to", "send") : real(socket, data, length, flags, to, size);
}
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
    """Runs a program, and returns what it printed and what was noted so far."""
    library = tmp_path / "watcher.so"
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-o", library, "-x", "c", "-", "-ldl"], input=WATCHER.encode(), check=True
    )
    monkeypatch.setenv("LD_PRELOAD", str(library))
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


def test_a_download_would_be_seen(watched):
    ran, notes = watched(COMMANDS, json.dumps([["voice", "get", "smollm2-360m"]]))
    assert ran.returncode
    assert "tried to" in notes


@pytest.mark.accept
def test_training_does_not_try_to_connect(corrected_home, watched):
    ran, notes = watched(COMMANDS, json.dumps([["--home", str(corrected_home), "train", "--voice", "smollm2-135m"]]))
    assert "Version 1" in ran.stdout, ran.stderr
    assert "anima_models.training.trainer" in notes
    assert "tried" not in notes
