"""Reading a rules file, of any version, and trusting nothing in it."""

from array import array
from dataclasses import replace
from math import inf
from typing import Any, get_args

import numpy as np

from rslogic.arrays import Floats
from rslogic.errors import InputError
from rslogic.files.reading import File, naming, parse_json, read_text
from rslogic.logic.lists import Lists
from rslogic.output.outcome import Basis
from rslogic.relations.relation import SEMANTICS
from rslogic.rules.packed import Packed
from rslogic.rules.rule_set import RuleSet
from rslogic.rules.saving import FORMAT, VERSION
from rslogic.rules.statistics import SHUFFLES, Chance, Shuffles
from rslogic.rules.values import Between, Like
from rslogic.rules.vocabulary import Vocabulary
from rslogic.runtime.run import Status
from rslogic.table import Interval, check_cuts, is_reading, value_from_json, value_key
from rslogic.table.column import identity, is_number
from rslogic.table.interval import WHOLE

_FILTERS = {
    "max_size",
    "max_rules",
    "min_support",
    "min_confidence",
    "target",
    "where",
    "picked_from",
    "strongest",
    "per_class",
}
_REMAKE = "write one with: rslogic rules TABLE -o rules.json"
_RULE = object()  # stands for a rule that has been packed

_NEW_IN_2: dict[str, Any] = {
    "uncovered": None,
    "decided": None,
    "choice": {},
    "chance": None,
    "whole": {},
    "comparisons": {},
    "orders": {},
    "alike": {},
}


def load_rules(path: File) -> RuleSet:
    """The rules that `RuleSet.save` or `rslogic rules -o FILE.json` wrote."""
    with naming(path):
        reader, advice = _Reader(), f"for a rules file, {_REMAKE}"
        head = parse_json(read_text(path), advice, object_hook=reader.take)
        if not isinstance(head, dict) or head.get("format") != FORMAT:
            raise InputError(f"this is not a rules file; {_REMAKE}")
        if head.get("version") not in (1, VERSION):
            raise InputError(
                f"the rules are in format version {head.get('version')!r:.20}, and this rslogic "
                f"reads versions up to {VERSION}; {_REMAKE}"
            )
        if head["version"] == 1:
            head |= _NEW_IN_2
        words, rules = reader.finish(head)
        only, choice, uncovered = head.get("only"), head.get("choice"), head.get("uncovered")
        _require(isinstance(head.get("method"), str), "no method is named")
        _require(head.get("status") in get_args(Status), "the status is unknown")
        _require(isinstance(only, dict) and only.keys() <= _FILTERS, "the filters are unknown")
        _require(
            type(choice) is dict and type(choice.get("pool", 0)) is int, "the choice is unknown"
        )
        _require(uncovered is None or type(uncovered) is int, "uncovered is no count")
        weights = _amounts(head, "weights", (rules.number,))
        decided = _amounts(head, "decided", (rules.number, len(words.classes)))
        about = head["only"], weights, decided, head["choice"], uncovered, _chance(head)
        return RuleSet(words, rules, head["method"], head["status"], None, *about, _basis(head))


def _basis(head: dict[str, Any]) -> Basis:
    declared, raw = head.get("declared", {}), head.get("value_by_value", [])
    _require(type(declared) is dict and type(raw) is list, "the heading is unknown")
    _require(all(type(each) is str for each in [*declared.values(), *raw]), "a name is no text")
    return Basis(declared, tuple(raw), head.get("cuts_for_discernibility") is True)


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise _damaged(otherwise)


def _damaged(how: str) -> InputError:
    return InputError(f"the rules file is damaged: {how}; {_REMAKE}")


def _amounts(head: dict[str, Any], key: str, shape: tuple[int, ...]) -> Floats | None:
    if (given := head.get(key, "")) is None:
        return None
    cells = np.array(given, object) if given != [] else np.empty((0, *shape[1:]))
    sound = all(type(each) in (int, float) and 0 <= each < 1e300 for each in cells.flat)
    _require(sound and cells.shape == shape, f"{key} does not have its numbers for each rule")
    return cells.astype(np.float64)


