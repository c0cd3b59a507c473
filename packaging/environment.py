"""Create .venv with the pinned libraries and this checkout in it, unless that is done already.

python packaging/environment.py [EXTRA...]      # such as dev
"""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "installed.txt"
CONSTRAINTS = Path("packaging/constraints.txt")
LEAN_BUILD = ["-DLLAVA_BUILD=OFF", f"-DCMAKE_PROJECT_llama.cpp_INCLUDE={ROOT / 'packaging' / 'lean-llama.cmake'}"]
PYTHONS = ["3.14", "3.13", "3.12", "3.11"]
"""Those that pyproject.toml admits."""


def main(extras: "list[str]") -> None:
    # An editable install records the checkout's path, so a checkout that has moved needs a new one.
    inputs = [os.fsencode(ROOT), (ROOT / "pyproject.toml").read_bytes(), (ROOT / CONSTRAINTS).read_bytes()]
    digest = hashlib.sha256(b"\0".join(inputs)).hexdigest()
    stamp = STAMP.read_text().split() if STAMP.exists() and PYTHON.exists() else []
    if digest in stamp and set(extras) <= set(stamp):
        return
    python = suitable_python()
    if os.name != "nt" and not (os.environ.get("CXX") or any(map(shutil.which, ["c++", "g++", "clang++"]))):
        sys.exit(
            "Building llama.cpp needs a C++ compiler: run `sudo apt install build-essential`, "
            "`sudo dnf install gcc-c++` or, on macOS, `xcode-select --install`."
        )
    if not (PYTHON.exists() and shutil.which("pip", path=PYTHON.parent)):
        run([python, "-m", "venv", VENV], "On Debian and Ubuntu, run `sudo apt install python3-venv`.")
    print("Installing into .venv. The first time, this builds llama.cpp, which takes a few minutes.", file=sys.stderr)
    os.environ["CMAKE_ARGS"] = f"{shlex.join(LEAN_BUILD)} {os.environ.get('CMAKE_ARGS', '')}"
    target = f".[{','.join(extras)}]" if extras else "."
    install = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    run([*install, "--constraint", CONSTRAINTS, "--editable", target], "pip's message above names the cause.")
    STAMP.write_text(" ".join([digest, *extras]))


def suitable_python() -> str:
    """This one or, if it is too old or too new, another on the path."""
    if (version := "{}.{}".format(*sys.version_info)) in PYTHONS:
        return sys.executable
    for other in filter(None, (shutil.which(f"python{each}") for each in PYTHONS)):
        if not subprocess.run([other, "--version"], capture_output=True).returncode:  # pyenv has shims that do not run
            return other
    sys.exit(f"Anima needs Python {PYTHONS[-1]} to {PYTHONS[0]}, and this is {version}: install one of those.")


def run(command: "list[str | Path]", advice: str) -> None:
    if subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        sys.exit(f"Setting up .venv failed. {advice}")


if __name__ == "__main__":
    main(sys.argv[1:])
