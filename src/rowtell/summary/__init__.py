"""Facts about a region of a table: each is computed over every row, ranked, and then worded."""
