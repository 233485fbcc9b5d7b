"""Decisions for new rows."""
