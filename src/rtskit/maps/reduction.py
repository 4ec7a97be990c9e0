"""Shrinking terrain by a whole factor, with its routes as they were.

Each block of tiles becomes one tile. A *piece* is open ground that is connected within one block.
A block is open if one piece fills half of it. Then thin walls that this lost are closed again, thin
passages that it lost are opened again, and passages of one tile are widened.
"""

from collections import defaultdict, deque

import numpy as np

from rtskit.kernels import inner, kernel
from rtskit.maps.topology import RING_X, RING_Y, ways
from rtskit.model.ruleset import MAX_SIDE
from rtskit.nav import Grid

_DETOUR = 4  # tiles that a route may grow by before its passage is opened again
_ROUNDS = 4  # pushing a wall back can lose another passage
_NEAR = 3  # steps from piece to piece
_NEIGHBOURS = (np.s_[:, :-1], np.s_[:, 1:]), (np.s_[:-1], np.s_[1:])


def reduce_terrain(walkable: np.ndarray, factor: int) -> np.ndarray:
    """Reduce bool [y, x]. Areas stay whole and apart; one too thin for that loses its lesser part.

    >>> two_rooms = np.ones((4, 16), bool)
    >>> two_rooms[:, 8] = False
    >>> reduce_terrain(two_rooms, 4)
    array([[ True,  True, False,  True]])
    """
    if factor == 1:
        return walkable
    pieces = _Pieces(walkable, factor)
    kept = _main_pieces(pieces)
    _close_thin_walls(kept, pieces)
    pinned = np.zeros(kept.shape, bool)
    for remaining in reversed(range(_ROUNDS)):
        _reopen_passages(kept, pinned, pieces, last_round=not remaining)
    reduced = np.pad(_largest_parts(pieces.area[kept]), 1)
    # A wholly open block that is closed by now stands in for a wall, and must stay so.
    cover = np.where(pieces.cover == factor**2, 0, pieces.cover)
    _widen_passages(reduced, reduced.copy(), np.pad(cover, 1))
    return reduced[1:-1, 1:-1]


