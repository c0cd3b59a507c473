"""What to say: the speech plan, the plain voice and the guard."""
