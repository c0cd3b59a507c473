"""The settings, and the first run that asks for the main ones."""
