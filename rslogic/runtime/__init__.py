"""Stopping, threads and clusters."""
