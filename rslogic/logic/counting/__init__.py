"""Counting prime implicants without listing them."""
