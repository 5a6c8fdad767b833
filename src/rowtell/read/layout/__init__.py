"""From a grid of cells to a table: its header, its rows, and what is set aside."""
