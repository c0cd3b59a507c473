"""Run pip in a child that ends with its parent, with its temporary files and its output in a workshop folder.

python -m anima_models.training.installer LOG ARGUMENT...
"""

import os
import runpy
import sys
from pathlib import Path

from anima_models import child

if __name__ == "__main__":
    child.listen(lambda _: None)
    log = Path(sys.argv.pop(1))
    os.environ["TMPDIR"] = str(log.parent)  # the usual place may be in memory, or on another disk
    os.environ["PIP_REQUIRE_VIRTUALENV"] = "0"
    sys.stdout = sys.stderr = log.open("w", buffering=1, encoding="utf-8")
    runpy.run_module("pip", run_name="__main__", alter_sys=True)
