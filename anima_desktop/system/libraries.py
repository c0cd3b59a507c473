"""Whether a window can open here. Qt aborts the process if it lacks a system library, so ask first."""

import ctypes
import os
import shutil
import sys

# The library, and its package for apt, dnf and pacman.
QT_NEEDS = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
}
X11_NEEDS = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil"),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util", "xcb-util"),
    **{
        f"libxcb-{part}.so.{version}": (f"libxcb-{part}{version}", "libxcb", "libxcb")
        for part, version in {"randr": 0, "render": 0, "shape": 0, "shm": 0, "sync": 1, "xfixes": 0, "xkb": 1}.items()
    },
}
WAYLAND_NEEDS = {
    "libwayland-client.so.0": ("libwayland-client0", "libwayland-client", "wayland"),
    "libwayland-cursor.so.0": ("libwayland-cursor0", "libwayland-cursor", "wayland"),
}
INSTALLERS = ("apt install", "dnf install", "pacman -S")


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or bool(_platform())


def window_obstacle() -> str:
    """One line that says why no window can open and what to do about it, or nothing."""
    if not has_display():
        return "there is no display for the window: talk in the terminal with `anima chat`"
    if missing := missing_libraries():
        return missing
    if sys.platform == "linux" and _platform() == "xcb" and not _x_server_answers():
        return f"the display {os.environ['DISPLAY']} does not answer: talk in the terminal with `anima chat`"
    return ""


def missing_libraries() -> str:
    """One line that names what Qt lacks and the command that installs it, or nothing."""
    if sys.platform != "linux":
        return ""
    needs = QT_NEEDS | {"xcb": X11_NEEDS, "wayland": WAYLAND_NEEDS}.get(_platform(), {})
    missing = [library for library in needs if not _loads(library)]
    if not missing:
        return ""
    column = next((n for n, installer in enumerate(INSTALLERS) if shutil.which(installer.split()[0])), 0)
    packages = " ".join(dict.fromkeys(needs[library][column] for library in missing))
    return f"the window needs {', '.join(missing)}: run `sudo {INSTALLERS[column]} {packages}`"


def _platform() -> str:
    """The Qt platform plugin that would be used."""
    served = {"wayland": os.environ.get("WAYLAND_DISPLAY"), "xcb": os.environ.get("DISPLAY")}
    wanted = (os.environ.get("QT_QPA_PLATFORM") or "wayland;xcb").split(";")
    return next((name for name in wanted if served.get(name, name)), "")


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return not failed


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
