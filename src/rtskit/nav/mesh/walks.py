"""Walks between polygons, on a graph of their centres and the middles of their sides.

Node 4p + k is where a walk enters polygon p by its side k, and node 4p + 3 is its centre.
"""

import itertools

import numpy as np

from rtskit.nav.mesh.geometry import NONE
from rtskit.nav.mesh.surface import Surface

_CENTRE = 3


class Walks:
    """Costs are float [polygon] factors, from 0 to inf."""

    def __init__(self, surface: Surface) -> None:
        corners = surface.points[surface.corners].reshape(-1, 3, 2)
        middles = (corners + np.roll(corners, -1, axis=1)) / 2
        places = np.concatenate([middles, corners.mean(axis=1, keepdims=True)], axis=1)
        twins = surface.twins.reshape(-1, 3)
        exits = np.column_stack([twins + twins // 3, 4 * np.arange(len(twins)) + _CENTRE])
        is_open = np.column_stack([twins != NONE, np.ones(len(twins), bool)])
        is_step = is_open[:, :, np.newaxis] & is_open[:, np.newaxis] & ~np.eye(4, dtype=bool)
        self._polygons, first, last = np.nonzero(is_step)
        self._lengths = np.hypot(*(places[self._polygons, first] - places[self._polygons, last]).T)
        self._targets = exits[self._polygons, last].astype(np.int32)
        self._starts = np.append(0, is_step.sum(axis=2).cumsum()).astype(np.int32)

    def distances(self, sources: np.ndarray, costs: np.ndarray) -> np.ndarray:
        """The cheapest walk to each polygon's centre from that of any source."""
        return self._search(sources, costs)[0][_CENTRE::4].copy()

    def route(self, start: int, goal: int, costs: np.ndarray) -> np.ndarray | None:
        """The polygons on the cheapest walk, in order."""
        distances, onward = self._search(np.array([goal]), costs)
        nodes = [4 * start + _CENTRE]
        if distances[nodes[0]] == np.inf:
            return None
        while onward[nodes[-1]] >= 0:
            nodes.append(onward[nodes[-1]])
        return np.array([p for p, _ in itertools.groupby(node // 4 for node in nodes)], np.int32)

    def _search(self, sources: np.ndarray, costs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each node's distance from the nearest source, and the next node on the way there."""
        from scipy.sparse import csgraph, csr_matrix  # slow to import, and seldom needed

        count, centres = 4 * len(costs), 4 * sources[costs[sources] < np.inf] + _CENTRE
        if not len(centres):
            return np.full(count, np.inf), np.full(count, NONE)
        steps = (self._lengths * costs[self._polygons], self._targets, self._starts)
        graph = csr_matrix(steps, (count, count))
        return csgraph.dijkstra(graph, indices=centres, min_only=True, return_predecessors=True)[:2]
