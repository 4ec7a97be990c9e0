"""Compressing runs of small integers into blocks that can each be read alone."""

import zlib
from collections.abc import Mapping, Sequence

import numpy as np

MAX_BLOCK_BYTES = 2**26


def pack(values: np.ndarray) -> bytes:
    """Zigzag 32-bit integers (0, -1, 1, -2… become 0, 1, 2, 3…), split their bytes, and deflate."""
    signed = values.astype(np.int32)
    zigzag = ((signed << 1) ^ (signed >> 31)).astype("<u4")
    planes = zigzag.view(np.uint8).reshape(-1, 4).T.tobytes()
    # Run lengths only: a search for repeats would be much of the cost of recording.
    deflater = zlib.compressobj(strategy=zlib.Z_RLE)
    return deflater.compress(planes) + deflater.flush()


def unpack(block: bytes) -> np.ndarray:
    """The reverse of `pack`. Damage raises ValueError or zlib.error."""
    inflater = zlib.decompressobj()
    planes = np.frombuffer(inflater.decompress(block, MAX_BLOCK_BYTES), np.uint8)
    if not inflater.eof:
        raise ValueError("a block is cut short, or unpacks to more than the limit of 64 MB")
    zigzag = np.ascontiguousarray(planes.reshape(4, -1).T).view("<u4").reshape(-1)
    return ((zigzag >> 1) ^ -(zigzag & 1)).view(np.int32)


def join_blocks(name: str, blocks: Sequence[bytes]) -> dict[str, np.ndarray]:
    """Blocks as two arrays of an archive: their bytes, and the offsets between them."""
    return {
        name: np.frombuffer(b"".join(blocks), np.uint8),
        f"{name}.offsets": np.cumsum([0, *map(len, blocks)], dtype=np.int64),
    }


def read_block(arrays: Mapping[str, np.ndarray], name: str, index: int) -> np.ndarray:
    start, end = arrays[f"{name}.offsets"][index : index + 2]
    return unpack(arrays[name][start:end].tobytes())
