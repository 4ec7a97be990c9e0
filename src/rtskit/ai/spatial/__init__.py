"""Where things are: the survey of a map, influence, threat and potential fields."""

from rtskit.ai.spatial.map_survey import Survey, survey
from rtskit.ai.spatial.sites import Site
from rtskit.nav import Choke, Regions, find_regions

__all__ = ["Choke", "Regions", "Site", "Survey", "find_regions", "survey"]
