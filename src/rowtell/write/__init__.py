"""From descriptions to output files."""
