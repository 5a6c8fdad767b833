"""From files and frames to a table."""
