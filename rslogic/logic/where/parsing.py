"""Reading a `where=` constraint from text or from a sympy expression. Nothing is evaluated.

formula  = rule ["<->" rule]          rule = or ["->" rule]
or       = xor {"|" xor}              xor  = and {"^" and}              and = atom {"&" atom}
atom     = "~" atom | "(" formula ")" | name | "quoted name"
         | ("atmost" | "atleast") "(" number "," formula {"," formula} ")"
"""

import re
from collections.abc import Sequence
from typing import Any, NoReturn, cast

from rslogic.errors import OptionError, TooLargeError, unknown
from rslogic.logic.where.tree import FALSE, TRUE, Formula, Operator, at_least, combine, variable

MAX_NESTING = 40
MAX_NAMES = 2000

_TOKENS = r"""\s*(?: (?P<sign> <-> | -> | >> | [~!&|^(){comma}] )
                   | "(?P<double> (?:[^"]|"")* )"
                   | '(?P<single> (?:[^']|'')* )'
                   | (?P<bare> (?: (?!<->|->|>>) [^\s~!&|^()"'{comma}] )+ ) )"""
# Outside a list, a comma is part of a name.
_PLAIN, _IN_A_LIST = (re.compile(_TOKENS.format(comma=comma), re.VERBOSE) for comma in ("", ","))
_COUNTING = re.compile(r"\s*(atmost|atleast)\s*\(")
_NUMBER = re.compile(r"\s*([0-9]{1,9})\s*,")
_WORD = re.compile(r"\s*(not|and|or|xor)(?![^\s(~!\"'])", re.IGNORECASE)
_SIGN_FOR = {"not": "~", "and": "&", "or": "|", "xor": "^"}
_LEVELS: tuple[tuple[str, Operator], ...] = (("|", "or"), ("^", "xor"), ("&", "and"))


def read_constraint(where: Any, names: Sequence[str]) -> Formula | None:
    """The formula over positions in `names`; None for no constraint."""
    if where is None:
        return None
    if isinstance(where, str):
        return _Parser(where, names).whole()
    return _from_sympy(where, names, 0)


def as_text(where: Any) -> str | None:
    """The constraint as a result's heading names it."""
    return None if where is None else " ".join(str(where).split())


def _named(name: str, names: Sequence[str]) -> Formula:
    if name not in names:
        raise unknown("attribute in the constraint:", name, names)
    return variable(names.index(name))


def _check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise TooLargeError(f"the constraint is nested more than {MAX_NESTING} levels deep")


def _implication(premise: Formula, conclusion: Formula) -> Formula:
    return combine("or", [combine("not", [premise]), conclusion])


class _Parser:
    def __init__(self, text: str, names: Sequence[str]) -> None:
        self.text, self.names, self.at, self.names_read = text, names, 0, 0
        self.tokens = _PLAIN

    def whole(self) -> Formula:
        formula = self.formula(0)
        if self.text[self.at :].strip():
            self.fail("one of & | ^ -> <-> (put a name with spaces in quotes)")
        return formula

    def formula(self, depth: int) -> Formula:
        left = self.rule(depth)
        if not self.accept("<->"):
            return left
        right = self.rule(depth)
        if self.accept("<->"):  # some would mean "all or none" by it, and some a parity
            raise OptionError("cannot read the constraint: write a <-> b <-> c with brackets")
        return combine("not", [combine("xor", [left, right])])

    def rule(self, depth: int) -> Formula:
        premise = self.chain(0, depth)
        if self.accept("->", ">>"):
            return _implication(premise, self.rule(depth + 1))
        return premise

    def chain(self, level: int, depth: int) -> Formula:
        if level == len(_LEVELS):
            return self.atom(depth)
        sign, operator = _LEVELS[level]
        operands = [self.chain(level + 1, depth)]
        while self.accept(sign):
            operands.append(self.chain(level + 1, depth))
        return combine(operator, operands)

    def atom(self, depth: int) -> Formula:
        _check_nesting(depth)
        if self.accept("~", "!"):
            return combine("not", [self.atom(depth + 1)])
        if self.accept("("):
            inner = self.formula(depth + 1)
            if not self.accept(")"):
                self.fail("a closing bracket")
            return inner
        if counting := _COUNTING.match(self.text, self.at):
            self.at = counting.end()
            return self.count(counting[1], depth + 1)
        token = self.tokens.match(self.text, self.at)
        if token is None or token.lastgroup in (None, "sign"):
            self.fail("an attribute's name")
        if token["bare"] and token["bare"] not in self.names:
            self.refuse_a_word()
        self.at, self.names_read = token.end(), self.names_read + 1
        if self.names_read > MAX_NAMES:
            raise TooLargeError(f"the constraint has more than {MAX_NAMES:,} names in it")
        name = token[token.lastindex or 0]
        quote = {"double": '"', "single": "'"}.get(token.lastgroup or "")
        return _named(name.replace(quote * 2, quote) if quote else name, self.names)

    def count(self, function: str, depth: int) -> Formula:
        if not (number := _NUMBER.match(self.text, self.at)):
            self.fail(f"a whole number and a comma, as in {function}(2, a, b, c),")
        self.at, outer, self.tokens = number.end(), self.tokens, _IN_A_LIST
        operands = [self.formula(depth)]
        while self.accept(","):
            operands.append(self.formula(depth))
        if not self.accept(")"):
            self.fail("a comma or a closing bracket")
        self.tokens = outer
        if function == "atleast":
            return at_least(int(number[1]), operands)
        return combine("not", [at_least(int(number[1]) + 1, operands)])

    def refuse_a_word(self) -> None:
        if word := _WORD.match(self.text, self.at):
            sign = _SIGN_FOR[word[1].lower()]
            raise OptionError(f"cannot read the constraint: write {sign} for {word[1]!r}")

    def accept(self, *signs: str) -> bool:
        token = self.tokens.match(self.text, self.at)
        if token is None or token["sign"] not in signs:
            return False
        self.at = token.end()
        return True

    def fail(self, expected: str) -> NoReturn:
        self.refuse_a_word()
        rest = self.text[self.at :].strip()
        place = f"before {rest[:20]!r}" if rest else "at its end"
        raise OptionError(f"cannot read the constraint: expected {expected} {place}")


def _from_sympy(expression: Any, names: Sequence[str], depth: int) -> Formula:
    import sympy
    from sympy.logic import boolalg

    _check_nesting(depth)
    if isinstance(expression, bool | boolalg.BooleanAtom):
        return TRUE if expression else FALSE
    if isinstance(expression, sympy.Symbol):
        return _named(expression.name, names)
    plain: dict[type, Operator] = {
        sympy.Not: "not",
        sympy.And: "and",
        sympy.Or: "or",
        sympy.Xor: "xor",
    }
    if not isinstance(expression, (*plain, sympy.Implies, sympy.Equivalent, sympy.ITE)):
        raise OptionError(
            "a constraint is text or a Boolean sympy expression over attribute names, "
            f"not {type(expression).__name__}"
        )
    operands = [_from_sympy(each, names, depth + 1) for each in cast(Any, expression).args]
    if isinstance(expression, sympy.Implies):
        return _implication(*operands)
    if isinstance(expression, sympy.ITE):
        test, yes, no = operands
        return combine("and", [_implication(test, yes), combine("or", [test, no])])
    if isinstance(expression, sympy.Equivalent):
        differences = [combine("xor", [operands[0], other]) for other in operands[1:]]
        return combine("not", [combine("or", differences)])
    return combine(plain[type(expression)], operands)
