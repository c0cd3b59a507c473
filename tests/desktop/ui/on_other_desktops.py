"""Run by test_real_desktop.py, as on_a_real_desktop.py is: the window under Wayland, and with an input method."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

from on_a_real_desktop import output, wait
from PySide6.QtCore import QTimer

from anima_desktop.ui.app import application
from anima_desktop.ui.desktop import Desktop

SETTLES_WITHIN_S = 20
KOREAN = """[Groups/0]\nName=Default\nDefault Layout=us\nDefaultIM=hangul
[Groups/0/Items/0]\nName=keyboard-us\n[Groups/0/Items/1]\nName=hangul\n[GroupOrder]\n0=Default\n"""


def start(held, *command):
    process = held.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
    held.callback(process.terminate)


def soon(condition):
    give_up_s = time.monotonic() + SETTLES_WITHIN_S
    wait("it to settle", lambda: condition() or time.monotonic() > give_up_s)
    return bool(condition())


def opened(held, folder):
    app = held.enter_context(application())
    sys.excepthook = sys.__excepthook__
    desktop = held.enter_context(closing(Desktop(app, folder / "home")))
    desktop.link.configure(first_run_done=True, voice="plain")
    window = desktop.open()
    wait("the conversation", lambda: "Conversation" in window.pages and window.conversation.composer.hasFocus())
    return desktop


def wayland(held, folder):
    os.environ.update(XDG_RUNTIME_DIR=str(folder), QT_QPA_PLATFORM="wayland")
    start(held, "weston", "--backend=x11-backend.so", "--use-pixman", "--no-config", "--socket=wayland")
    while not (folder / "wayland").exists():
        time.sleep(0.1)
    os.environ["WAYLAND_DISPLAY"] = "wayland"
    desktop = opened(held, folder)

    def running():
        return sum(timer.isActive() and not timer.isSingleShot() for timer in desktop.window.findChildren(QTimer))

    seen = {"moves": soon(running)}
    for way, bring_back in {
        "switched to": lambda: output("xdotool", "key", "super+Tab"),
        "opened": desktop.open,
    }.items():
        desktop.window.close()
        seen[f"rests before it is {way}"] = soon(lambda: not running())
        bring_back()
        seen[f"moves when it is {way}"] = soon(lambda: running() and desktop.window.isActiveWindow())
    return seen


def fcitx(held, folder):
    os.environ.update(QT_IM_MODULE="fcitx", XDG_CONFIG_HOME=str(folder))
    (folder / "fcitx5").mkdir()
    (folder / "fcitx5" / "profile").write_text(KOREAN)
    (folder / "fcitx5" / "config").write_text("[Behavior]\nActiveByDefault=True\n")
    start(held, "openbox")
    start(held, "fcitx5")  # at the same moment as the app, as at login
    conversation = opened(held, folder).window.conversation
    soon(lambda: output("fcitx5-remote") == "2")
    typist = held.enter_context(subprocess.Popen(["xdotool", "type", "--delay", "120", "dkssud Rhc. dlTek\r"]))
    wait("the typing", lambda: typist.poll() is not None)
    wait("the message", lambda: conversation.page.messages)
    return conversation.page.messages[0].line.text


if __name__ == "__main__":
    with ExitStack() as held:
        print(json.dumps({"wayland": wayland, "fcitx": fcitx}[sys.argv[2]](held, Path(sys.argv[1]))))
