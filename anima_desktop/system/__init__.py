"""The operating system's duties, one module each."""
