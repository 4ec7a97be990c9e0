"""Maps of the Tiled editor (mapeditor.org). Its JSON is also rtskit's own map format."""

from rtskit.maps.tiled.meaning import read_tiled
from rtskit.maps.tiled.writing import write_tiled

__all__ = ["read_tiled", "write_tiled"]
