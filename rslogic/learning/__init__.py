"""From a table to a classifier, and how well that predicts."""
