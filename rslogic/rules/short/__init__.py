"""A handful of rules that predict: a list in which the first match decides."""
