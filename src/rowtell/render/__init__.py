"""From a plan to sentences."""
