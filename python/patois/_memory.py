"""Memory for large results on the CPU. It is used again, since touching new pages takes longer than a simple kernel."""

from __future__ import annotations

import math
from collections import deque
from typing import Any

import numpy as np
from numpy.typing import NDArray

LEAST_BYTES = 4 << 20
_MOST_SPARE_BYTES = 256 << 20

# Each operation on it is atomic, so neither a thread nor the collector needs a lock.
_spare: deque[NDArray[np.uint8]] = deque()


class _Loan:
    """The base of one result, and so of all its views."""

    def __init__(self, memory: NDArray[np.uint8], shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
        self.memory, self.spare = memory, _spare
        self.__array_interface__ = memory.view(dtype).reshape(shape).__array_interface__

    def __del__(self) -> None:
        self.spare.append(self.memory)
        while sum(len(each) for each in self.spare.copy()) > _MOST_SPARE_BYTES:
            _oldest(self.spare)


def _oldest(spare: deque[NDArray[np.uint8]]) -> NDArray[np.uint8] | None:
    try:
        return spare.popleft()
    except IndexError:
        return None


def empty(shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    size = math.prod(shape) * dtype.itemsize
    for _ in range(len(_spare)):
        memory = _oldest(_spare)
        if memory is not None and len(memory) == size:
            return np.asarray(_Loan(memory, shape, dtype))
        if memory is not None:
            _spare.append(memory)
    return np.asarray(_Loan(np.empty(size, np.uint8), shape, dtype))
