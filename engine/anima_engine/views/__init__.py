"""What a window shows, as plain data read from a `History`. Nothing here writes, and nothing here knows of Qt."""
