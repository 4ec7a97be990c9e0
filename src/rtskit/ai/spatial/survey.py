"""Where the resources lie, and where a base could serve them."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from rtskit.ai.spatial.ground import Box, Ground
from rtskit.ai.spatial.groups import find_groups

BASE_REACH = 10.0  # tiles from the middle of a cluster within which a depot serves it


@dataclass(slots=True)
class Cluster:
    box: Box
    full: int  # what its patches held when first surveyed
    left: int
    patches: int


class Survey:
    """The clusters of patches. They keep their index for the whole game."""

    def __init__(self, ground: Ground, patches: np.ndarray) -> None:
        self.ground = ground
        groups, self._labels = find_groups(patches, patches["amount"].astype(float), ground.shape)
        self._ids = patches["id"].copy()
        self.clusters = []
        for group in groups:
            box = reduce(Box.joined, map(ground.box, patches[self._labels == group.label]))
            self.clusters.append(Cluster(box, int(group.weight), int(group.weight), group.size))
        self.centres = np.array([cluster.box.centre for cluster in self.clusters]).reshape(-1, 2)

    def update(self, patches: np.ndarray) -> None:
        if not self.clusters:
            return
        labels = self._labels.take(self._ids.searchsorted(patches["id"]), mode="clip")
        counts = np.bincount(labels, minlength=len(self.clusters)).tolist()
        amounts = np.bincount(labels, patches["amount"], len(self.clusters)).tolist()
        for cluster, count, amount in zip(self.clusters, counts, amounts, strict=True):
            cluster.patches, cluster.left = count, int(amount)

    def near(self, x: np.ndarray, y: np.ndarray, reach: float = BASE_REACH) -> np.ndarray:
        """A mask of the clusters that have any of the points within `reach`."""
        gaps = np.hypot(self.centres[:, :1] - x, self.centres[:, 1:] - y)
        return gaps.min(axis=1, initial=np.inf) <= reach
