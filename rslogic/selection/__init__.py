"""Which attributes matter in a noisy table, and whether that is more than chance."""
