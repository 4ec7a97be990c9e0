"""Choosing victims and shooting. All of a tick's shots land together."""

from rtskit.kernels import inline, inner
from rtskit.model.orders import Order
from rtskit.sim.arithmetic import (
    DAMAGE,
    in_sight,
    roll,
    squared_distance,
    squared_separation,
    within,
)
from rtskit.sim.index import NO_SLOT, ZONE_BITS, cells_around, slot_of, zones_across
from rtskit.sim.lifecycle import remove
from rtskit.sim.routes import is_due
from rtskit.sim.sight import sees
from rtskit.sim.state import NOBODY, ON_MAP, STAND, TILE_BITS, Row, State

_UNARMED_PENALTY = 1 << 50  # beyond any squared distance, so that armed enemies come first


@inner
def fire_weapons(world: State) -> None:
    clock, units = world.clock[0], world.units
    any_died = False
    for unit in units[: clock.unit_count]:
        kind = world.kinds[unit.type]
        if not kind.armed or unit.presence != ON_MAP or unit.unbuilt or unit.owner == NOBODY:
            continue
        slot = _choose_victim(world, unit, kind)
        unit.victim, unit.victim_slot = (0 if slot == NO_SLOT else units[slot].id), slot
        if unit.victim and clock.tick >= unit.ready and within(unit, units[slot], kind.range):
            any_died |= _shoot(world, unit, kind, units[slot])
    if any_died:  # only now, so that a unit killed in this tick has fired in it
        for unit in units[: clock.unit_count]:
            if unit.hp <= 0 and world.kinds[unit.type].hp and unit.presence == ON_MAP:
                remove(world, unit)


@inline
def _choose_victim(world: State, unit: Row, kind: Row) -> int:
    order, tick = world.orders[unit.order], world.clock[0].tick
    if order.kind == Order.GATHER or order.kind == Order.BUILD:
        return NO_SLOT
    if order.kind == Order.ATTACK:
        return _if_seen_within(world, unit, kind, kind.range, order.target, order.target_slot)
    if unit.focus:
        unit.focus_slot = _if_seen_within(
            world, unit, kind, kind.range, unit.focus, unit.focus_slot
        )
        if unit.focus_slot != NO_SLOT:
            return unit.focus_slot
    if unit.victim:
        slot = _if_seen_within(world, unit, kind, kind.range, unit.victim, unit.victim_slot)
        if slot != NO_SLOT and (tick < unit.ready or world.kinds[world.units[slot].type].armed):
            return slot
    if order.kind == Order.ATTACK_MOVE and tick >= unit.calm_until and kind.speed:
        return _hunt(world, unit, kind)
    return _nearest_enemy(world, unit, kind, kind.range) if tick >= unit.ready else NO_SLOT


@inline
def _hunt(world: State, unit: Row, kind: Row) -> int:
    """One that is under way looks round only when its turn comes, or when it loses its victim."""
    gap = max(kind.range, kind.sight - unit.radius)
    if unit.gait != STAND and not is_due(world, unit):
        if not unit.victim:
            return NO_SLOT
        slot = _if_seen_within(world, unit, kind, gap, unit.victim, unit.victim_slot)
        if slot != NO_SLOT:
            return slot
    return _nearest_enemy(world, unit, kind, gap)


@inline
def _if_seen_within(world: State, unit: Row, kind: Row, gap: int, enemy_id: int, guess: int) -> int:
    """The enemy's slot if it is within `gap` and can be seen, else NO_SLOT."""
    slot = slot_of(world, enemy_id, guess)
    if slot == NO_SLOT:
        return NO_SLOT
    enemy = world.units[slot]
    near = enemy.presence == ON_MAP and within(unit, enemy, gap)
    return slot if near and _can_see(world, unit, kind, enemy) else NO_SLOT


@inline
def _can_see(world: State, unit: Row, kind: Row, enemy: Row) -> bool:
    return in_sight(unit, kind.sight, enemy) or sees(world, unit.owner, enemy)


@inner
def _nearest_enemy(world: State, unit: Row, kind: Row, gap: int) -> int:
    """The nearest visible enemy within `gap`: armed ones first, and the lower id in a tie."""
    constants, across, owners = world.constants[0], zones_across(world), world.zone_owners
    distance = gap + unit.radius + max(unit.half_width, unit.half_height) + constants.max_extent
    left, right = cells_around(unit.x, distance, constants.width, ZONE_BITS)
    top, bottom = cells_around(unit.y, distance, constants.height, ZONE_BITS)
    best, best_rank, others = NO_SLOT, 2 * _UNARMED_PENALTY, ~(1 << unit.owner)
    furthest = (gap + unit.radius + constants.max_radius) ** 2
    for row in range(top, bottom):
        for column in range(left, right):
            zone = row * across + column
            enemies, seat = owners[zone] & others, 0
            if enemies and _squared_gap_to_zone(world, unit, column, row) <= min(
                furthest, best_rank
            ):
                while enemies >> seat:
                    if enemies >> seat & 1:
                        first = world.zone_heads[zone * NOBODY + seat]
                        best, best_rank = _better_in(world, unit, kind, gap, first, best, best_rank)
                    seat += 1
    return best


@inline
def _better_in(
    world: State, unit: Row, kind: Row, gap: int, slot: int, best: int, best_rank: int
) -> tuple[int, int]:
    """The best victim and its rank, after going through the zone list that starts at `slot`."""
    while slot != NO_SLOT:
        enemy = world.units[slot]
        if within(unit, enemy, gap):
            rank = _rank(world, unit, kind, enemy)
            better = rank < best_rank or (rank == best_rank and slot < best)
            if better and _can_see(world, unit, kind, enemy):
                best, best_rank = slot, rank
        slot = world.links[slot].next_in_zone
    return best, best_rank


@inline
def _squared_gap_to_zone(world: State, unit: Row, column: int, row: int) -> int:
    """No more than the `squared_separation` of anything in the zone."""
    half = 1 << (TILE_BITS + ZONE_BITS - 1)
    dx, dy = unit.x - (2 * column + 1) * half, unit.y - (2 * row + 1) * half
    half += world.constants[0].max_extent
    return squared_distance(dx, dy, half + unit.half_width, half + unit.half_height)


@inline
def _rank(world: State, unit: Row, kind: Row, enemy: Row) -> int:
    """Lower is a better victim. Among armed or unarmed ones, any in range beats any out of it."""
    enemy_kind = world.kinds[enemy.type]
    if not enemy_kind.hp:
        return 3 * _UNARMED_PENALTY
    rank = squared_separation(unit, enemy) + (0 if enemy_kind.armed else _UNARMED_PENALTY)
    return rank if within(unit, enemy, kind.range) else rank + _UNARMED_PENALTY // 2


@inner
def _shoot(world: State, unit: Row, kind: Row, victim: Row) -> bool:
    """Whether the shot killed."""
    clock, victim_kind = world.clock[0], world.kinds[victim.type]
    unit.ready = clock.tick + kind.cooldown
    rolled = roll(clock.key, clock.tick, unit.id, DAMAGE, kind.min_damage, kind.max_damage)
    damage = min(max(1, rolled - victim_kind.armour), victim.hp)
    victim.hp -= damage
    shooter, loser = world.players[unit.owner], world.players[victim.owner]
    shooter.damage_dealt += damage
    if victim.hp or not damage:
        return False
    shooter.value_destroyed += victim_kind.value
    if victim_kind.fixed:
        shooter.buildings_razed += 1
        shooter.last_raze_tick = clock.tick
        loser.buildings_lost += 1
    else:
        shooter.units_killed += 1
        loser.units_lost += 1
    return True
