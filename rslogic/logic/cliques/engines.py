"""The two ways to list a `Graph`'s maximal independent sets without writing its clauses."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from rslogic.arrays import Int32s
from rslogic.compiled import plain_parts
from rslogic.compiled.lanes import LANES
from rslogic.errors import TooLargeError
from rslogic.logic.cliques.graph import CHUNK, Graph
from rslogic.logic.cliques.pivoting import HEADER, SIZE, explore
from rslogic.logic.lists import Lists
from rslogic.runtime.run import Run
from rslogic.runtime.tasks import Task, spread

WORK = 1 << 21  # marks read; a few milliseconds
MOST_LEVELS = 64
MOST_SETS = 1 << 14  # in a batch
MOST_MEMBERS = 1 << 17
MAX_EDGES = 10_000_000  # for NetworkX, which takes some 200 bytes for each


def by_pivoting(graph: Graph, run: Run) -> Iterator[Lists]:
    """The compiled search.

    It is quickest if, within a part, the variables with the fewest friends come first, and
    variables with like marks lie together.
    """
    widest = int((graph.parts[1] - graph.parts[0]).max())
    return spread([_Slice(graph, widest, range(graph.variables))], run, remote=True)


@dataclass
class _Slice:
    """A task: search a node or some roots for a while, and hand back what is left."""

    graph: Graph
    widest: int
    roots: range
    node: Int32s | None = None

    def __call__(self) -> tuple[Lists, list[Task[Lists]]]:
        graph, widest, roots = plain_parts(self.graph), self.widest, self.roots
        lines = len(graph.marks)
        stack = np.empty((min(lines, MOST_LEVELS) + 2, HEADER + lines + widest), np.int32)
        if self.node is not None:
            stack[0, : len(self.node)] = self.node
        found = Lists(np.empty(MOST_MEMBERS + widest, np.int32), np.empty(MOST_SETS + 1, np.int64))
        root, depth, made = explore(
            graph,
            roots.start,
            roots.stop,
            stack,
            int(self.node is not None),
            np.zeros(graph.bound, np.int32),
            np.empty(widest, np.int64),
            np.empty(widest // CHUNK + 2, np.int32),
            np.empty((1, LANES), np.uint64),
            found,
            WORK,
        )
        # Two halves, so that an idle worker finds something to take.
        middle = (root + roots.stop) // 2
        halves = range(middle, roots.stop), range(root, middle)
        rest: list[Task[Lists]] = [_Slice(graph, widest, half) for half in halves if half]
        for node in stack[:depth]:
            rest.append(_Slice(graph, widest, range(0), node[: HEADER + lines + node[SIZE]].copy()))
        return Lists(found.members[: found.starts[made]], found.starts[: made + 1]), rest


def by_networkx(graph: Graph, run: Run) -> Iterator[Lists]:
    import networkx

    friendships, edges = networkx.empty_graph(graph.variables), 0
    for v in range(graph.variables):
        run.check(v / graph.variables)
        friends = graph.friends(v)
        earlier = friends[friends < v].tolist()
        if (edges := edges + len(earlier)) > MAX_EDGES:
            raise TooLargeError(
                f"the graph has more than {MAX_EDGES:,} edges, too many for the engine "
                "'networkx'; use the engine 'search'"
            )
        friendships.add_edges_from((u, v) for u in earlier)
    cliques = networkx.find_cliques(friendships)
    while some := list(islice(cliques, 64)):
        yield Lists.holding(some)
        run.check()
