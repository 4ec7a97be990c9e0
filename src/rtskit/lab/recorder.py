"""Recording a game: the arrays of a replay."""

from collections import defaultdict

import numpy as np

from rtskit.lab.loop import Watcher
from rtskit.lab.packing import join_blocks
from rtskit.lab.tracks import ChunkWriter
from rtskit.model.orders import ORDER
from rtskit.sim import World

CHECKPOINT_TICKS = 64  # between hashes of every field of the world, which cost about a tick each


class Recorder(Watcher):
    """Watches a game from its first tick."""

    def __init__(self) -> None:
        self._turns: list[tuple[int, int, int]] = []
        self._orders = bytearray()
        self._hashes: dict[str, list[int]] = defaultdict(list)
        self._stock_ticks: list[int] = []
        self._stocks: list[np.ndarray] = []
        self._last_stock: bytes | None = None
        self._chunk: ChunkWriter | None = None
        self._starts = [0]
        self._blocks: dict[str, list[bytes]] = defaultdict(list)
        self._checksums: list[np.ndarray] = []

    def see(self, world: World) -> None:
        tick, units, stock = world.tick, world.units, world.stock
        if self._chunk is None or not self._chunk.has_room(len(units)):
            self._close_chunk()
            self._chunk = ChunkWriter(tick, len(units))
        self._chunk.add(units)
        if stock.tobytes() != self._last_stock:
            self._last_stock = stock.tobytes()
            self._stock_ticks.append(tick)
            self._stocks.append(stock)
        if tick % CHECKPOINT_TICKS == 0:
            for name, value in world.field_hashes().items():
                self._hashes[name].append(value)

    def ordered(self, world: World, seat: int, orders: np.ndarray) -> None:
        if len(orders):
            self._turns.append((world.tick, seat, len(orders)))
            self._orders += orders.tobytes()

    def finish(self) -> dict[str, np.ndarray]:
        """All that was recorded, by its name in the file."""
        self._close_chunk()
        orders = np.frombuffer(self._orders, ORDER)
        arrays = {
            "turns": np.array(self._turns, np.int32).reshape(-1, 3),  # tick, seat, orders given
            "checksums": np.concatenate(self._checksums),
            "stock/ticks": np.array(self._stock_ticks, np.int32),
            "stock/values": np.array(self._stocks, np.int64),
            "frames/starts": np.array(self._starts, np.int64),
        }
        arrays |= {f"orders/{name}": orders[name].copy() for name in ORDER.names or ()}
        arrays |= {f"hashes/{name}": np.array(row, np.uint32) for name, row in self._hashes.items()}
        for name, blocks in self._blocks.items():
            arrays |= join_blocks(f"frames/{name}", blocks)
        return arrays

    def _close_chunk(self) -> None:
        chunk, self._chunk = self._chunk, None
        if chunk is not None:
            for name, block in chunk.blocks().items():
                self._blocks[name].append(block)
            self._starts.append(chunk.start + chunk.ticks)
            largest_16_bit_prime = 65521
            sums = chunk.checksums[: chunk.ticks] % largest_16_bit_prime
            self._checksums.append(sums.astype(np.uint16))
