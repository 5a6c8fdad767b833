"""The networks of the two papers, and the search that decodes them."""
