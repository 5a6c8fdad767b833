"""Learning from a user's example sentences: a plan, or the T5 row model."""
