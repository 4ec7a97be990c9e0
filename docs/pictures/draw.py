"""Draws the manual's pictures again: python docs/pictures/draw.py"""

from pathlib import Path

import numpy as np
from PIL import Image

from rtskit.ai.spatial import firing_ring, safest_path, threat
from rtskit.maps import KINDS, new_map
from rtskit.nav import Grid, NavMesh
from rtskit.viewer import Picture, map_picture
from rtskit.viewer.picture import SEAT_COLOURS, WHITE

BLUE, RED, YELLOW = SEAT_COLOURS[:3]


def sheet(pictures, columns, side=None, gap=8):
    images = [picture.image() for picture in pictures]
    side = side or images[0].width
    rows = -(-len(images) // columns)
    page = Image.new("RGB", (columns * (side + gap) - gap, rows * (side + gap) - gap), "white")
    for index, image in enumerate(images):
        row, column = divmod(index, columns)
        page.paste(image.resize((side, side)), (column * (side + gap), row * (side + gap)))
    return page


def maps():
    return map_picture(new_map(players=4, kind="cliffs", seed=2), side=640).image()


def fair_maps():
    return sheet([map_picture(new_map(kind=kind, seed=1), side=400) for kind in KINDS], 3, 400)


def paths():
    made = new_map(kind="narrow", seed=1)
    grid, (start, goal) = Grid(made.walkable), made.starts
    walks = np.nan_to_num(grid.distances([goal]), posinf=0)
    picture = Picture(made, 640).tint(WHITE, 0.3 * (walks // 6 % 2))
    picture.line(grid.path(start, goal).points + 0.5, RED, 3)
    return picture.badge(start, BLUE, "A").badge(goal, BLUE, "B").image()


def navmesh():
    made = new_map(kind="open", seed=3)
    start, goal = made.starts
    path = NavMesh(made.walkable).path(start, goal)
    return map_picture(made, ["mesh"], 640).line(path.points, RED, 3).image()


def terrain():
    return map_picture(new_map(kind="cliffs", seed=1), ["regions", "chokes", "sites"], 640).image()


def fields():
    made = new_map(kind="open", seed=3)
    start, goal = made.starts
    route = Grid(made.walkable).path(start, goal).points
    enemies = route[len(route) * np.array([4, 5, 6]) // 10] + 0.5
    danger = threat(made, enemies, ranges=7, ground=10, margin=4).ground
    threats = Picture(made, 400).tint(RED, danger / danger.max() * 0.8)
    threats.line(safest_path(danger, start, goal, made).points + 0.5, WHITE, 3)
    cells = np.argwhere(np.ones_like(made.walkable))[:, ::-1] + 0.5
    potential = firing_ring(enemies, ranges=9).at(cells)
    rings = Picture(made, 400).tint(YELLOW, (potential.reshape(danger.shape).clip(0) / 21) ** 3)
    for enemy in enemies:
        threats.badge(enemy, RED, radius=6), rings.badge(enemy, RED, radius=6)
    return sheet([map_picture(made, ["influence"], 400), threats, rings], 3, 400)


if __name__ == "__main__":
    for draw in (maps, fair_maps, paths, navmesh, terrain, fields):
        name = draw.__name__.replace("_", "-")
        draw().save(Path(__file__).with_name(f"{name}.jpg"), quality=85, subsampling=0)
