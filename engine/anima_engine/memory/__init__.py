"""Episodes, facts about the user, and recall."""
