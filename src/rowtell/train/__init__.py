"""What all training shares: adapters, datasets and scores."""
