"""Replay files: writing, reading and verifying them."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import msgspec
import numpy as np

from rtskit.lab.frames import FIELDS, Chunk, Frame
from rtskit.lab.loop import step_watched
from rtskit.lab.options import Options
from rtskit.lab.packing import read_block
from rtskit.lab.recorder import CHECKPOINT_TICKS, Recorder
from rtskit.lab.results import GameResult
from rtskit.model import InputError, Map, Rules
from rtskit.model.archive import read_archive, write_archive
from rtskit.model.errors import blaming, whole_number
from rtskit.model.files import PathLike
from rtskit.model.map import MapHeader
from rtskit.model.orders import ORDER
from rtskit.model.rules_file import rules_from_builtins
from rtskit.sim import ENGINE_VERSION, World

FORMAT = 1


class _Header(msgspec.Struct):
    engine_version: int
    rules: dict[str, Any]
    map: MapHeader
    options: Options
    result: GameResult


def write_replay(
    path: PathLike, rules: Rules, map: Map, options: Options, result: GameResult, recorder: Recorder
) -> None:
    map_header, map_arrays = map.pack()
    header = _Header(ENGINE_VERSION, msgspec.to_builtins(rules.spec), map_header, options, result)
    write_archive(path, "replay", FORMAT, header, map_arrays | recorder.finish())


def replay(path: PathLike, verify: bool = False) -> "Replay":
    """Open a replay. With `verify`, also play its orders again: see `Replay.verify`."""
    opened = Replay(path)
    if verify:
        opened.verify()
    return opened


class ReplayMismatch(Exception):
    """Playing a replay's orders again gave another game."""

    def __init__(self, path: PathLike, tick: int, fields: list[str]) -> None:
        super().__init__(path, tick, fields)
        self.path, self.tick, self.fields = path, tick, fields

    def __str__(self) -> str:
        return f"{self.path}: first differs at tick {self.tick}, in {', '.join(self.fields)}"


