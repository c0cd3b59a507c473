"""A conversation whose messages were edited or regenerated is a tree, of which its user saw one branch."""

from collections.abc import Callable, Mapping

from anima_engine.memory.importing.message import Date, date_of


def current_branch(parents: Mapping[str, str | None], current: str | None, date: Callable[[str], Date]) -> list[str]:
    """Oldest first. Where the export names no current node that exists, the latest leaf stands in."""
    if current not in parents:
        inner = set(parents.values())
        leaves = [name for name in parents if name not in inner] or list(parents)
        written_s = {name: date_of(date(name)).timestamp() if date(name) else 0.0 for name in reversed(leaves)}
        current = max(written_s, key=written_s.__getitem__, default=None)
    walked: dict[str, None] = {}
    while current is not None and current in parents and current not in walked:
        walked[current] = None
        current = parents[current]
    return list(reversed(walked))
