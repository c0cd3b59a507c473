import inspect
import re
from collections import Counter
from pathlib import Path

import anima_engine
from anima_engine.mind.whole import HOOKS, MECHANISMS


def test_each_function_of_a_mechanism_is_a_hook_or_is_called():
    """A hook with a misspelt name would never run."""
    source = "\n".join(path.read_text("utf-8") for path in Path(anima_engine.__file__).parent.rglob("*.py"))
    calls = Counter(re.findall(r"(?<!def )\b(\w+)\(", source))
    idle = [
        f"{mechanism}.{name}"
        for mechanism, module in MECHANISMS.items()
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == module.__name__ and name not in HOOKS and name[0] != "_" and not calls[name]
    ]
    assert idle == []
