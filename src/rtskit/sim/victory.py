"""Who is out, and when the game ends."""

from rtskit.kernels import inline, inner
from rtskit.sim.lifecycle import remove
from rtskit.sim.state import DEAD, NEVER, NO_BUILDINGS, Row, State


@inner
def judge(world: State, played: bool) -> None:
    """Unless a tick was just `played`, only forfeits count: the world may still be being set up."""
    clock = world.clock[0]
    standing = 0
    for seat in range(clock.players):
        player = world.players[seat]
        if player.alive and (player.forfeited or (played and _is_beaten(world, player))):
            player.alive = 0
            for unit in world.units[: clock.unit_count]:
                if unit.owner == seat and unit.presence != DEAD:
                    remove(world, unit)
        standing += player.alive
    clock.over = standing < min(clock.players, 2) or clock.tick >= clock.tick_limit


@inline
def _is_beaten(world: State, player: Row) -> bool:
    defeat = world.constants[0].defeat
    if defeat == NEVER or player.unseen:
        return False
    # One that never had the kind of thing that counts, as in a scenario, is judged by the other.
    by_buildings = player.had_buildings if defeat == NO_BUILDINGS else not player.had_units
    return (player.buildings if by_buildings else player.units) == 0
