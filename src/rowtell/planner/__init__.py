"""From a table to a plan."""
