"""The game loop: bots observe and give orders, and the world steps until one is due again."""

import traceback
from collections.abc import Callable, Sequence

import numpy as np

from rtskit.lab.results import Ending, Forfeit
from rtskit.model import Bot, Game, Observation, Orders
from rtskit.model.orders import ORDER
from rtskit.sim import World

_NO_ORDERS = np.zeros(0, ORDER)


class Watcher:
    """Follows a game without changing it. Override what you need."""

    def see(self, world: World) -> None:
        """The world as the game starts and after each tick, before any bot acts on it."""

    def ordered(self, world: World, seat: int, orders: np.ndarray) -> None:
        """A seat gave these ORDER rows, which may be none."""


class GameLoop:
    """Runs one bot for each seat of a world. `makers` are called for the bots, as classes can be.

    A bot that raises forfeits. Its failure is kept in `forfeits` and `tracebacks`.
    """

    def __init__(
        self, world: World, makers: Sequence[Callable[[], Bot]], watchers: Sequence[Watcher] = ()
    ) -> None:
        self.world = world
        self.forfeits: list[Forfeit] = []
        self.tracebacks: dict[int, str] = {}  # by seat
        self._ended_by_forfeit = False
        self._players = [_Player(make, world.game(seat)) for seat, make in enumerate(makers)]
        self._watchers = watchers
        for watcher in watchers:
            watcher.see(world)

    @property
    def ending(self) -> Ending:
        """How the game ended, once it is over."""
        if self._ended_by_forfeit:
            return "forfeit"
        return "time limit" if self.world.timed_out else "razed"

    def run(self) -> None:
        """Play to the end."""
        while not self.world.over:
            self.advance()

    def advance(self) -> None:
        """Let the bots that are due act, then step to the next tick at which one is due."""
        world = self.world
        tick, alive = world.tick, world.alive
        living = [player for player in self._players if alive[player.game.seat]]
        self._take_turns([player for player in living if player.due <= tick])
        next_due = min([world.tick_limit, *(player.due for player in living)])
        step_watched(world, next_due - tick, self._watchers)

    def _take_turns(self, players: list["_Player"]) -> None:
        world = self.world
        # All observe before any order is given, so that no seat learns from an earlier one's.
        views = [world.observe(player.game.seat) for player in players]
        failed = []
        for player, view in zip(players, views, strict=True):
            seat = player.game.seat
            try:
                orders = player.act(view)
            except KeyboardInterrupt:
                raise
            except BaseException as error:  # SystemExit too: a bot cannot end the program
                self._note_failure(seat, error)
                player.due = world.tick_limit
                failed.append(seat)
                continue
            world.give(seat, orders)
            for watcher in self._watchers:
                watcher.ordered(world, seat, orders)
        if failed:
            world.forfeit(*failed)
            self._ended_by_forfeit = world.over

    def _note_failure(self, seat: int, error: BaseException) -> None:
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [frame for frame in report.stack if frame.filename != __file__]
        summary = " ".join("".join(report.format_exception_only()).split())
        self.forfeits.append(Forfeit(seat, self.world.tick, summary[:200]))
        self.tracebacks[seat] = "".join(report.format())


def step_watched(world: World, ticks: int, watchers: Sequence[Watcher]) -> None:
    """Step in one compiled call, or tick by tick if anyone watches."""
    if not watchers:
        world.step(ticks)
        return
    for _ in range(ticks):
        if world.over:
            return
        world.step()
        for watcher in watchers:
            watcher.see(world)


class _Player:
    """A seat's bot. It is made and started on its first turn, where a failure is a forfeit."""

    def __init__(self, make: Callable[[], Bot], game: Game) -> None:
        self.game = game
        self.due = 0
        self._make = make
        self._bot: Bot | None = None

    def act(self, obs: Observation) -> np.ndarray:
        if self._bot is None:
            self._bot = self._make()
            self._bot.start(self.game)
        orders = self._bot.act(obs)
        rules = self.game.rules
        self.due = obs.tick + rules.ticks_per_second
        if orders is None:
            return _NO_ORDERS
        if not isinstance(orders, Orders):
            raise TypeError(f"act() must return Orders or None, not {type(orders).__name__}")
        if orders.wait is not None:
            if not isinstance(orders.wait, int | np.integer) or orders.wait < 1:
                raise ValueError(f"Orders.wait is a whole number of ticks from 1: {orders.wait!r}")
            self.due = obs.tick + int(orders.wait)
        return orders.table(rules)
