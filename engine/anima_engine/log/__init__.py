"""The event log: the only truth about a companion."""

WAY_TO_MEND = ". `anima restore` mends it from the latest backup and from what can still be read"
"""Ends every report of damage. Errors cross threads and processes as text, so the window knows damage by it."""
