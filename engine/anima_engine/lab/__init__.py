"""The life simulator, the health probe and experiments."""