class _Pieces:
    """Arrays indexed by piece, where piece 0 is the walls."""

    def __init__(self, walkable: np.ndarray, factor: int) -> None:
        height, width = walkable.shape
        self.factor = factor
        self.shape = rows, columns = -(-height // factor), -(-width // factor)
        labels = _label_pieces(walkable, factor)
        self.size = np.bincount(labels.ravel())
        self.size[0] = 0
        self.count = len(self.size)
        self.block = np.zeros(self.count, np.int64)  # as a flat index
        self.block[labels] = np.arange(height)[:, None] // factor * columns + (
            np.arange(width) // factor
        )
        areas = Grid(walkable).areas
        area_sizes = np.bincount(areas.ravel())
        area_sizes[0] = -1
        rank = np.argsort(np.argsort(area_sizes, kind="stable"), kind="stable")
        self.area = np.zeros(self.count, np.int64)  # a larger area has a higher number
        self.area[labels] = rank[areas]
        cover = np.bincount(self.block, self.size, rows * columns)
        self.cover = cover.astype(np.int64).reshape(self.shape)  # open tiles in each block
        touching = [
            (labels[:, factor - 1 : -1 : factor], labels[:, factor::factor]),
            (labels[factor - 1 : -1 : factor], labels[factor::factor]),
        ]
        links = [self.link(a, b)[(a > 0) & (b > 0)] for a, b in touching]
        self.links = np.unique(np.concatenate(links))
        firsts, seconds = np.divmod(self.links, self.count)
        both_ways = np.sort(np.concatenate([self.links, self.link(seconds, firsts)]))
        self._neighbours = both_ways % self.count
        self._first_neighbour = np.searchsorted(both_ways, np.arange(self.count + 1) * self.count)

    def near(self, piece: int) -> set[int]:
        found = {piece}
        for _ in range(_NEAR):
            for known in list(found):
                start, stop = self._first_neighbour[known : known + 2]
                found.update(self._neighbours[start:stop].tolist())
        return found

    def link(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """One number for a piece and another to its right or below it."""
        return first.astype(np.int64) * self.count + second

    def cell(self, piece: int) -> tuple[int, int]:
        y, x = divmod(int(self.block[piece]), self.shape[1])
        return x, y


def _label_pieces(walkable: np.ndarray, factor: int) -> np.ndarray:
    """Number the areas that are left when walls are drawn between the blocks."""
    labels = np.zeros(walkable.shape, np.int32)
    span = factor * max(1, MAX_SIDE // (factor + 1))  # so that a part with its walls is a Grid
    count = 0
    for top in range(0, walkable.shape[0], span):
        for left in range(0, walkable.shape[1], span):
            part = np.s_[top : top + span, left : left + span]
            ys, xs = (np.arange(side) + np.arange(side) // factor for side in labels[part].shape)
            spaced = np.zeros((ys[-1] + 1, xs[-1] + 1), bool)
            spaced[np.ix_(ys, xs)] = walkable[part]
            areas = Grid(spaced).areas[np.ix_(ys, xs)]
            labels[part] = np.where(areas, areas + count, 0)
            count += int(areas.max())
    return labels


def _main_pieces(pieces: _Pieces) -> np.ndarray:
    """For each block, the piece that fills at least half of it, or 0."""
    kept = np.zeros(pieces.shape, np.int64)
    large = np.flatnonzero(2 * pieces.size >= pieces.factor**2)
    np.maximum.at(kept.ravel(), pieces.block[large], large)
    return kept


def _close_thin_walls(kept: np.ndarray, pieces: _Pieces) -> None:
    """Of two open neighbours whose pieces don't touch, close the less open."""
    for before, after in _NEIGHBOURS:
        first, second = kept[before], kept[after]
        walled = (first > 0) & (second > 0) & ~np.isin(pieces.link(first, second), pieces.links)
        first_is_less = pieces.size[first] < pieces.size[second]
        first[walled & first_is_less] = 0
        second[walled & ~first_is_less] = 0


def _reopen_passages(
    kept: np.ndarray, pinned: np.ndarray, pieces: _Pieces, last_round: bool
) -> None:
    """Open and pin each lost passage that has no short way round.

    A thin wall beside it is pushed back, unless that would close a pinned passage. The last round
    must not cut what it joins: it opens only what an area needs to be whole, wall or no wall.
    """
    grid = Grid(kept)
    for chain in _lost_passages(kept, pieces):
        cells = [pieces.cell(piece) for piece in chain]
        ends = [kept[y, x] for x, y in (cells[0], cells[-1])]
        if not all(ends) or (pieces.area[ends] != pieces.area[chain[0]]).any():
            continue  # pushed back earlier in this round
        way_round = grid.path(cells[0], cells[-1])
        if way_round and (last_round or way_round.length <= len(chain) + _DETOUR):
            continue
        area = pieces.area[chain[0]]
        walled = _behind_walls(chain, kept, pieces)
        if last_round:
            walled = [(x, y) for x, y in walled if pieces.area[kept[y, x]] != area]
        # The larger area has the right of way, and within one area the earlier passage.
        if any(pieces.area[kept[y, x]] + pinned[y, x] > area for x, y in walled):
            continue
        for x, y in walled:
            kept[y, x], pinned[y, x] = 0, False
        for piece, (x, y) in zip(chain, cells, strict=True):
            kept[y, x], pinned[y, x] = kept[y, x] or piece, True
        grid.set_walkable(walled, False)
        grid.set_walkable(cells, True)


def _behind_walls(chain: list[int], kept: np.ndarray, pieces: _Pieces) -> list[tuple[int, int]]:
    """The open blocks on or beside a chain that are a long walk from it, or none."""
    found = []
    for piece in chain[1:-1]:
        near = pieces.near(piece)
        x, y = pieces.cell(piece)
        for there in ((x, y), (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
            if 0 <= there[0] < kept.shape[1] and 0 <= there[1] < kept.shape[0]:
                other = kept[there[::-1]]
                if other and other not in near:
                    found.append(there)
    return found


def _lost_passages(kept: np.ndarray, pieces: _Pieces) -> list[list[int]]:
    """Chains of dropped pieces between two kept ones: largest area first, then shortest."""
    is_kept = np.zeros(pieces.count, bool)
    is_kept[kept] = True
    firsts, seconds = np.divmod(pieces.links, pieces.count)
    lost = ~(is_kept[firsts] & is_kept[seconds])
    links = list(zip(firsts[lost].tolist(), seconds[lost].tolist(), strict=True))
    neighbours = defaultdict(list)
    for first, second in links:
        neighbours[first].append(second)
        neighbours[second].append(first)
    towards_kept = {piece: piece for piece in neighbours if is_kept[piece]}
    queue = deque(towards_kept)
    while queue:
        piece = queue.popleft()
        for neighbour in neighbours[piece]:
            if neighbour not in towards_kept:
                towards_kept[neighbour] = piece
                queue.append(neighbour)

    def trail(piece: int) -> list[int]:
        steps = [piece]
        while towards_kept[steps[-1]] != steps[-1]:
            steps.append(towards_kept[steps[-1]])
        return steps

    chains = [trail(a)[::-1] + trail(b) for a, b in links if a in towards_kept]
    chains = [chain for chain in chains if chain[0] != chain[-1]]
    return sorted(chains, key=lambda chain: (-pieces.area[chain[0]], len(chain)))


def _largest_parts(areas: np.ndarray) -> np.ndarray:
    """A mask with, of each area that could not be kept whole, only its largest part."""
    parts = Grid(areas).areas
    sizes = np.bincount(parts.ravel())
    area_of = np.zeros(len(sizes), np.int64)
    area_of[parts] = areas
    by_size = np.argsort(-sizes, kind="stable")
    _, firsts = np.unique(area_of[by_size], return_index=True)
    return np.isin(parts, by_size[firsts]) & (areas > 0)


@kernel
def _widen_passages(walkable: np.ndarray, before: np.ndarray, cover: np.ndarray) -> None:
    """Beside each tile that is a passage on its own, open tiles that make no new route."""
    for y in range(1, walkable.shape[0] - 1):
        for x in range(1, walkable.shape[1] - 1):
            for _ in range(3):
                if before[y, x] and ways(walkable, x, y) > 1:
                    _open_best_neighbour(walkable, cover, x, y)


@inner
def _open_best_neighbour(walkable: np.ndarray, cover: np.ndarray, x: int, y: int) -> None:
    """The best is the one that was most open. A solid block, or the rim, is never opened."""
    best_x, best_y, most = x, y, 0
    for place in range(8):
        near_x, near_y = x + RING_X[place], y + RING_Y[place]
        closed = not walkable[near_y, near_x]
        if closed and cover[near_y, near_x] > most and ways(walkable, near_x, near_y) == 1:
            best_x, best_y, most = near_x, near_y, cover[near_y, near_x]
    walkable[best_y, best_x] = True
