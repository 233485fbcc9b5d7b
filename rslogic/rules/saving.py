"""The rules file: JSON with a rule a line, and all that prediction needs."""

import json
from array import array
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, get_args

import numpy as np

from rslogic.arrays import Floats
from rslogic.errors import InputError, TooLargeError
from rslogic.files.reading import File, load, name_of, to_utf8
from rslogic.logic.lists import Lists
from rslogic.output.grids import SCHEMA, partial_mark, to_json
from rslogic.relations.relation import SEMANTICS
from rslogic.rules.conditions import Condition
from rslogic.rules.packed import Packed, as_lists, compacted, measures, spelled
from rslogic.rules.vocabulary import Vocabulary
from rslogic.runtime.run import Status
from rslogic.table import Interval, check_cuts, value_from_json, value_to_json
from rslogic.table.column import identity

FORMAT, VERSION = "rslogic rules", 1

_FILTERS = {"max_size", "min_support", "min_confidence", "picked_from"}
_RULE = object()  # stands for a rule that has been packed


class About(NamedTuple):
    """How the rules were found, and their weights if those are not the default ones."""

    method: str
    status: str
    only: Mapping[str, object]
    weights: Floats | None


def document(words: Vocabulary, rules: Packed, about: About) -> Iterator[str]:
    used = compacted(rules.conditions, len(words.conditions))[1].tolist()
    mentioned = {words.attributes[words.conditions[each][0]] for each in used}
    head = {
        "schema": SCHEMA,
        "format": FORMAT,
        "version": VERSION,
        "method": about.method,
        "missing": words.missing,
        "status": about.status,
        "only": dict(about.only),
        "count": rules.number,
        "attributes": words.attributes,
        "decision": words.decision,
        "classes": list(map(value_to_json, words.classes)),
        "class_sizes": words.class_sizes,
        "cuts": dict(words.cuts),
        "labels": {name: list(each) for name, each in words.labels.items() if name in mentioned},
        "reading": dict(words.reading),
        "weights": None if about.weights is None else about.weights.tolist(),
    }
    yield to_json(head)[:-1] + ', "rules": ['
    for at, record in enumerate(_records(words, rules)):
        yield (",\n" if at else "\n") + record
    yield "]}\n"


def json_lines(words: Vocabulary, rules: Packed, status: str) -> Iterator[str]:
    yield from (record + "\n" for record in _records(words, rules))
    yield partial_mark("jsonl", status)


def _records(words: Vocabulary, rules: Packed) -> Iterator[str]:
    conditions = [
        f"{to_json(words.attributes[at])}: {to_json(value_to_json(value))}"
        for at, value in words.conditions
    ]
    decisions = [
        to_json([value_to_json(words.classes[c]) for c in each]) for each in words.conclusions
    ]
    for some in rules.in_chunks():
        ratios = {name: np.divide(*terms).tolist() for name, terms in measures(words, some).items()}
        endings: dict[tuple[int, ...], str] = {}  # neighbours mostly share all their numbers
        keys = zip(some.conclusions.tolist(), some.matched.tolist(), strict=True)
        lists = zip(spelled(some.conditions, conditions), spelled(some.hits), keys, strict=True)
        for at, (own, hits, (conclusion, matched)) in enumerate(lists):
            if (key := (conclusion, matched, *hits)) not in endings:
                numbers = {"matched": matched, "hits": hits} | {k: ratios[k][at] for k in ratios}
                endings[key] = f'"decisions": {decisions[conclusion]}, {to_json(numbers)[1:]}'
            yield f'{{"conditions": {{{", ".join(own)}}}, {endings[key]}'


def read(path: File) -> tuple[Vocabulary, Packed, About]:
    try:
        reader = _Reader()
        head = json.loads(to_utf8(load(path), None)[0], object_hook=reader.take)
        if not isinstance(head, dict) or head.get("format") != FORMAT:
            raise InputError(f"this is not a rules file; {_REMAKE}")
        if head.get("version") != VERSION:
            raise InputError(
                f"the rules are in format version {head.get('version')!r:.20}, and this rslogic "
                f"reads version {VERSION}; {_REMAKE}"
            )
        _require(isinstance(head.get("method"), str), "no method is named")
        _require(head.get("status") in get_args(Status), "the status is unknown")
        only = head.get("only")
        _require(isinstance(only, dict) and only.keys() <= _FILTERS, "the filters are unknown")
        words, rules = reader.finish(head)
        weights = _weights(head.get("weights", ""), rules.number)
        return words, rules, About(head["method"], head["status"], head["only"], weights)
    except (InputError, TooLargeError) as error:
        raise type(error)(f"{name_of(path)}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{name_of(path)}: this is not a rules file, or it is damaged ({error}); {_REMAKE}"
        ) from None


