"""The inner life."""
