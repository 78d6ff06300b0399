"""The .npy files of 4-byte numbers that benchmarks give to kernels and get back."""

import array
import math
import random
from pathlib import Path

MAGIC = b"\x93NUMPY\x01\x00"
PERIOD = 65537


def write_random(path: Path, shape: list[int]) -> None:
    """Floats from 0 to 1, the same each time."""
    header = repr({"descr": "<f4", "fortran_order": False, "shape": tuple(shape)}).ljust(117) + "\n"
    generator = random.Random(0)
    period = array.array("f", (generator.random() for _ in range(PERIOD)))
    count = math.prod(shape)
    numbers = (period * (count // PERIOD + 1))[:count]
    path.write_bytes(MAGIC + len(header).to_bytes(2, "little") + header.encode() + numbers.tobytes())


def read(path: Path) -> "array.array[float]":
    contents = path.read_bytes()
    start = len(MAGIC) + 2 + int.from_bytes(contents[len(MAGIC) : len(MAGIC) + 2], "little")
    return array.array("f" if b"<f4" in contents[:start] else "I", contents[start:])
