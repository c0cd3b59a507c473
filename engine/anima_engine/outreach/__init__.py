"""Reasons to speak first, and the limits on it."""
