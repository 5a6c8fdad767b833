"""Describe every row of any table in true, readable English."""