_REMAKE = "write one with: rslogic rules TABLE -o rules.json"


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise InputError(f"the rules file is damaged: {otherwise}; {_REMAKE}")


def _weights(given: Any, rules: int) -> Floats | None:
    if given is None:
        return None
    numbers = isinstance(given, list) and {*map(type, given)} <= {int, float}
    _require(
        numbers and len(given) == rules and all(0 <= each < 1e300 for each in given),
        "the weights are not one number for each rule",
    )
    return np.array(given, np.float64)


def _is_list(data: Any, kind: type) -> bool:
    return isinstance(data, list) and all(type(each) is kind for each in data)


class _Reader:
    """Packs each rule as it is parsed, since a million dictionaries would not fit in memory."""

    def __init__(self) -> None:
        self.conditions: dict[tuple[str, str], tuple[int, Any]] = {}
        self.conclusions: dict[str, tuple[int, Any]] = {}
        self.sizes, self.items, self.concluded, self.hits, self.matched = (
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
            self.matched.append(data["matched"])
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
            _condition(words, attributes, name, value_from_json(data))
            for (name, _), (_, data) in self.conditions.items()
        )
        classes = {identity(value): at for at, value in enumerate(words.classes)}
        conclusions = tuple(
            tuple(classes.get(identity(value_from_json(each)), -1) for each in decisions)
            for _, decisions in self.conclusions.values()
        )
        for each in conclusions:
            _require(min(each) >= 0 and len(set(each)) == len(each), "a decision is no class")
        sizes, items, concluded, hits, matched = (
            np.array(each, np.int32)
            for each in (self.sizes, self.items, self.concluded, self.hits, self.matched)
        )
        voted = as_lists(conclusions).take(concluded.astype(np.int64))
        conditions_of = Lists.of(items, sizes.astype(np.int64))
        rules = Packed(conditions_of, concluded, Lists(hits, voted.starts), matched)
        right = rules.right
        _require(
            ((hits >= 0) & (hits <= np.array(words.class_sizes)[voted.members])).all()
            and ((right > 0) & (right <= matched) & (matched <= sum(words.class_sizes))).all(),
            "a rule's counts are impossible",
        )
        return replace(words, conditions=conditions, conclusions=conclusions), rules


def _vocabulary(head: dict[str, Any]) -> Vocabulary:
    attributes, sizes, reading = (head.get(key) for key in ("attributes", "class_sizes", "reading"))
    _require(_is_list(attributes, str), "the attributes are no list of names")
    _require(isinstance(head.get("decision"), str), "no decision is named")
    _require(head.get("missing") in list(SEMANTICS), "the missing-value semantics is unknown")
    _require(isinstance(head.get("classes"), list), "the classes are no list")
    classes = tuple(map(value_from_json, head["classes"]))
    _require(
        _is_list(sizes, int)
        and len(head["class_sizes"]) == len(classes) == len(set(map(identity, classes)) - {None})
        and min(head["class_sizes"], default=-1) >= 0
        and 0 < sum(head["class_sizes"]) < 1 << 31,
        "the classes and their sizes do not agree",
    )
    _require(
        isinstance(reading, dict)
        and reading.keys() <= {"na", "case", "decimal"}
        and _is_list(reading.get("na", []), str)
        and reading.get("case") in (None, "fold", "keep")
        and reading.get("decimal") in (None, "point", "comma"),
        "the options for reading are unknown",
    )
    labels = head.get("labels")
    _require(
        isinstance(labels, dict) and all(_is_list(each, str) for each in labels.values()),
        "the labels are no lists of text",
    )
    return Vocabulary(
        tuple(head["attributes"]),
        head["decision"],
        classes,
        tuple(head["class_sizes"]),
        head["missing"],
        cuts=check_cuts(head.get("cuts")),
        labels=head["labels"],
        reading=head["reading"],
    )


def _condition(words: Vocabulary, attributes: dict[str, int], name: str, value: Any) -> Condition:
    _require(name in attributes, f"a rule names {name!r:.60}, which is no attribute")
    _require(value == value, f"a value of {name!r:.60} is not a number")
    if value is None:
        _require(words.missing == "value", f"a condition on {name!r:.60} has no value")
    elif (cuts := words.cuts.get(name)) is not None:
        _require(
            isinstance(value, Interval)
            and all(end in cuts or abs(end) == np.inf for end in (value.low, value.high)),
            f"a condition on {name!r:.60} does not agree with its cuts",
        )
    return attributes[name], value
