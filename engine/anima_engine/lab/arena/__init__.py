"""A predictive-coding agent in a 2-D arena, on the free-energy terms that the companion perceives with."""