class Replay:
    """A recorded game. The fields of `result` can also be read here, by attribute or by key."""

    def __init__(self, path: PathLike) -> None:
        self.path = path
        self._header, self._arrays = read_archive(path, "replay", FORMAT, _Header)
        self.result = self._header.result
        self.engine_version = self._header.engine_version
        self._chunk: Chunk | None = None
        with self._reading():
            self.map = Map.unpack(self._header.map, self._arrays)
            self._check_outline()

    def __getattr__(self, name: str) -> Any:
        if name not in GameResult.__struct_fields__:
            raise AttributeError(f"a Replay has no attribute {name!r}")
        return self.result[name]

    def __getitem__(self, key: str) -> Any:
        return self.result[key]

    @cached_property
    def rules(self) -> Rules:
        with self._reading():
            return rules_from_builtins(self._header.rules)

    @property
    def verifiable(self) -> bool:
        """Another version of the engine would play the same orders differently."""
        return self.engine_version == ENGINE_VERSION

    def frame(self, tick: int) -> Frame:
        """The units and stock at any tick from 0 to `ticks`. This does not run the engine.

        Positions are within 0.08 tiles on each axis, goals within 0.02 and `built` within 0.01.
        Everything else is exact.
        """
        tick = whole_number("tick", tick, 0, self.result.ticks)
        arrays = self._arrays
        with self._reading():
            if self._chunk is None or not self._chunk.start <= tick < self._chunk.end:
                self._chunk = Chunk(arrays, _last_at(arrays["frames/starts"], tick))
            stock = arrays["stock/values"][_last_at(arrays["stock/ticks"], tick)]
            return Frame(tick, self._chunk.units(tick), stock)

    def verify(self) -> None:
        """Play the orders again, with no bots, and raise `ReplayMismatch` if the game differs."""
        if not self.verifiable:
            raise InputError(
                f"{self.path}: cannot be verified: it was recorded by engine version "
                f"{self.engine_version}, and this is version {ENGINE_VERSION}"
            )
        rules = self.rules
        with self._reading():
            turns = self._turns()
            world = self._header.options.make_world(rules, self.map)
        again = self._play_again(world, turns)
        with self._reading():
            # Frames come last: a key that precedes a real difference can differ because of it.
            found = [*self._state_differences(again), *self._result_differences(world)]
            found = found or list(self._frame_differences(again))
        if found:
            first = min(tick for tick, _ in found)
            fields = dict.fromkeys(field for tick, field in found if tick == first)
            raise ReplayMismatch(self.path, first, list(fields))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """Arrays that don't fit together fail in NumPy, in one of these ways."""
        with blaming(self.path):
            try:
                yield
            except InputError:
                raise
            except (LookupError, ValueError, TypeError, zlib.error) as error:
                raise InputError(f"a damaged replay ({type(error).__name__}: {error})") from None

    def _check_outline(self) -> None:
        result, players = self.result, self._header.options.players
        by_seat = (result.bots, result.scores, result.rankings, result.stats)
        seats = [*result.winners, *(forfeit.seat for forfeit in result.forfeits)]
        if {len(row) for row in by_seat} != {players} or not all(0 <= s < players for s in seats):
            raise ValueError("its seats do not agree")
        lengths = {len(self._arrays["checksums"]), int(self._arrays["frames/starts"][-1])}
        if lengths != {result.ticks + 1}:
            raise ValueError("its frames do not cover the game")
        hashes = [array for name, array in self._arrays.items() if name.startswith("hashes/")]
        if {len(array) for array in hashes} != {result.ticks // CHECKPOINT_TICKS + 1}:
            raise ValueError("its hashes do not cover the game")

    def _turns(self) -> dict[int, list[tuple[int, np.ndarray]]]:
        """By tick, each seat that acted and its orders."""
        orders = np.zeros(len(self._arrays["orders/unit"]), ORDER)
        for name in ORDER.names or ():
            orders[name] = self._arrays[f"orders/{name}"]
        turns: dict[int, list[tuple[int, np.ndarray]]] = {}
        start = 0
        for tick, seat, count in self._arrays["turns"].tolist():
            seat = whole_number("a seat", seat, 0, self._header.options.players - 1)
            turns.setdefault(tick, []).append((seat, orders[start : start + count]))
            start += count
        return turns

    def _play_again(
        self, world: World, turns: dict[int, list[tuple[int, np.ndarray]]]
    ) -> dict[str, np.ndarray]:
        recorder = Recorder()
        recorder.see(world)
        for tick in range(self.result.ticks + 1):
            if world.over:
                break
            for seat, orders in turns.get(tick, ()):
                world.give(seat, orders)
            if failed := [forfeit.seat for forfeit in self.result.forfeits if forfeit.tick == tick]:
                world.forfeit(*failed)
            if tick < self.result.ticks:
                step_watched(world, 1, [recorder])
        return recorder.finish()

    def _state_differences(self, again: dict[str, np.ndarray]) -> Iterator[tuple[int, str]]:
        """What frames show is checked at every tick, and the rest of the world at checkpoints."""
        for column, name in enumerate(FIELDS):
            ticks = _unequal(self._arrays["checksums"][:, column], again["checksums"][:, column])
            field = "cooldown" if name == "ready" else name
            yield from ((tick, f"units.{field}") for tick in ticks[:1])
        for name in again:
            if name.startswith("hashes/"):
                for checkpoint in _unequal(self._arrays[name], again[name])[:1]:
                    yield checkpoint * CHECKPOINT_TICKS, name.removeprefix("hashes/")

    def _result_differences(self, world: World) -> Iterator[tuple[int, str]]:
        played = {"ticks": world.tick, "hash": world.hash(), "winners": world.winners}
        played |= {"scores": world.scores, "rankings": world.rankings, "stats": world.stats}
        return ((world.tick, name) for name in played if played[name] != self.result[name])

    def _frame_differences(self, again: dict[str, np.ndarray]) -> Iterator[tuple[int, str]]:
        for name in ("frames/starts", "stock/ticks", "stock/values"):
            if not np.array_equal(self._arrays[name], again[name]):
                yield 0, name
        for index, start in enumerate(again["frames/starts"][:-1].tolist()):
            for name in (f"frames/{field}" for field in ("units", *FIELDS)):
                stored = read_block(self._arrays, name, index)
                if not np.array_equal(stored, read_block(again, name, index)):
                    yield start, name


def _last_at(ticks: np.ndarray, tick: int) -> int:
    return int(np.searchsorted(ticks, tick, side="right")) - 1


def _unequal(one: np.ndarray, other: np.ndarray) -> list[int]:
    """The indices at which two rows differ, as far as both reach."""
    shared = min(len(one), len(other))
    return np.flatnonzero(one[:shared] != other[:shared]).tolist()
