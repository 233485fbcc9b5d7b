"""The rules file: JSON with a rule a line, and all that prediction needs."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from rslogic.arrays import Ints
from rslogic.output.grids import json_object
from rslogic.output.strict_json import to_json
from rslogic.rules.packed import Packed, compacted, measures
from rslogic.rules.statistics import Chance, statistics
from rslogic.rules.values import Like, condition_to_json
from rslogic.rules.vocabulary import Vocabulary
from rslogic.table import value_to_json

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
    whole = {name: each.whole for name, each in values if getattr(each, "whole", None)}
    head = {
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
    return json_object(head, "rules", records(words, rules, chance))


def records(words: Vocabulary, rules: Packed, chance: Chance | None) -> Iterator[str]:
    conditions = [
        f"{to_json(words.attributes[at])}: {to_json(condition_to_json(value))}"
        for at, value in words.conditions
    ]
    for some in rules.in_chunks():
        first, kinds = _alike(words, some, chance)
        endings = list(_endings(words, some.take(first), chance))
        for own, kind in zip(some.conditions.unpacked(conditions), kinds.tolist(), strict=True):
            yield f'{{"conditions": {{{", ".join(own)}}}, {endings[kind]}'


def _alike(words: Vocabulary, rules: Packed, chance: Chance | None) -> tuple[Ints, Ints]:
    """Neighbours mostly share all their numbers: one rule of each kind, and each rule's kind."""
    hits, counts = rules.hits, [rules.conclusions, rules.matched, rules.having, rules.backed]
    before = hits.members[np.arange(len(hits.members)) - np.repeat(hits.sizes, hits.sizes)]
    is_new = np.logical_or.reduceat(hits.members != before, hits.starts[:-1])
    runs = np.cumsum(is_new | np.diff(counts, prepend=-1).any(axis=0))
    p_values = chance.p_values(words, rules) if chance else np.zeros(rules.number)
    keys = runs * rules.number + np.unique(p_values, return_inverse=True)[1]
    return np.unique(keys, return_index=True, return_inverse=True)[1:]


def _endings(words: Vocabulary, rules: Packed, chance: Chance | None) -> Iterator[str]:
    """What follows each rule's conditions."""
    concluded = map(words.conclusions.__getitem__, rules.conclusions.tolist())
    columns = {
        "decisions": [[value_to_json(words.classes[c]) for c in each] for each in concluded],
        "matched": rules.matched.tolist(),
        "hits": list(rules.hits.unpacked()),
        "having": rules.having.tolist(),
        "backed": rules.backed.tolist(),
        **{name: np.divide(*terms).tolist() for name, terms in measures(words, rules).items()},
        **statistics(words, rules, chance),
    }
    for numbers in zip(*columns.values(), strict=True):
        yield to_json(dict(zip(columns, numbers, strict=True)))[1:]
