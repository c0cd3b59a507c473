"""Run a module with a folder of libraries ahead of the app's own. A frozen app ignores PYTHONPATH.

python -m anima_models.training.launch FOLDER MODULE [ARGUMENT...]
"""

import runpy
import sys

if __name__ == "__main__":
    _, folder, *sys.argv = sys.argv
    sys.path.insert(0, folder)
    sys.dont_write_bytecode = False  # installing compiles nothing, and training imports a small part of it
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
