"""Whether the screen is known to be locked."""

import subprocess
import sys

from anima_desktop.system import bus

SCREEN_SAVERS = [f"org.{desktop}.ScreenSaver" for desktop in ("freedesktop", "gnome", "cinnamon", "mate", "xfce")]


async def is_locked() -> bool:
    if sys.platform == "win32":
        import psutil

        return any(process.info["name"] == "LogonUI.exe" for process in psutil.process_iter(["name"]))
    if sys.platform == "darwin":
        return b'ScreenIsLocked"=Yes' in subprocess.run(["ioreg", "-n", "Root", "-d1"], capture_output=True).stdout
    for saver in SCREEN_SAVERS:
        if await bus.ask(saver, "/" + saver.replace(".", "/"), f"{saver}.GetActive"):
            return True
    hint = await bus.ask(
        "org.freedesktop.login1",
        "/org/freedesktop/login1/session/auto",
        "org.freedesktop.DBus.Properties.Get",
        "org.freedesktop.login1.Session",
        "LockedHint",
        system=True,
    )
    return bool(hint and hint.value)
