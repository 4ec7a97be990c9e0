"""Pictures of maps."""

from rtskit.viewer.overlays import OVERLAYS, map_picture
from rtskit.viewer.picture import Picture

__all__ = ["OVERLAYS", "Picture", "map_picture"]
