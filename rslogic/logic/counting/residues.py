"""What is left of a formula once some variables are decided, simplified and in components.

A residue is one row of words: its free variables, its owners and its clauses, as three bit sets.
An owner is a chosen variable that could still become redundant. A clause that holds an owner is
private to it, and the owner needs one of those to stay unhit by others; any other clause is unhit.
Equal residues have the same completions, however they were reached.
"""

from typing import NamedTuple

from rslogic.arrays import Int32s, Word, Words
from rslogic.compiled import NONE, ONE, bit_of, inline, lowest, popcount


class Incidence(NamedTuple):
    clauses: Words
    holders: Words
    """For each variable, the clauses that hold it."""


class Workbench(NamedTuple):
    """The residue that is being simplified, and room to do that in."""

    free: Words
    owners: Words
    clauses: Words
    private: Words
    """Among others, those of the clauses that hold an owner."""
    shrunk: Words
    """The clauses that have lost a variable, and so may absorb others."""
    some_clauses: Words
    """Three rows of scratch, as is the next."""
    some_variables: Words


@inline
def member_from(members: Words, start: int) -> int:
    """The first member from `start` on, or -1."""
    for w in range(start >> 6, len(members)):
        word = members[w] & ~(bit_of(start) - ONE) if w == start >> 6 else members[w]
        if word != NONE:
            return int(64 * w + lowest(word))
    return -1


@inline
def in_both(some: Words, others: Words) -> int:
    shared = 0
    for w in range(len(some)):
        shared += popcount(some[w] & others[w])
    return shared


@inline
def lay_out(formula: Incidence, bench: Workbench, residue: Words) -> None:
    words = len(bench.free)
    for at in range(len(bench.clauses)):
        bench.clauses[at], bench.private[at], bench.shrunk[at] = residue[2 * words + at], NONE, NONE
    for w in range(words):
        bench.free[w], bench.owners[w] = residue[w], residue[words + w]
        _unite(formula.holders, w, residue[words + w], bench.private)


@inline
def choose(formula: Incidence, bench: Workbench, variable: int) -> None:
    """The unhit clauses that hold it become its own, and other owners lose theirs."""
    for at in range(len(bench.clauses)):
        bench.clauses[at] &= ~(formula.holders[variable, at] & bench.private[at])
        bench.private[at] |= formula.holders[variable, at]
    forbid(formula, bench, variable)
    bench.owners[variable >> 6] |= bit_of(variable)


@inline
def forbid(formula: Incidence, bench: Workbench, variable: int) -> None:
    bench.free[variable >> 6] &= ~bit_of(variable)
    for w in range(len(bench.shrunk)):
        bench.shrunk[w] |= formula.holders[variable, w]


@inline
def simplify(formula: Incidence, bench: Workbench, taken: Int32s, end: int) -> int:
    """Draw every plain consequence. Returns -1 if there is no completion.

    Each variable that must be chosen is noted in `taken[end:]`, as its complement, and the new end
    is returned.
    """
    free, clauses, useful = bench.free, bench.clauses, bench.some_variables[0]
    settled = False
    while not settled:
        for at in range(len(clauses)):
            shrunk = bench.shrunk[at] & clauses[at] & ~bench.private[at]
            while shrunk != NONE:
                clause = 64 * at + lowest(shrunk)
                members = formula.clauses[clause]
                width = in_both(members, free)
                if width == 0:
                    return -1
                _absorb_with(formula, bench, clause, clauses)
                if width == 1:  # it is chosen, and this clause keeps it necessary for good
                    for w in range(len(free)):
                        if members[w] & free[w]:
                            taken[end] = ~(64 * w + lowest(members[w] & free[w]))
                        free[w] &= ~members[w]
                    clauses[at] &= ~bit_of(clause)
                    end += 1
                shrunk &= (shrunk - ONE) & clauses[at]
        useful[:] = NONE
        for at in range(len(clauses)):
            _unite(formula.clauses, at, clauses[at] & ~bench.private[at], useful)
        _forbid_others(formula, bench, useful)  # which shrinks only private clauses
        for w in range(len(free)):
            owners = bench.owners[w]
            while owners != NONE:
                if not _keep_necessary(formula, bench, 64 * w + lowest(owners), useful):
                    return -1
                owners &= owners - ONE
        settled = not _forbid_others(formula, bench, useful)
    return end


