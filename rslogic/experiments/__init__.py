"""The experiment of a methods paper: heuristics side by side, held to the exact answer."""
