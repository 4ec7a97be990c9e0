"""A whole skirmish bot. Try it with: rtskit play skirmish examples/my_bot.py idle"""

import numpy as np

import rtskit


class MyBot(rtskit.Bot):
    """Mines, builds one barracks, and attacks whenever ten marines stand idle."""

    def start(self, game):
        self.random = np.random.default_rng(game.seed)
        self.home = np.array(game.map.starts[game.seat])
        self.enemy_starts = np.delete(game.map.starts, game.seat, axis=0)

    def act(self, obs):
        orders = rtskit.Orders()
        workers, patches = obs.mine("worker"), obs.patches
        if len(patches):
            distances = np.hypot(patches["x"] - self.home[0], patches["y"] - self.home[1])
            orders.gather(obs.mine("worker", idle=True), patches[distances.argmin()])

        building = (workers["order"] == rtskit.Order.BUILD).any()
        if not len(obs.mine("barracks")) and not building and obs.can_afford("barracks"):
            # A blocked site is refused, and the next act tries another.
            orders.build(workers[:1], "barracks", self.home + self.random.uniform(-8, 8, 2))
        elif obs.can_afford("marine"):
            orders.train(obs.mine("barracks", idle=True), "marine")

        marines = obs.mine("marine", idle=True)
        if len(marines) >= 10:
            target = obs.enemies[0] if len(obs.enemies) else self.random.choice(self.enemy_starts)
            orders.attack_move(marines, target)
        return orders
