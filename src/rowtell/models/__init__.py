"""Model folders and the inference engine."""
