"""Approximate reducts: the minimal sets of attributes that lose no more than is allowed.

clauses          the clauses of pairs and of rows, with their counts
evidence         what a loss is counted on, laid out for the kernels
groups           a set's loss from the groups of rows that it leaves together
few_values       the losses of many attributes at once, from large groups
clashes          the losses of 64 sets at once, from the pairs of rows that are left together
trail            what is left together along the path of the walk
extensions       which extensions of a set suffice, by the cheapest of those three counts
memo             what the walk has learnt, shared by its threads
walk             the compiled search
walker           the search cut into tasks
family           the reducts as a family of sets
pseudo_boolean   the same family by a SAT solver
rationed         the shortest reducts, within a fixed amount of work
fewest           for each size, the set with the fewest errors
"""
