"""The rules file: JSON with a rule a line, and all that prediction needs."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from rslogic.output.grids import partial_mark
from rslogic.output.strict_json import SCHEMA, to_json
from rslogic.rules.packed import Packed, compacted, measures, spelled
from rslogic.rules.statistics import Chance, statistics
from rslogic.rules.values import Like, condition_to_json
from rslogic.rules.vocabulary import Vocabulary
from rslogic.table import Interval, value_to_json

FORMAT, VERSION = "rslogic rules", 2


def document(
    words: Vocabulary, rules: Packed, chance: Chance | None, about: Mapping[str, Any]
) -> Iterator[str]:
    """`about` says how the rules were found and how they predict."""
    used = compacted(rules.conditions, len(words.conditions))[1].tolist()
    values = [(words.attributes[a], value) for a, value in map(words.conditions.__getitem__, used)]
    mentioned, alike = {name for name, _ in values}, dict[str, list[Any]]()
    for name, value in values:
        if isinstance(value, Like):
            alike.setdefault(name, []).append(list(map(value_to_json, value.values)))
    values.append((words.decision, words.classes[0]))
    whole = {name: each.whole for name, each in values if isinstance(each, Interval) and each.whole}
    head = {
        "schema": SCHEMA,
        "format": FORMAT,
        "version": VERSION,
        "missing": words.missing,
        "count": rules.number,
        **about,
        "attributes": words.attributes,
        "decision": words.decision,
        "classes": list(map(value_to_json, words.classes)),
        "class_sizes": words.class_sizes,
        "cuts": dict(words.cuts),
        "whole": dict(sorted(whole.items())),
        "labels": {name: list(each) for name, each in words.labels.items() if name in mentioned},
        "reading": dict(words.reading),
        "comparisons": dict(words.comparisons),
        "orders": {name: list(map(value_to_json, each)) for name, each in words.orders.items()},
        "alike": {name: sorted(alike[name], key=repr) for name in sorted(alike)},
        "chance": chance
        and {
            "choices": chance.choices,
            "ranged": chance.ranged,
            "confidence": chance.confidence,
            **chance.shuffles._asdict(),
        },
    }
    yield to_json(head)[:-1] + ', "rules": ['
    for at, record in enumerate(_records(words, rules, chance)):
        yield (",\n" if at else "\n") + record
    yield "]}\n"


def json_lines(
    words: Vocabulary, rules: Packed, chance: Chance | None, status: str
) -> Iterator[str]:
    yield from (record + "\n" for record in _records(words, rules, chance))
    yield partial_mark("jsonl", status)


def _records(words: Vocabulary, rules: Packed, chance: Chance | None) -> Iterator[str]:
    conditions = [
        f"{to_json(words.attributes[at])}: {to_json(condition_to_json(value))}"
        for at, value in words.conditions
    ]
    decisions = [
        to_json([value_to_json(words.classes[c]) for c in each]) for each in words.conclusions
    ]
    for some in rules.in_chunks():
        ratios = {name: np.divide(*terms).tolist() for name, terms in measures(words, some).items()}
        judged = statistics(words, some, chance)
        endings: dict[tuple[Any, ...], str] = {}  # neighbours mostly share all their numbers
        keys = np.stack([some.conclusions, some.matched, some.having, some.backed], 1).tolist()
        lists = zip(spelled(some.conditions, conditions), spelled(some.hits), keys, strict=True)
        for at, (own, hits, counts) in enumerate(lists):
            if (key := (*counts, *hits, judged["p_value"][at])) not in endings:
                conclusion, matched, having, backed = counts
                numbers = {"matched": matched, "hits": hits, "having": having, "backed": backed}
                numbers |= {name: ratios[name][at] for name in ratios}
                numbers |= {name: judged[name][at] for name in judged}
                endings[key] = f'"decisions": {decisions[conclusion]}, {to_json(numbers)[1:]}'
            yield f'{{"conditions": {{{", ".join(own)}}}, {endings[key]}'
