"""Where things are: the ground, resources, neighbours, groups and memory under fog."""
