"""What is left in each cluster of resources, as one player knows it."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from rtskit.ai.spatial.boxes import Box
from rtskit.ai.spatial.ground import Ground
from rtskit.ai.spatial.map_survey import Survey
from rtskit.ai.spatial.sites import BASE_REACH


@dataclass(slots=True)
class Cluster:
    box: Box
    full: int  # what its patches held when the bot started
    left: int
    patches: int


class Resources:
    """The clusters of patches. They keep their index for the whole game."""

    def __init__(self, survey: Survey, ground: Ground, patches: np.ndarray) -> None:
        self._labels = survey.clusters_of(patches)
        self._ids = patches["id"].copy()
        self.clusters = []
        for label in range(self._labels.max(initial=-1) + 1):
            members = patches[self._labels == label]
            box, amount = reduce(Box.joined, map(ground.box, members)), int(members["amount"].sum())
            self.clusters.append(Cluster(box, amount, amount, len(members)))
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
