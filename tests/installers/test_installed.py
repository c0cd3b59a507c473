"""The installers, from building to uninstalling. Each user starts with nothing, so the models are downloaded too."""

import json
import random
import subprocess
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psutil
import pytest

from anima_desktop.system.notifications import TEST_TEXT
from anima_engine.lab.scenarios import pool

pytestmark = [pytest.mark.accept, pytest.mark.timeout(3600)]

VOICE = "smollm2-135m"
INSTALLED = Path("/opt/anima-desktop")
DAYS, TURNS_A_DAY = 7, 7
# Much is imported only when a page or command is first used.
IMPORT_ALL = """
import importlib, importlib.util, pathlib, sys
root = pathlib.Path(sys._MEIPASS)
for file in sorted(root.glob("anima_*/**/*.py")):
    try:
        importlib.import_module(".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__"))
    except ModuleNotFoundError as error:
        if error.name not in ("torch", "transformers", "peft", "safetensors"):
            raise
assert not importlib.util.find_spec("torch")
import desktop_notifier.backends.dbus, keyring.backend, keyring.backends.SecretService, secretstorage
assert "keyring.backends.SecretService" in {point.value for point in keyring.backend.metadata.entry_points()}
"""


def wait(what, condition):
    give_up_s = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < give_up_s, f"waited in vain for {what}"
        time.sleep(1)
    return found


def live_a_week(user):
    """Enough talk in the model's voice to train it on. Half is corrected, as its own words teach it nothing new."""
    messages = sorted({*pool("talk"), *pool("small_talk")})
    random.Random(0).shuffle(messages)
    today = datetime.now(UTC).replace(microsecond=0)
    times = [today + timedelta(days=day, minutes=2 * turn) for day in range(-DAYS, 0) for turn in range(TURNS_A_DAY)]
    script = [{"at": at.isoformat(), "say": messages.pop()} for at in times]
    (user.home / "week.jsonl").write_text("\n".join(map(json.dumps, script)))
    lived = user.rows("--home", user.home / ".local/share/anima", "simulate", "week.jsonl", "--voice", VOICE)
    for row in [row for row in lived if row["kind"] == "reply"][::2]:  # those after a check-in are refused
        user.attempt("anima", "edit", str(row["seq"]), f"{row['reply']} Well, fancy that, my dear.")
    while lacking := user.rows("train", "--voice", VOICE, "--dry-run")[0]["lacking"]:  # not every reply is usable
        user.run("anima", "chat", "--voice", VOICE, typed="".join(f"{messages.pop()}\n" for _ in range(lacking + 3)))


def test_the_deb_talks_notifies_trains_and_leaves_the_companion_when_removed(deb, user, desktop):
    (user.home / "import_all.py").write_text(IMPORT_ALL)
    user.run("anima", "-m", "anima_models.training.launch", user.home, "import_all")
    assert {"LGPL-3.txt", "llama.cpp.txt"} <= {file.name for file in (INSTALLED / "licences").rglob("*")}

    live_a_week(user)
    assert any(user.home.glob(".cache/anima/kernels/*/live-*")), "the compiler did not run as a child"
    user.rows("voice", "use", VOICE)
    user.rows("settings", "set", "start_at_login", "on")
    assert f'\nExec="{INSTALLED}/anima" ' in (user.home / ".config/autostart/anima-desktop.desktop").read_text()

    with user.running("anima") as app:
        wait("the window", lambda: user.attempt("xdotool", "search", "--onlyvisible", "--name", "^Anima$").stdout)

        user.run("anima", "test-notification")
        wait("the notification", lambda: user.run("dunstctl", "count", "displayed") != "0")
        user.run("dunstctl", "close-all")
        assert TEST_TEXT in user.run("dunstctl", "history")

        (reply,) = user.rows("say", "I met the new neighbours. They were kind.")
        assert reply["voice"] == VOICE
        assert reply["reply"]
        loaded = {file.path for child in psutil.Process(app.pid).children() for file in child.memory_maps()}
        assert any(path.startswith(str(INSTALLED)) and "libllama" in path for path in loaded)
        assert {row["check"] for row in user.rows("doctor") if not row["passed"]} <= {"keyring"}

        trained = user.rows("train", "--voice", VOICE, "--install")[-1]
        print(reply, trained, sep="\n")
        assert 0 < trained["loss_after"] < trained["loss_before"]
        assert any(user.home.glob(".cache/anima/training-libraries/*/torch"))
        assert user.rows("say", "Are you still there?")[0]["voice"] == VOICE

        subprocess.run(["dpkg", "--purge", "anima-desktop"], check=True)
        assert app.wait(30) == 0
    assert not INSTALLED.exists()
    assert any(
        b"They were kind" in file.read_bytes() for file in user.home.glob(".local/share/anima/*") if file.is_file()
    )


def test_the_script_installs_upgrades_and_uninstalls_for_one_user(pack, user):
    subprocess.run(["tar", "-xf", pack("tar"), "-C", user.home], check=True)
    (script,) = user.home.glob("*/install.sh")
    local, command = user.home / ".local", user.home / ".local/bin/anima"
    user.run(script)
    assert f'Exec=env "{command.resolve()}"\n' in (local / "share/applications/anima-desktop.desktop").read_text()
    user.run(command, "say", "I like ferns.", "--voice", "plain")
    user.run(command, "settings", "set", "start_at_login", "on")

    with user.running(command, "-m", "timeit", "import time; print(flush=True); time.sleep(60)") as busy:
        busy.stdout.readline()
        assert "Anima is running" in user.attempt(script).stderr
    user.run(script)
    assert "ferns" in user.run(command, "recall", "ferns")

    companion = {file: file.read_bytes() for file in (local / "share/anima").rglob("*") if file.is_file()}
    user.run(local / "lib/anima-desktop/install.sh", "--uninstall")
    assert companion
    assert all(file.read_bytes() == content for file, content in companion.items())
    assert not command.is_symlink()
    assert not [*local.rglob("anima-desktop*"), *user.home.glob(".config/autostart/*")]
