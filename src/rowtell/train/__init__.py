"""What all training shares: the loop, adapters, datasets and scores."""
