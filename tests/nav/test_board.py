import numpy as np
import pytest
from nav.reference import free_cells, random_map, true_distances, walked_length

from rtskit.kernels import kernel
from rtskit.nav.board import Board, is_open, new_board, new_search, route, set_open


@kernel
def call_route(board, search, layer, x, y, box, corners):
    return route(board, search, layer, x, y, box[0], box[1], box[2], box[3], corners)


@kernel
def paint(board, layer, cells):
    """Set a layer from an array that reaches one cell past each edge, and read it back."""
    for y in range(cells.shape[0]):
        for x in range(cells.shape[1]):
            set_open(board, layer, x - 1, y - 1, cells[y, x])
            cells[y, x] = is_open(board, layer, x - 1, y - 1)


def corners_of(board, search, layer, start, box):
    corners = np.zeros((2000, 2), np.int32)
    count = call_route(board, search, layer, *map(int, start), tuple(map(int, box)), corners)
    return corners[:count].tolist()


def cells_along(start, corners):
    cells, headings = [np.array(start)], [None]
    for corner in corners:
        offset = corner - cells[-1]
        heading = np.sign(offset)
        assert (heading * abs(offset).max() == offset).all() and tuple(heading) != headings[-1]
        headings.append(tuple(heading))
        cells.extend(cells[-1] + np.outer(np.arange(1, abs(offset).max() + 1), heading))
    return np.array(cells)


def random_box(rng, walkable):
    """Some lie partly or wholly off the map."""
    corner = rng.integers(-4, np.add(walkable.shape[::-1], 4))
    return (*corner, *(corner + rng.integers(0, 6, 2)))


def test_routes_take_a_shortest_way_to_the_nearest_reachable_cell():
    rng = np.random.default_rng(1)
    for _ in range(120):
        walkable = random_map(rng)
        board, search = new_board(np.stack([~walkable, walkable])), new_search(*walkable.shape)
        start = rng.choice(free_cells(walkable))
        truth = true_distances(walkable, [start])
        reachable = free_cells(truth < np.inf)
        for _ in range(10):
            box = random_box(rng, walkable)
            cells = cells_along(start, corners_of(board, search, 1, start, box))
            choices = np.vstack([cells[-1], reachable])
            gaps = ((choices - choices.clip(box[:2], box[2:])) ** 2).sum(axis=1)
            assert np.lexsort((((choices - start) ** 2).sum(axis=1), gaps))[0] == 0
            x, y = cells[-1]
            assert walked_length(walkable, cells) == pytest.approx(truth[y, x])


def test_routes_ignore_edit_history_and_what_the_scratch_space_holds():
    rng = np.random.default_rng(2)
    for _ in range(40):
        walkable = random_map(rng)
        fresh, edited = new_board(walkable[None]), new_board(rng.random((1, *walkable.shape)) > 0.3)
        dirty = new_search(*walkable.shape)
        corners_of(edited, dirty, 0, (0, 0), (9, 9, 9, 9))
        cells = np.pad(walkable, 1, constant_values=True)
        paint(edited, 0, cells)
        np.testing.assert_array_equal(cells, np.pad(walkable, 1))
        for array in dirty:
            array.view(np.uint8)[:] = rng.integers(256, size=array.view(np.uint8).shape)
        for start in rng.integers(walkable.shape[::-1], size=(10, 2)):
            box = random_box(rng, walkable)
            expected = corners_of(fresh, new_search(*walkable.shape), 0, start, box)
            assert corners_of(edited, dirty, 0, start, box) == expected


def test_an_edit_touches_one_layer_of_one_copy():
    board, search = new_board(np.ones((2, 1, 5), bool)), new_search(1, 5)
    twin = Board(*[array.copy() for array in board])
    paint(twin, 1, np.pad([[True, True, False, True, True]], 1))
    cases = ((board, 1), (twin, 0), (twin, 1))
    found = [corners_of(each, search, layer, (0, 0), (4, 0, 4, 0)) for each, layer in cases]
    assert found == [[[4, 0]], [[4, 0]], [[1, 0]]]


def test_a_closed_start_moves_to_the_nearest_open_cell():
    board, search = new_board(np.array([[[1, 1, 0, 0, 0, 0, 1, 1]]], bool)), new_search(1, 8)
    assert corners_of(board, search, 0, (5, 0), (7, 0, 7, 0)) == [[7, 0]]
    assert corners_of(board, search, 0, (2, 0), (7, 0, 7, 0)) == []
    assert corners_of(board, search, 0, (-3, 9), (7, 0, 7, 0)) == [[1, 0]]
    assert corners_of(new_board(np.zeros((1, 1, 8), bool)), search, 0, (2, 0), (7, 0, 7, 0)) == []


@pytest.mark.parametrize("capacity", [0, 1, 3])
def test_a_long_route_writes_its_first_corners_and_counts_them_all(capacity):
    walkable = np.ones((5, 6), bool)
    walkable[1, :-1] = walkable[3, 1:] = False
    corners = np.full((6, 2), -1, np.int32)
    board, search = new_board(walkable[None]), new_search(5, 6)
    assert call_route(board, search, 0, 0, 0, (5, 4, 5, 4), corners[:capacity]) == 5
    assert corners[:capacity].tolist() == [[5, 0], [5, 2], [0, 2]][:capacity]
    assert (corners[capacity:] == -1).all()
