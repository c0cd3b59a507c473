"""Freeze the app into BUILD/app, with a llama.cpp that suits other machines and no torch.

python packaging/build.py

BUILD is ANIMA_BUILD, or `build` in the checkout. It keeps an environment and llama.cpp, so later runs are quicker.
"""

import hashlib
import os
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

from environment import CONSTRAINTS, LEAN_BUILD, ROOT, suitable_python

BUILD = Path(os.environ.get("ANIMA_BUILD") or ROOT / "build").absolute()
PYTHON = BUILD / "env" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
HERE = ROOT / "packaging"
PINNED = ["--quiet", "--disable-pip-version-check", "--constraint", str(CONSTRAINTS)]
STRIPPED = ["libpython*", "python3*/lib-dynload/*.so", "llvmlite/binding/*.so", "llama_cpp/lib/*", "numba/**/*.so"]
"""Not all libraries: `strip` breaks some that a wheel's maker has patched."""


def main() -> None:
    os.environ.pop("PYTHONPATH", None)
    if not PYTHON.exists():
        run(suitable_python(), "-m", "venv", BUILD / "env")
    llama = portable_llama()
    run(PYTHON, "-m", "pip", "install", *PINNED, llama, "pyinstaller", ".")
    run(PYTHON, "-m", "pip", "install", *PINNED, "--force-reinstall", "--no-deps", llama)  # its flags may be new
    run(PYTHON, HERE / "icons.py", BUILD / "icons")
    places = [f"--distpath={BUILD / 'app'}", f"--workpath={BUILD / 'work'}"]
    run(PYTHON, "-P", "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *places, HERE / "anima.spec")
    app = BUILD / "app" / "anima-desktop"
    run(PYTHON, HERE / "notices.py", BUILD / "carried.txt", app / "licences")
    if sys.platform == "linux":
        libraries = (file for pattern in STRIPPED for file in (app / "_internal").glob(pattern))
        run("strip", "--strip-unneeded", *(file for file in libraries if not file.is_symlink()))


def portable_llama() -> Path:
    """Built once for each version and choice of instruction sets."""
    processor = runpy.run_path(str(ROOT / "anima_desktop" / "system" / "processor.py"))
    named = processor["INSTRUCTION_SETS"] if processor["is_x86"]() else []
    flags = ["-DGGML_NATIVE=OFF", *(f"-DGGML_{name}=ON" for name in named)]
    (pin,) = (line for line in (ROOT / CONSTRAINTS).read_text().split() if line.startswith("llama_cpp_python=="))
    folder = BUILD / "wheels" / hashlib.sha256(shlex.join([pin, *flags]).encode()).hexdigest()[:8]
    if not any(folder.glob("*.whl")):
        print("Building llama.cpp, which takes a few minutes.", file=sys.stderr)
        os.environ["CMAKE_ARGS"] = shlex.join([*LEAN_BUILD, *flags])
        # pip's cache may hold a build for this very processor.
        options = ["--no-cache-dir", "--no-binary=llama-cpp-python", "--no-deps", f"--wheel-dir={folder}"]
        run(PYTHON, "-m", "pip", "wheel", *PINNED, *options, pin)
    return next(folder.glob("*.whl"))


def run(*command: str | Path) -> None:
    if subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL).returncode:
        sys.exit(f"The build failed at: {shlex.join(map(str, command))}")


if __name__ == "__main__":
    main()