def _chance(head: dict[str, Any]) -> Chance | None:
    match head.get("chance", ""):
        case None:
            return None
        case {
            "choices": choices,
            "ranged": ranged,
            "confidence": int() | float() as confidence,
            "size": int(size),
            "scores": scores,
        } if (
            _is_list(choices, int)
            and _is_list(ranged, bool)
            and _is_list(scores, float)
            and len(choices) == len(ranged) == len(head["attributes"])
            and all(0 <= each < 1 << 31 for each in (size, *choices))
            and 0 < confidence <= 1
            and len(scores) <= SHUFFLES
        ):
            shuffles = Shuffles(size, tuple(sorted(scores)))
            return Chance(tuple(choices), tuple(ranged), confidence, shuffles)
    raise _damaged("it does not say what the p-values allow for")


def _is_list(data: Any, kind: type) -> bool:
    return isinstance(data, list) and all(type(each) is kind for each in data)


class _Reader:
    """Packs each rule as it is parsed, since a million dictionaries would not fit in memory."""

    def __init__(self) -> None:
        self.conditions: dict[tuple[str, str], tuple[int, Any]] = {}
        self.conclusions: dict[str, tuple[int, Any]] = {}
        self.sizes, self.items, self.concluded, self.hits, self.counts = (
            array("i") for _ in range(5)
        )

    def take(self, data: dict[str, Any]) -> Any:
        # No condition has a list for its value, and no cuts are a dictionary.
        if not (type(data.get("conditions")) is dict and type(data.get("hits")) is list):
            return data
        known, decisions = self.conditions, data.get("decisions")
        try:
            for name, value in data["conditions"].items():
                self.items.append(known.setdefault((name, repr(value)), (len(known), value))[0])
            self.hits.extend(data["hits"])
            # Version 1 took every matching row as evidence.
            matched, backed = data["matched"], data.get("backed", sum(data["hits"]))
            self.counts.extend((matched, data.get("having", matched), backed))
            whole = isinstance(decisions, list) and len(decisions) == len(data["hits"]) > 0
        except (KeyError, TypeError, OverflowError):
            whole = False
        if not whole:
            _require(False, f"rule {len(self.sizes) + 1} lacks its decisions or its counts")
        self.sizes.append(len(data["conditions"]))
        new = len(self.conclusions), decisions
        self.concluded.append(self.conclusions.setdefault(repr(decisions), new)[0])
        return _RULE

    def finish(self, head: dict[str, Any]) -> tuple[Vocabulary, Packed]:
        words, listed, count = _vocabulary(head), head.get("rules"), len(self.sizes)
        _require(listed == [_RULE] * count, "a rule lacks its conditions or its counts")
        _require(head.get("count") == count, f"it has {count:,} rules, which is not its count")
        attributes = {name: at for at, name in enumerate(words.attributes)}
        conditions = tuple(
            (attributes.get(name, -1), _value(words, head, name, data))
            for (name, _), (_, data) in self.conditions.items()
        )
        _require(all(at >= 0 for at, _ in conditions), "a rule names what is no attribute")
        classes = {identity(value): at for at, value in enumerate(words.classes)}
        conclusions = tuple(
            tuple(classes.get(identity(value_from_json(each)), -1) for each in decisions)
            for _, decisions in self.conclusions.values()
        )
        _check_kinds(words, conditions)
        for each in conclusions:
            _require(min(each) >= 0 and len(set(each)) == len(each), "a decision is no class")
        sizes, items, concluded, hits, counts = (
            np.array(each, np.int32)
            for each in (self.sizes, self.items, self.concluded, self.hits, self.counts)
        )
        matched, having, backed = counts.reshape(-1, 3).T.copy()
        voted = Lists.holding(conclusions).take(concluded.astype(np.int64))
        conditions_of = Lists.of(items, sizes.astype(np.int64))
        rules = Packed(conditions_of, concluded, Lists(hits, voted.starts), matched, having, backed)
        right = rules.right
        _require(
            ((hits >= 0) & (hits <= np.array(words.class_sizes)[voted.members])).all()
            and ((right > 0) & (right <= matched) & (matched <= sum(words.class_sizes))).all()
            and (
                (backed >= 0)
                & (backed <= right)
                & (backed <= having)
                & (having <= matched)
                & (having - backed <= matched - right)
            ).all(),
            "a rule's counts are impossible",
        )
        return replace(words, conditions=conditions, conclusions=conclusions), rules


