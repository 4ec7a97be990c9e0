"""`Survey`: what can be known of a map before the game starts, worked out once for all players."""

import copy
from functools import cached_property
from numbers import Integral
from weakref import WeakKeyDictionary

import numpy as np

from rtskit.ai.spatial.clustering import find_clusters
from rtskit.ai.spatial.sites import Site, find_sites
from rtskit.model import InputError, Map
from rtskit.nav import Choke, Grid, Regions, find_regions
from rtskit.nav.checks import Terrain, as_walkable, read_only
from rtskit.nav.terrain import find_cliffs, find_ramps
from rtskit.nav.terrain.regions import NARROWING, check_options

_SURVEYS: "WeakKeyDictionary[Map, Survey]" = WeakKeyDictionary()


class Survey:
    """The static facts of a `Map`, a `Grid` or an array [y, x] whose nonzero cells are walkable.

    It is read-only, and each fact is worked out when first asked for. Bases are taken to be
    `base_size` tiles square. `min_radius` and `narrowing` are those of `find_regions`.

    >>> walkable = np.ones((11, 23))
    >>> walkable[:4, 11] = walkable[7:, 11] = 0
    >>> found = Survey(walkable)
    >>> int(found.regions.max()), found.chokes[0].width, found.sites
    (2, 3.0, ())
    """

    map: Map
    base_size: int
    min_radius: float | None
    narrowing: float

    def __init__(
        self,
        map: Terrain,
        *,
        base_size: int = 4,
        min_radius: float | None = None,
        narrowing: float = NARROWING,
    ) -> None:
        if not isinstance(base_size, Integral) or not 1 <= base_size <= 64:
            raise InputError(f"base_size is a whole number of tiles, 1 to 64, not {base_size!r}")
        check_options(min_radius, narrowing)
        self.__dict__.update(
            map=map if isinstance(map, Map) else Map(as_walkable(map)),
            base_size=int(base_size),
            min_radius=min_radius,
            narrowing=narrowing,
        )

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a survey is read-only, because all players share it")

    @property
    def regions(self) -> np.ndarray:
        """Int [y, x]: 0 on walls, else the region, from 1."""
        return self._regions.labels

    @property
    def chokes(self) -> tuple[Choke, ...]:
        """The narrow ways between regions, narrowest first."""
        return self._regions.chokes

    @cached_property
    def islands(self) -> np.ndarray:
        """Int [y, x]: 0 on walls, else the piece of connected ground, from 1."""
        return Grid(self.map.walkable).areas

    @cached_property
    def cliffs(self) -> np.ndarray:
        """Bool [y, x]: the walls at which the land changes level."""
        return read_only(find_cliffs(self.map))

    @cached_property
    def ramps(self) -> np.ndarray:
        """Bool [y, x]: the walkable cells from which one step leads to another level."""
        return read_only(find_ramps(self.map))

    @cached_property
    def clusters(self) -> np.ndarray:
        """For each of the map's deposits, its cluster, from 0."""
        return read_only(find_clusters(self._deposits))

    @cached_property
    def sites(self) -> tuple[Site, ...]:
        """The starting bases that have resources, then the places to expand to."""
        return find_sites(self.map, self.clusters, self.base_size)

    def clusters_of(self, patches: np.ndarray) -> np.ndarray:
        """The cluster of each patch in a game (UNIT rows), from 0."""
        points = np.column_stack([patches["x"], patches["y"]])
        ours, theirs = (at[:, 0] + 1j * at[:, 1] for at in (self._deposits, points))
        if not np.array_equal(np.sort(ours), np.sort(theirs)):
            return find_clusters(points)  # a scenario has added some, or some are used up
        labels = np.empty(len(patches), np.int64)
        labels[theirs.argsort()] = self.clusters[ours.argsort()]
        return labels

    @cached_property
    def _regions(self) -> Regions:
        labels, chokes = find_regions(
            self.map, min_radius=self.min_radius, narrowing=self.narrowing
        )
        return Regions(read_only(labels), chokes)

    @cached_property
    def _deposits(self) -> np.ndarray:
        return np.array([(deposit.x, deposit.y) for deposit in self.map.deposits]).reshape(-1, 2)


def survey(map: Terrain) -> Survey:
    """The one survey of a `Map`, kept while the map lives. An array, which may change, isn't."""
    if not isinstance(map, Map):
        return Survey(map)
    if map not in _SURVEYS:
        # A twin, because a survey that held its own key would never be dropped.
        _SURVEYS[map] = Survey(copy.copy(map))
    return _SURVEYS[map]
