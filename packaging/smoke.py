"""Fail unless an installed Anima answers in a local model's voice. It downloads the smallest one.

python packaging/smoke.py PROGRAM
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from shutil import which

VOICE = "smollm2-135m"
MESSAGES = ("I walked to the market.", "I bought some pears there.", "Then I made a pie.", "It came out well.")
"""Several, because the guard may reject all that so small a model says to one."""


def main(program: str) -> None:
    with tempfile.TemporaryDirectory() as home:
        say = [Path(which(program) or program).absolute(), "--home", home, "say", "--voice", VOICE, "--json"]
        for message in MESSAGES:
            reply = json.loads(subprocess.check_output([*say, message]))
            if reply["trouble"]:
                sys.exit(reply["trouble"])
            if reply["voice"] == VOICE:
                return
    sys.exit(f"{VOICE} spoke none of {len(MESSAGES)} replies")


if __name__ == "__main__":
    main(sys.argv[1])
