"""Where things are: the survey of a map, influence, threat and potential fields."""

from rtskit.ai.spatial.influence_maps import (
    Threat,
    front_line,
    influence,
    threat,
    walking_influence,
)
from rtskit.ai.spatial.map_survey import Survey, survey
from rtskit.ai.spatial.potentials import (
    Potential,
    attraction,
    firing_ring,
    repulsion,
    retreat,
    spacing,
    wall_repulsion,
)
from rtskit.ai.spatial.safety import safest_path, safest_spot
from rtskit.ai.spatial.sites import Site
from rtskit.ai.spatial.steering import Trail, steer
from rtskit.nav import Choke, Regions, find_regions

__all__ = [
    "Choke",
    "Potential",
    "Regions",
    "Site",
    "Survey",
    "Threat",
    "Trail",
    "attraction",
    "find_regions",
    "firing_ring",
    "front_line",
    "influence",
    "repulsion",
    "retreat",
    "safest_path",
    "safest_spot",
    "spacing",
    "steer",
    "survey",
    "threat",
    "walking_influence",
    "wall_repulsion",
]
