"""The tunable numbers of the economy and tactics, which every strategy shares."""

from typing import Annotated

from msgspec import Meta

from rtskit.model import Settings


class PartSettings(Settings, frozen=True):
    think_time: Annotated[
        float, Meta(ge=0.1, le=10, description="Seconds between decisions on economy and strategy")
    ] = 2.0
    reaction_time: Annotated[
        float, Meta(ge=0.01, le=5, description="Seconds between acts while a fight is on")
    ] = 0.5
    memory_time: Annotated[
        float, Meta(ge=1, le=3600, description="Seconds for which an unseen enemy still counts")
    ] = 180.0

    workers_per_patch: Annotated[
        float, Meta(ge=0.5, le=10, description="Most workers to train for each patch at a base")
    ] = 3.5
    crowding: Annotated[
        float, Meta(ge=0, le=1, description="Share by which each worker slows others at its patch")
    ] = 0.04
    depot_gap: Annotated[
        int, Meta(ge=1, le=5, description="Tiles left between a new depot and its patches")
    ] = 2
    spent_share: Annotated[
        float, Meta(ge=0, le=0.9, description="Share left in a cluster when its base is replaced")
    ] = 0.35

    range_worth: Annotated[
        float, Meta(ge=0, le=1, description="Share of strength added for weapon range squared")
    ] = 0.05
    worker_worth: Annotated[
        float, Meta(ge=0, le=1, description="Share of enemy workers expected to join a fight")
    ] = 0.4
    retreat_odds: Annotated[
        float, Meta(ge=0, le=2, description="Own over enemy strength below which a squad retreats")
    ] = 0.8
    gathered_share: Annotated[
        float, Meta(ge=0, le=1, description="Share of the army that must be together to advance")
    ] = 0.7
    regroup_time: Annotated[
        float, Meta(ge=0, le=120, description="Seconds that the army stays back after a retreat")
    ] = 15.0
