"""Rows with sentences, to train and score row models on."""
