"""How much of one text a model, or a reader of its meaning, is given. The text itself is kept whole."""

LONGEST_READ = 100_000
"""As long as a message may be. Only an import by an earlier release, or a refused message, can be longer."""
_GAP = " … "


def clipped(text: str) -> str:
    """Its beginning and its end."""
    half = (LONGEST_READ - len(_GAP)) // 2
    return text if len(text) <= LONGEST_READ else text[:half] + _GAP + text[-half:]
