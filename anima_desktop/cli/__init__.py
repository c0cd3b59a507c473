"""The command line.

A command is a click command in one of these modules, named in `main.COMMANDS`. It gets `--json` and `--home` by
itself, prints through `terminal`, and raises AnimaError for whatever the user must mend. It imports the engine inside
its body, so that help is quick. A command that reads opens the log with `stored`; one that writes hands a function to
`runtime.operations.write` or `perform`.
"""
