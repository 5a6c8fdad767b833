"""Marked-up text as plain text, for the cells of a file and for cells that hold HTML."""
