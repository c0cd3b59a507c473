"""Run by test_real_desktop.py inside its own X server and message bus. It prints what it saw, as JSON."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QSystemTrayIcon

from anima_desktop.runtime import AdjustableClock
from anima_desktop.ui.app import application
from anima_desktop.ui.desktop import Desktop

MESSAGE = "I have a job interview tomorrow at ten."


def output(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def wait(what, condition):
    give_up_s = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < give_up_s, f"waited in vain for {what}"
        loop = QEventLoop()
        QTimer.singleShot(100, loop.quit)
        loop.exec()


def main(folder):
    (folder / "dunstrc").write_text('[global]\nmarkup = full\nformat = "%b"\n[urgency_normal]\ntimeout = 0\n')
    with ExitStack() as held:
        for command in (["openbox"], ["trayer"], ["dunst", "-config", folder / "dunstrc"]):
            process = held.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL))
            held.callback(process.terminate)
        app, clock = held.enter_context(application()), AdjustableClock(datetime(2026, 3, 2, 18).astimezone())
        sys.excepthook = sys.__excepthook__
        wait("the tray", QSystemTrayIcon.isSystemTrayAvailable)
        desktop = held.enter_context(closing(Desktop(app, folder / "home", clock)))
        desktop.link.configure(first_run_done=True, voice="plain", notification_text=True)
        window = desktop.open()
        wait("the conversation", lambda: "Conversation" in window.pages and window.conversation.composer.hasFocus())
        subprocess.run(["xdotool", "type", "--delay", "2", MESSAGE], check=True)
        subprocess.run(["xdotool", "key", "Return"], check=True)
        wait("the reply", lambda: len(window.conversation.page.messages) == 2)
        window.go("Settings")
        window.close()
        closed = not window.isVisible()
        written = []
        desktop.link.reached_out.connect(lambda reply: (written.append(reply), setattr(clock, "speed", 1)))
        clock.speed = 50_000
        wait("the notification", lambda: output("dunstctl", "count", "displayed") == "1")
        tooltip = desktop.tray.toolTip()
        output("dunstctl", "action", "0")
        transcript = window.conversation.transcript
        wait("the window", lambda: any(bubble.marked for bubble in transcript.bubbles.values()))
        wait("the badge to go", lambda: not desktop.link.unread)
        (marked,) = [bubble for bubble in transcript.bubbles.values() if bubble.marked]
        output("dunstctl", "close-all")
        seen = {
            "sent": window.conversation.page.messages[0].line.text,
            "closed_to_tray": closed,
            "tray_docked": not desktop.tray.geometry().isEmpty(),
            "written": written[0].reply,
            "notified": json.loads(output("dunstctl", "history"))["data"][0][0]["body"]["data"],
            "tooltip": tooltip,
            "active_window": output("xdotool", "getactivewindow", "getwindowname"),
            "opened_at": marked.text.toPlainText() if not marked.visibleRegion().isEmpty() else None,
        }
        print(json.dumps(seen))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
