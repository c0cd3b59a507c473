"""Typing through an input method, on Linux. PySide's Qt has a plugin for IBus alone, whose protocol Fcitx 5 speaks."""

import os
import shutil
import sys
import time

PORTAL = "org.freedesktop.portal.IBus"
FCITX_STARTS_WITHIN_S = 5.0


def choose() -> bool:
    """Before Qt starts. Says whether it will reach Fcitx through IBus's portal.

    Qt takes the first module in the list that it has, so the user's own choice stays first.
    """
    if sys.platform != "linux":
        return False
    chosen = os.environ.get("QT_IM_MODULES") or os.environ.get("QT_IM_MODULE") or ""
    on_wayland = bool(os.environ.get("WAYLAND_DISPLAY")) and os.environ.get("QT_QPA_PLATFORM") != "xcb"
    if on_wayland and not chosen:
        return False  # the compositor passes the text on
    named = f"{chosen} {os.environ.get('XMODIFIERS', '')}".lower()
    if by_portal := "fcitx" in named and _fcitx_answers():
        os.environ["IBUS_USE_PORTAL"] = "1"  # otherwise Qt looks for IBus's own daemon
    if fallback := "ibus" if by_portal or "ibus" in named else "wayland" if on_wayland else "":
        os.environ["QT_IM_MODULES"] = f"{chosen};{fallback}".lstrip(";")
    return by_portal


def _fcitx_answers() -> bool:
    """Qt never connects to a portal that comes after it, and at login both start at once, so this waits for it."""
    import asyncio

    from anima_desktop.system import bus

    give_up_s = time.monotonic() + (FCITX_STARTS_WITHIN_S if shutil.which("fcitx5") else 0)
    question = "org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus.NameHasOwner", PORTAL
    while (owned := asyncio.run(bus.ask(*question))) is False and time.monotonic() < give_up_s:
        time.sleep(0.1)
    return bool(owned)
