"""Measure the default wording. docs/wording.md gives the method and the results."""
