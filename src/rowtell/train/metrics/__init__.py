"""Scores for a row model's sentences."""
