"""How far to trust a rule: an interval for its confidence, and a p-value that allows for search.

The p-value is Fisher's one-sided test, times a weighted Bonferroni factor. Think of drawing a rule
blindly: a size, that many attributes, a row, conditions that the row meets, and a conclusion. A
rule's weight is its chance of being drawn. The weights sum to at most 1 and ignore which row has
which decision, so the bound holds however the rule was found, and needs only the rule's counts.
"""

LEVEL = 0.95
LEAST_P_VALUE = 1e-300  # floats end soon after
