"""The event log: the only truth about a companion."""
