"""The way out: results as text, JSON, CSV, LaTeX, HTML and frames."""