def _vocabulary(head: dict[str, Any]) -> Vocabulary:
    attributes, sizes, reading = (head.get(key) for key in ("attributes", "class_sizes", "reading"))
    _require(_is_list(attributes, str), "the attributes are no list of names")
    _require(isinstance(head.get("decision"), str), "no decision is named")
    _require(head.get("missing") in list(SEMANTICS), "the missing-value semantics is unknown")
    _require(isinstance(head.get("classes"), list), "the classes are no list")
    for key in ("labels", "orders", "comparisons", "whole", "alike"):
        _require(isinstance(head.get(key), dict), f"the {key} are not given by column")
    _require(all(each in list(WHOLE) for each in head["whole"].values()), "a kind is unknown")
    _require(all(type(each) is list for each in head["orders"].values()), "an order is no list")
    classes = tuple(_cell(head, head["decision"], each) for each in head["classes"])
    _require(
        _is_list(sizes, int)
        and len(head["class_sizes"]) == len(classes) == len(set(map(identity, classes)) - {None})
        and min(head["class_sizes"], default=-1) >= 0
        and 0 < sum(head["class_sizes"]) < 1 << 31,
        "the classes and their sizes do not agree",
    )
    _require(is_reading(reading), "the options for reading are unknown")
    texts = all(_is_list(each, str) for each in head["labels"].values())
    _require(texts, "the labels are no lists of text")
    cuts = check_cuts(head.get("cuts"))
    is_cut = head["decision"] in cuts
    _require(not is_cut or _is_list(list(classes), Interval), "the classes are no intervals")
    return Vocabulary(
        tuple(head["attributes"]),
        head["decision"],
        classes,
        tuple(head["class_sizes"]),
        head["missing"],
        cuts=cuts,
        labels=head["labels"],
        reading=head["reading"],
        comparisons=head["comparisons"],
        orders={name: tuple(map(value_from_json, each)) for name, each in head["orders"].items()},
    )


def _cell(head: dict[str, Any], name: str, data: Any) -> Any:
    value = value_from_json(data)
    _require(value == value, f"a value of {name!r:.60} is not a number")
    return replace(value, whole=head["whole"].get(name)) if isinstance(value, Interval) else value


def _value(words: Vocabulary, head: dict[str, Any], name: str, data: Any) -> Any:
    """What `condition_to_json` saved."""
    match data:
        case {"between": [low, high]} if (low, high) != (None, None):
            ends = _cell(head, name, low), _cell(head, name, high)
            whole = head["whole"].get(name) if all(map(_is_finite, ends)) else None
            return Between(*ends, words.orders.get(name, ()), whole)
        case {"like": value}:
            lists = head["alike"].get(name)
            for each in lists if type(lists) is list else ():
                if type(each) is list and each and repr(each[0]) == repr(value):
                    alike = tuple(_cell(head, name, member) for member in each)
                    return Like(alike[0], alike)
    return _cell(head, name, data)


def _is_finite(end: Any) -> bool:
    return is_number(end) and abs(end) < inf


def _check_kinds(words: Vocabulary, conditions: tuple[tuple[int, Any], ...]) -> None:
    """Each condition must be one that its column can have."""
    kinds: dict[str, Any] = {}
    for at, value in conditions:
        name, ends = words.attributes[at], [value]
        if isinstance(value, Between):
            ends = [end for end in (value.low, value.high) if end is not None]
        if value is None:
            fits = words.missing == "value"
        elif (cuts := words.cuts.get(name)) is not None:
            ends = [value.low, value.high] if isinstance(value, Interval) else [None]
            fits = all(end in cuts or end in (-np.inf, np.inf) for end in ends)
        elif name in words.orders:
            fits = all(end in words.orders[name] for end in ends)
        elif name in words.comparisons or isinstance(value, Between):
            own = {is_number(key) or type(key) for key in map(value_key, ends)}
            fits = (
                name in words.comparisons and kinds.setdefault(name, own) == own and len(own) == 1
            )
        else:
            fits = True
        _require(fits, f"a condition on {name!r:.60} does not agree with its column")
