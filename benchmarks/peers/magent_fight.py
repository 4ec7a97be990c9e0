"""Living-unit ticks per second of MAgent2's C++ core (Zheng et al. 2018). Prints JSON rows.

Both armies of its `battle` game walk at the nearest enemy and strike when in reach. `rate` times
the core's `step` alone. `whole_rate` adds the calls that each step needs round it, to set actions
and clear the dead. Neither times the policy or any observation.
"""

import argparse
import json
import time

import numpy as np
from magent2.environments import battle_v4
from scipy.spatial import KDTree

MAX_STEPS = 200

# The game's actions as (dx, dy): 13 moves within 2 cells, then 8 strikes at neighbours.
_CELLS = [(dx, dy) for dy in range(-2, 3) for dx in range(-2, 3)]
MOVES = np.array([(dx, dy) for dx, dy in _CELLS if dx * dx + dy * dy <= 4])
STRIKES = np.array([(dx, dy) for dx, dy in _CELLS if max(abs(dx), abs(dy)) == 1])


def attack_move(own, enemies, map_size):
    offsets = enemies[KDTree(enemies).query(own)[1]] - own
    taken = np.zeros((map_size + 2, map_size + 2), bool)
    taken[*own.T] = taken[*enemies.T] = True
    blocked = taken[*(own[:, None] + MOVES).transpose(2, 0, 1)]
    walk = np.where(blocked, np.inf, ((offsets[:, None] - MOVES) ** 2).sum(axis=-1)).argmin(axis=1)
    strike = (offsets[:, None] == STRIKES).all(axis=-1)
    return np.where(strike.any(axis=1), len(MOVES) + strike.argmax(axis=1), walk).astype(np.int32)


def fight(map_size, seed):
    game = battle_v4.parallel_env(map_size=map_size)
    game.reset(seed=seed)
    core, teams = game.env, game.handles
    units = sum(map(core.get_num, teams))
    unit_ticks = seconds = whole_seconds = 0
    for _ in range(MAX_STEPS):
        places = [core.get_pos(team) for team in teams]
        living = sum(map(len, places))
        # The last few stragglers would only measure the cost of a call.
        if living < units / 4 or not all(map(len, places)):
            break
        actions = attack_move(*places, map_size), attack_move(*reversed(places), map_size)
        whole_started = time.perf_counter()
        for team, chosen in zip(teams, actions, strict=True):
            core.set_action(team, chosen)
        started = time.perf_counter()
        core.step()
        seconds += time.perf_counter() - started
        core.clear_dead()
        whole_seconds += time.perf_counter() - whole_started
        unit_ticks += living
    assert living < units / 2, "the armies did not fight"
    return {"units": units, "rate": unit_ticks / seconds, "whole_rate": unit_ticks / whole_seconds}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", type=int, default=[36, 45, 100, 200])
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    rows = [
        {"map_size": size}
        | max((fight(size, seed) for seed in range(arguments.seeds)), key=lambda row: row["rate"])
        for size in arguments.sizes
    ]
    print(json.dumps(rows))


if __name__ == "__main__":
    main()
