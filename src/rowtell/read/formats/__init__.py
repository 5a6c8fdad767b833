"""From bytes and frames to cells."""
