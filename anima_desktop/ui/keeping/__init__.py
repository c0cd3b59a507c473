"""Backups, mending, export and import, as the window offers them."""
