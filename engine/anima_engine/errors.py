"""Errors meant for the user's eyes."""


class AnimaError(Exception):
    """Something the user can understand and act on. Its message is one line that names the cause."""
