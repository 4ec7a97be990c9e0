"""Time building a `NavMesh`, through the Python call, against Recast in C++.

    apt install g++ librecast-dev
    python benchmarks/navmesh.py [FOLDER of Moving AI maps and scenarios]

Both get the same tolerance and longest wall, and both make triangles. On each map Recast runs its
three ways of making regions at three tile sizes, and the fastest is the one compared. Its
heightfields are made beforehand: see peers/recast_build.cpp. "Area" is the mesh's share of the
walkable area. "First path" includes the lookup tables that a mesh makes when first asked.
"""

import argparse
import itertools
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from path_cases import generated_cases, real_cases

from rtskit.nav import NavMesh

DRIVER = Path(__file__).parent / "peers" / "recast_build.cpp"
LONGEST_WALL = 24  # what a mesh allows at its default spacing
QUERIES = 10


def compile_driver(folder: Path) -> Path:
    program = folder / DRIVER.stem
    command = ["g++", "-O2", "-I/usr/include/recastnavigation", DRIVER, "-lRecast", "-o", program]
    subprocess.run(command, check=True)
    return program


def recast(program: Path, walkable: np.ndarray, tolerance: float) -> tuple[float, int, float, str]:
    """The seconds, triangles, area and name of Recast's fastest build."""
    command = [program, *map(str, (*walkable.shape[::-1], tolerance, LONGEST_WALL))]
    output = subprocess.check_output(command, input=walkable.tobytes())
    seconds, triangles, area, name = output.decode().split()
    return float(seconds), int(triangles), float(area), name


def least_seconds(call: Callable[[], object]) -> float:
    """The best of three, as for Recast, after a call that may compile."""
    times = []
    for _ in range(4):
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return min(times[1:])


def compare(
    program: Path, tolerance: float, name: str, walkable: np.ndarray, queries: list[list[int]]
) -> float:
    """Print a map's row, and return the gain."""
    ends = np.reshape(queries, (-1, 2, 2)) + 0.5
    mesh, ground = NavMesh(walkable, tolerance), walkable.sum()
    build = least_seconds(lambda: NavMesh(walkable, tolerance))
    first = least_seconds(lambda: NavMesh(walkable, tolerance).path(*ends[len(ends) // 2]))
    path = least_seconds(lambda: [mesh.path(*pair) for pair in ends]) / len(ends)
    seconds, triangles, area, way = recast(program, walkable, tolerance)
    print(
        f"| {name} | {build * 1e3:.2f} | {seconds * 1e3:.2f} {way} | {seconds / build:.1f}× "
        f"| {len(mesh.triangles):,} | {triangles:,} "
        f"| {mesh.areas.sum() / ground:.1%} | {area / ground:.1%} "
        f"| {first * 1e3:.2f} | {path * 1e3:.2f} |",
        flush=True,
    )
    return seconds / build


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path, help="Moving AI maps and scenarios")
    parser.add_argument("--tolerance", type=float, default=1.0, help="in tiles, for both")
    parser.add_argument("--largest", type=int, default=2048, help="side of generated maps")
    options = parser.parse_args()
    real = real_cases(options.folder, QUERIES) if options.folder else ()
    cases = itertools.chain(real, generated_cases(QUERIES, options.largest))
    print(
        "| Map | Build, ms | Recast, ms | Gain | Triangles | Recast's | Area | Recast's "
        "| Build and first path, ms | Path, ms |"
    )
    print("|---" * 10 + "|")
    with tempfile.TemporaryDirectory() as folder:
        program = compile_driver(Path(folder))
        gains = [compare(program, options.tolerance, *case) for case in cases]
    print(f"\nBuild: {geometric_mean(gains):.1f}× (geometric mean), least {min(gains):.1f}×")


if __name__ == "__main__":
    main()
