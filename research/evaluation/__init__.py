"""Measure wording on whole rows of real tables, judged blind. README.md gives the method and the commands."""
