"""The command line.

A command is a click command in one of these modules, named in `main.COMMANDS`. It gets `--json` by itself, takes its
home from `terminal.home()`, prints through `terminal`, and raises AnimaError for whatever the user must mend. It
imports the engine inside its body, so that help is quick. A command that reads opens a `History`; one that writes hands
a function to `runtime.operations.write` or `perform`.
"""
