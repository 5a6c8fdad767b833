"""The runs behind the published tables, and the pages made from them."""
