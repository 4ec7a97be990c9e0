"""Living-unit ticks per second of SMAX (Rutherford et al. 2023, JaxMARL). Prints JSON rows.

Each figure is one compiled call that plays a batch of fights, as JAX is meant to be used. To be
fair to it:
- each of the 8 world steps in an environment step counts as a tick, for every unit that was
  alive when the environment step began;
- actions are worked out beforehand, so that no policy is timed;
- the call stops while most units live, since dead units cost it as much as living ones;
- it is timed both with its observations and without, when the compiler drops that work.
"""

import argparse
import json
import time

import jax
import jax.numpy as jnp
from jaxmarl.environments.smax import SMAX, map_name_to_scenario

STEPS = 6  # the armies meet in about the fourth
NORTH, EAST, SOUTH, WEST = range(4)


def make_env(scenario):
    if scenario == "50m":
        return SMAX(num_allies=50, num_enemies=50, walls_cause_death=False)
    return SMAX(scenario=map_name_to_scenario(scenario), walls_cause_death=False)


def attack_move(env, state):
    """Shoot the nearest enemy in range, or else walk towards it."""
    offsets = state.unit_positions[None] - state.unit_positions[:, None]
    hostile = (env.teams[None] != env.teams[:, None]) & state.unit_alive[None]
    distances = jnp.where(hostile, jnp.linalg.norm(offsets, axis=-1), jnp.inf)
    nearest = distances.argmin(axis=1)
    dx, dy = offsets[jnp.arange(env.num_agents), nearest].T
    walk = jnp.where(
        abs(dx) > abs(dy), jnp.where(dx > 0, EAST, WEST), jnp.where(dy > 0, NORTH, SOUTH)
    )
    # The second team numbers its targets backwards.
    target = jnp.where(env.teams == 0, nearest - env.num_allies, env.num_allies - 1 - nearest)
    in_range = distances.min(axis=1) < env.unit_type_attack_ranges[state.unit_types]
    return jnp.where(in_range, env.num_movement_actions + target, walk)


def step(env, key, state, actions):
    decoded = env._decode_actions(key, state, actions)
    return env.step_env_no_decode(key, state, decoded)[:2]


def plan(env, key):
    """A fight's first state, the actions of each step, and the units alive at each."""

    def one_step(state, _):
        actions = attack_move(env, state)
        return step(env, key, state, actions)[1], (actions, state.unit_alive.sum())

    state = env.reset(key)[1]
    return state, *jax.lax.scan(one_step, state, length=STEPS)[1]


def measure(env, batch, observe, seconds):
    def fight(key, state, script):
        def one_step(state, actions):
            observations, state = step(env, key, state, actions)
            return state, observations if observe else None

        return jax.lax.scan(one_step, state, script)

    keys = jax.random.split(jax.random.PRNGKey(0), batch)
    states, scripts, living = jax.jit(jax.vmap(lambda key: plan(env, key)))(keys)
    run = jax.jit(jax.vmap(fight))
    jax.block_until_ready(run(keys, states, scripts))
    times = []
    while len(times) < 3 or sum(times) < seconds:
        started = time.perf_counter()
        jax.block_until_ready(run(keys, states, scripts))
        times.append(time.perf_counter() - started)
    return {
        "rate": int(living.sum()) * env.world_steps_per_env_step / min(times),
        "alive": float(living.mean()) / env.num_agents,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenarios", nargs="+", default=["3m", "8m", "25m", "50m"])
    parser.add_argument("--batches", nargs="+", type=int, default=[16, 128, 1024])
    parser.add_argument("--seconds", type=float, default=0.5)
    arguments = parser.parse_args()
    rows = [
        {"scenario": scenario, "batch": batch, "observations": observe}
        | measure(make_env(scenario), batch, observe, arguments.seconds)
        for scenario in arguments.scenarios
        for batch in arguments.batches
        for observe in (True, False)
    ]
    print(json.dumps(rows))


if __name__ == "__main__":
    main()