@inline
def _forbid_others(formula: Incidence, bench: Workbench, kept: Words) -> bool:
    """Whether there were any."""
    any_other = False
    for w in range(len(kept)):
        while bench.free[w] & ~kept[w]:
            forbid(formula, bench, 64 * w + lowest(bench.free[w] & ~kept[w]))
            any_other = True
    return any_other


@inline
def _absorb_with(formula: Incidence, bench: Workbench, clause: int, among: Words) -> None:
    """Drop the other clauses `among` these that hold all its free variables."""
    larger = bench.some_clauses[0]
    for at in range(len(larger)):
        larger[at] = among[at]
    for w in range(len(bench.free)):
        members = formula.clauses[clause, w] & bench.free[w]
        while members != NONE:
            for at in range(len(larger)):
                larger[at] &= formula.holders[64 * w + lowest(members), at]
            members &= members - ONE
    larger[clause >> 6] &= ~bit_of(clause)
    bench.shrunk[clause >> 6] &= ~bit_of(clause)
    for at in range(len(larger)):
        bench.clauses[at] &= ~larger[at]


@inline
def _keep_necessary(formula: Incidence, bench: Workbench, owner: int, useful: Words) -> bool:
    """Bar the variables that would make the owner redundant, or let it go if none ever can.

    False if it is redundant already.
    """
    own, in_all = formula.holders[owner], bench.some_variables[1]
    in_all[:] = ~NONE
    for at in range(len(own)):
        private = own[at] & bench.clauses[at]
        while private != NONE:
            clause = 64 * at + lowest(private)
            if not in_both(formula.clauses[clause], bench.free):
                for w in range(len(own)):
                    bench.clauses[w] &= ~own[w]
                bench.owners[owner >> 6] &= ~bit_of(owner)
                return True
            if bench.shrunk[at] & bit_of(clause):
                _absorb_with(formula, bench, clause, own)
            for w in range(len(in_all)):
                in_all[w] &= formula.clauses[clause, w]
            private &= (private - ONE) & bench.clauses[at]
    for w in range(len(in_all)):
        useful[w] &= ~in_all[w]
    return in_both(own, bench.clauses) > 0


@inline
def take_component(formula: Incidence, bench: Workbench, residue: Words) -> int:
    """Move all that is linked to the first free variable into `residue`; count its free ones."""
    words, new, linked = len(bench.free), bench.some_variables[0], bench.some_clauses[0]
    residue[:], new[:], size, growing = NONE, NONE, 0, True
    first = member_from(bench.free, 0)
    new[first >> 6] = bit_of(first)
    while growing:  # by one ring of variables, and then one of clauses
        linked[:], growing = NONE, False
        for w in range(words):
            free, owners = new[w] & bench.free[w], new[w] & bench.owners[w]
            residue[w], residue[words + w] = residue[w] | free, residue[words + w] | owners
            bench.free[w], bench.owners[w] = bench.free[w] ^ free, bench.owners[w] ^ owners
            _unite(formula.holders, w, free | owners, linked)
            size, new[w] = size + popcount(free), NONE
        for at in range(len(linked)):
            clauses = linked[at] & bench.clauses[at]
            residue[2 * words + at] |= clauses
            bench.clauses[at] ^= clauses
            _unite(formula.clauses, at, clauses, new)
            growing |= clauses != NONE
    return size


@inline
def _unite(rows: Words, at: int, members: Word, union: Words) -> None:
    """Add to `union` the rows that are the members of word `at` of a set."""
    while members != NONE:
        for w in range(len(union)):
            union[w] |= rows[64 * at + lowest(members), w]
        members &= members - ONE
