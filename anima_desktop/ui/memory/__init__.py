"""What it remembers, and forgetting."""
