"""A covering decision system: one more relation, for the same reduct questions as a table."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from reprlib import repr as brief
from types import MappingProxyType
from typing import Unpack

import numpy as np

from rslogic.coverings.covering import Covering, Objects
from rslogic.coverings.labels import GivenBlocks, StrangerError, objects_of, some_objects
from rslogic.coverings.separators import separators_of
from rslogic.errors import InputError, OptionError, TooLargeError, unknown
from rslogic.output.phrases import counted
from rslogic.relations.classes import class_counts
from rslogic.relations.relation import Relation
from rslogic.runtime.run import Effort, Run
from rslogic.table import Column
from rslogic.table.objects import column_from_cells
from rslogic.table.roles import one_or_many, repeated


class CoveringSystem:
    """Named coverings of the same objects, and a decision for each object. Immutable.

    It stands for a table in the reduct questions, with the coverings as attributes. A covering
    tells y apart from x when y is outside the neighbourhood N(x).

    >>> system = CoveringSystem({"a": [[1, 2], [2, 3]]}, {1: "no", 2: "no", 3: "yes"})
    >>> sorted(system.positive_region())
    [1, 2]

    The objects are the keys of `decisions`, in their order. With no decisions they are those of
    the first covering, and only the kind "information" has a meaning.
    """

    def __init__(
        self,
        coverings: Mapping[str, GivenBlocks | Covering],
        decisions: Mapping[Hashable, Hashable] | None = None,
    ) -> None:
        if not isinstance(coverings, Mapping) or not coverings:
            raise InputError(
                "a system needs a mapping from names to coverings, such as "
                f"{{'price': [[1, 2], [2, 3]]}}, not {brief(coverings)}"
            )
        if twice := repeated(map(str, coverings)):
            raise InputError(f"more than one covering is named {twice[0]!r}; rename one of them")
        self.decisions = None if decisions is None else _checked(decisions)
        objects = None if self.decisions is None else tuple(self.decisions)
        built = {}
        for name, blocks in coverings.items():
            built[str(name)] = covering = self._covering(name, blocks, objects)
            objects = covering.universe
        self.coverings: Mapping[str, Covering] = MappingProxyType(built)
        self.objects: tuple[Hashable, ...] = objects or ()
        self._target = None if self.decisions is None else _target(self.decisions)

    @property
    def attributes(self) -> tuple[str, ...]:
        """The names of the coverings."""
        return tuple(self.coverings)

    def __len__(self) -> int:
        return len(self.objects)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (dict(self.coverings), self.decisions and dict(self.decisions))

    def __repr__(self) -> str:
        size = f"{counted(len(self), 'object')}, {counted(len(self.coverings), 'covering')}"
        return f"<CoveringSystem: {size}{', no decision' * (self.decisions is None)}>"

    def relation(self) -> Relation:
        """What the kernels work on. Its row i is `objects[i]`."""
        return self._relation

    def neighbourhood(self, x: Hashable, attributes: Iterable[str] | None = None) -> Objects:
        """The intersection of N(x) over the named coverings, or over all."""
        coverings = list(self.coverings.values())
        coverings[0].neighbourhood(x)  # refuses an unknown object even if no covering is named
        near = (coverings[at].neighbourhood(x) for at in self.positions(attributes))
        return frozenset(self.objects).intersection(*near)

    def positive_region(
        self, attributes: Iterable[str] | None = None, **effort: Unpack[Effort]
    ) -> Objects:
        """The objects whose neighbourhood lies in one decision class."""
        if self.decisions is None:
            raise OptionError("this needs decisions, and the system has none")
        run, chosen = Run(**effort), self.positions(attributes)
        with run.whole():
            run.stage = "finding neighbourhoods"
            variety = class_counts(self.relation(), chosen, run).variety
        return frozenset(self.objects[x] for x in np.flatnonzero(variety == 1).tolist())

    @cached_property
    def is_consistent(self) -> bool:
        """Whether the positive region holds every object."""
        return len(self.positive_region()) == len(self)

    def positions(self, names: str | Iterable[str] | None) -> list[int]:
        """The positions in `attributes` of the named coverings; None means all."""
        position = {name: at for at, name in enumerate(self.coverings)}
        if names is None:
            return list(position.values())
        wanted = one_or_many(names)
        for name in wanted:
            if not isinstance(name, str) or name not in position:
                raise unknown("covering", name, position)
        return [position[name] for name in wanted]

    def _covering(
        self, name: str, blocks: GivenBlocks | Covering, objects: tuple[Hashable, ...] | None
    ) -> Covering:
        if isinstance(blocks, Covering) and objects in (None, blocks.universe):
            return blocks
        try:
            return Covering(blocks.blocks if isinstance(blocks, Covering) else blocks, objects)
        except StrangerError as error:
            whose = "the first covering lacks" if self.decisions is None else "has no decision"
            raise InputError(
                f"covering {name!r}: {error.args[0]}, which {whose}; correct the block, or add "
                f"the object {'there' if self.decisions is None else 'to the decisions'}"
            ) from None
        except (InputError, TooLargeError) as error:
            raise type(error)(f"covering {name!r}: {error}") from None

    @cached_property
    def _relation(self) -> Relation:
        separators = separators_of(list(self.coverings.values()))
        rows = np.arange(len(self), dtype=np.int64)
        if (target := self._target) is None:
            return Relation(self.attributes, separators, rows, None, None)
        return Relation(self.attributes, separators, rows, target.codes, None, target.values)


def _checked(decisions: Mapping[Hashable, Hashable]) -> Mapping[Hashable, Hashable]:
    if not hasattr(decisions, "items") or not len(decisions):  # a pandas Series is welcome too
        raise InputError(
            "the decisions must map each object to its class, such as "
            f"{{1: 'yes', 2: 'no'}}, not {brief(decisions)}"
        )
    given = dict(decisions.items())
    if len(given) < len(decisions):
        raise InputError("the decisions list an object more than once; name each object once")
    objects_of(given, "the decisions' keys")
    return MappingProxyType(given)


def _target(decisions: Mapping[Hashable, Hashable]) -> Column:
    column = column_from_cells("decisions", list(decisions.values()))
    codes = column.codes
    if undecided := [x for x, code in zip(decisions, codes.tolist(), strict=True) if code < 0]:
        raise InputError(
            f"the decision is missing for {some_objects(undecided)}; give each object a class, "
            "or leave it out of the blocks too"
        )
    return column
