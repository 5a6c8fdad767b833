"""Sentences with slots for cells: what the T5 row model reads and writes, and how its output is checked."""
