"""What PyInstaller puts in the app's folder. `build.py` runs it."""

import re
import sys
import sysconfig
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

HERE, BUILD = Path(SPECPATH), Path(DISTPATH).parent
SITE, STANDARD = Path(sysconfig.get_path("purelib")), Path(sysconfig.get_path("stdlib"))
# Packages that import or read their own parts by name.
WHOLE = ["anima_desktop", "anima_engine", "anima_models", "anima_resources", "desktop_notifier"]
ICON = str(BUILD / "icons" / "1024.png")

UNUSED_STANDARD = """antigravity curses _curses _curses_panel dbm _dbm _gdbm distutils ensurepip idlelib lib2to3 nis
    pydoc_data readline test this tkinter _tkinter turtle turtledemo venv _crypt crypt""".split()
UNUSED = """PySide6.QtNetwork PySide6.QtQml PySide6.QtQuick PySide6.QtUiTools PIL._avif PIL._imagingcms PIL._imagingft
    PIL._imagingtk huggingface_hub hf_xet setuptools pkg_resources _distutils_hack""".split()
TRAINING = ["torch", "transformers", "peft"]
UNUSED_FILES = re.compile(
    r"""Qt6?(EglFS|EglFs|Network|Pdf|Qml|Quick|VirtualKeyboard) | PySide6/(Qt/)?translations/
    | plugins/(egldeviceintegrations|generic|networkinformation|tls)/
    | q(eglfs|linuxfb|minimal|pdf|tvirtualkeyboard|vkkhrdisplay|vnc)[^/]*$
    | libllama\.so\.\d | libonnxruntime\.(so|\d) | numba/np/ufunc/tbbpool | direct_url\.json$""",
    re.VERBOSE,
)
# Linux's own libraries stay out, since a copy would clash with a newer desktop's drivers and themes. These are the
# exceptions: what Python and llama.cpp link, and the small X11 helpers that many desktops lack.
CARRIED = re.compile(
    r"lib(python|ssl|crypto|sqlite3|ffi|lzma|bz2|uuid|gomp|xcb-(cursor|icccm|image|keysyms|render-util|util))[-.\d]"
)


def modules(root, name):
    """A package and all that is in it."""
    files = (file.relative_to(root).with_suffix("") for file in (root / name).rglob("*.py"))
    parts = (file.parts[:-1] if file.name == "__init__" else file.parts for file in files)
    return [name, *(".".join(each) for each in parts if "test" not in each and all(map(str.isidentifier, each)))]


def files(name, *patterns):
    found = (file for pattern in patterns for file in (SITE / name).rglob(pattern) if file.is_file())
    return [(str(file), str(file.parent.relative_to(SITE))) for file in found if file.suffix != ".pyc"]


def wanted(name, source, kind):
    if UNUSED_FILES.search(Path(name).as_posix()) or UNUSED_FILES.search(Path(source).name):
        return False
    from_the_system = sys.platform == "linux" and kind == "BINARY" and not Path(source).is_relative_to(SITE)
    return not from_the_system or bool(CARRIED.match(name))


# The training libraries are installed later, and may import any part of the standard library.
standard = [each for name in sys.stdlib_module_names - {*UNUSED_STANDARD} for each in modules(STANDARD, name)]
found = Analysis(
    [str(HERE / "frozen.py")],
    hiddenimports=[*(each for name in WHOLE for each in modules(SITE, name)), *standard],
    excludes=[*UNUSED_STANDARD, *UNUSED, *TRAINING, "pip"],
    binaries=files("llama_cpp", "lib/*.so", "lib/*.so.[0-9]", "lib/*.dylib", "lib/*.dll"),
    # The kernels' cache is keyed on their sources, and pip runs only from real files.
    datas=[*(each for name in [*WHOLE, "pip"] for each in files(name, "*")), *copy_metadata("anima-desktop")],
)
binaries, datas = ([entry for entry in part if wanted(*entry)] for part in (found.binaries, found.datas))
(BUILD / "carried.txt").write_text("\n".join(source for name, source, _ in binaries if CARRIED.match(name)))

# These hooks would load Qt and multiprocessing into every command and child. On Linux, Qt finds its own plugins.
skipped = {"pyi_rth_pyside6", "pyi_rth_multiprocessing"} if sys.platform == "linux" else {"pyi_rth_multiprocessing"}
scripts, archive = [script for script in found.scripts if script[0] not in skipped], PYZ(found.pure)


def program(name, console):
    icon = None if sys.platform == "linux" else ICON
    return EXE(archive, scripts, exclude_binaries=True, name=name, console=console, icon=icon)


programs = [program("anima", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program("anima-desktop", console=False))
folder = COLLECT(*programs, binaries, datas, name="anima-desktop")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Anima.app",
        icon=ICON,
        bundle_identifier="org.anima-desktop.Anima",
        version=version("anima-desktop"),
        info_plist={"LSApplicationCategoryType": "public.app-category.lifestyle", "NSHighResolutionCapable": True},
    )
