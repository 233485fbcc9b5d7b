"""The shortest and the cheapest prime implicants."""
