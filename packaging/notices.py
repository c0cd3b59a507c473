"""Gather the licences of all that the frozen app may hold. It fails for a library that has none.

python packaging/notices.py CARRIED FOLDER      # CARRIED lists the system's libraries that were copied
"""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import distributions
from pathlib import Path

HERE = Path(__file__).resolve().parent
NOTICE = re.compile(r"(?i)(licen[cs]e|copying|notice)[^/]*(?<!\.py)(?<!\.pyc)$|dist-info/licenses/|\.cdx\.json$")
QT = ["LGPL-3.txt", "GPL-3.txt"]
NOT_IN_THE_WHEEL = {
    "llama_cpp_python": ["llama.cpp.txt"],
    "pyside6_essentials": QT,
    "shiboken6": QT,
    "tokenizers": ["Apache-2.0.txt"],
}


def main(carried: Path, folder: Path) -> None:
    for name in ("LICENSE", "THIRD_PARTY_NOTICES.md"):
        copy(HERE.parent / name, folder / name)
    python = (Path(place, "LICENSE.txt") for place in (sysconfig.get_path("stdlib"), sys.base_prefix))
    copy(next(filter(Path.exists, python)), folder / "Python" / "LICENSE.txt")
    for library in distributions():
        name = library.name.lower().replace("-", "_")
        texts = {Path(*file.parts[1:]): Path(file.locate()) for file in library.files or () if NOTICE.search(str(file))}
        texts |= {Path(text): HERE / "licences" / text for text in NOT_IN_THE_WHEEL.get(name, [])}
        if not texts:
            sys.exit(f"{library.name} comes with no licence text: put one in packaging/licences")
        for place, text in texts.items():
            copy(text, folder / f"{name}-{library.version}" / place)
    if shutil.which("dpkg-query"):
        for path in map(Path, carried.read_text().splitlines()):
            if path.is_relative_to("/lib") or path.is_relative_to("/usr/lib"):
                owner = subprocess.check_output(
                    ["dpkg-query", "--search", f"*/{path.parent.name}/{path.name}"], text=True
                )
                package = owner.partition(":")[0]
                copy(Path("/usr/share/doc", package, "copyright"), folder / package / "copyright")


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
