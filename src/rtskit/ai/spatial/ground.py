"""The map as one player knows it: terrain, less the buildings and patches that stand on it."""

import math

import numpy as np

from rtskit.ai.roles import Roles
from rtskit.ai.situation import Point, Situation, of_role
from rtskit.ai.spatial.boxes import Box
from rtskit.ai.spatial.map_survey import survey
from rtskit.model import Map
from rtskit.nav import Grid

__all__ = ["Box", "Ground", "nearest_tile"]


class Ground:
    def __init__(self, roles: Roles, map: Map) -> None:
        self.roles, self.terrain, self.shape = roles, map.walkable, map.walkable.shape
        self.sizes: list[tuple[int, int]] = roles.rules.types[["width", "height"]].tolist()
        self.grid = Grid(map.walkable)
        self.islands = survey(map).islands
        self.free = map.walkable.copy()
        self.boxes: dict[int, Box] = {}  # of all that stands on the ground, by id

    def update(self, now: Situation) -> None:
        standing = now.buildings, now.enemy_buildings, of_role(now.obs.neutrals, self.roles.fixed)
        ids = [rows["id"].tolist() for rows in standing]
        if self.boxes.keys() == {*ids[0], *ids[1], *ids[2]}:
            return
        before, known, self.boxes = self.free.copy(), self.boxes, {}
        for rows, row_ids in zip(standing, ids, strict=True):
            for index, id in enumerate(row_ids):
                self.boxes[id] = known.get(id) or self.box(rows[index])
        for id in known.keys() - self.boxes.keys():
            self.free[known[id].cells] = self.terrain[known[id].cells]
        for id in self.boxes.keys() - known.keys():
            self.free[self.boxes[id].cells] = False
        for walkable, changed in ((True, self.free & ~before), (False, before & ~self.free)):
            if changed.any():
                self.grid.set_walkable(np.argwhere(changed)[:, ::-1], walkable)

    def box(self, row: np.void) -> Box:
        return Box.around((row["x"], row["y"]), self.sizes[row["type"]])

    def cell(self, point: Point) -> tuple[int, int]:
        """The (x, y) of the tile under a point, or of the nearest one on the map."""
        height, width = self.shape
        return min(max(int(point[0]), 0), width - 1), min(max(int(point[1]), 0), height - 1)

    def island(self, point: Point) -> int:
        return int(self.islands[self.cell(point)[::-1]])

    def walks_from(self, boxes: list[Box]) -> np.ndarray:
        """The walking distance from each tile [y, x] to the side of the nearest box, or inf."""
        beside = np.zeros(self.shape, bool)
        for box in boxes:
            beside[box.grown(1).cells] = True
        y, x = np.divmod(np.flatnonzero(beside & self.free), self.shape[1])
        if not len(x):
            return np.full(self.shape, np.inf)
        return np.asarray(self.grid.distances(np.column_stack([x, y])), float)

    def route(self, start: Point, goal: Point) -> np.ndarray:
        """The centres of the tiles on the way, n × 2; empty if there is none."""
        path = self.grid.path(self.cell(start), self.cell(goal), snap=True)
        return np.empty((0, 2)) if path is None else path.points + 0.5


def nearest_tile(walks: np.ndarray, box: Box) -> tuple[float, Point]:
    """The least of `walks` within a box, and the centre of that tile."""
    rows, columns = box.cells
    window = walks[rows, columns]
    if not window.size:
        return math.inf, box.centre
    y, x = divmod(int(window.argmin()), window.shape[1])
    return float(window[y, x]), (columns.start + x + 0.5, rows.start + y + 0.5)
