import os
from pathlib import Path

import pytest

# Set before Numba is imported, and inherited by the commands that tests start.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")


@pytest.fixture(scope="session")
def real_maps():
    """A folder of real maps that cannot ship with the project. Tests that need it skip without."""
    beside = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("RTSKIT_MAPS", beside))
    if not folder.is_dir():
        pytest.skip("no real maps: set RTSKIT_MAPS to a folder that holds movingai/")
    return folder
