"""The commands and stored results behind the manual's figures."""
