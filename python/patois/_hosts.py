"""The libraries whose arrays a call takes and gives. PyTorch is in _torch.py, which is loaded only when that is."""

from __future__ import annotations

import math
import sys
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _memory

if TYPE_CHECKING:
    from . import _native

ON_HOST = -1


class Host:
    """NumPy, for results on the CPU."""

    #: The library does not order its work by `stream`, so a call ends before it returns.
    waits = False

    def __init__(self, dtypes: list[str]) -> None:
        self.dtypes = [np.dtype(name) for name in dtypes]

    def allocate(self, scalar: int, shape: tuple[int, ...], is_zeroed: bool) -> tuple[Any, Any]:
        """The array, and what passes it by DLPack."""
        make = np.zeros if is_zeroed else _memory.empty if self.is_large(scalar, shape) else np.empty
        array = make(shape, self.dtypes[scalar])
        return array, array

    def is_large(self, scalar: int, shape: tuple[int, ...]) -> bool:
        return math.prod(shape) * self.dtypes[scalar].itemsize >= _memory.LEAST_BYTES

    def finish(self, array: Any, scalar: int) -> Any:
        """From what `allocate` gave to a result of that scalar type."""
        return array.astype(self.dtypes[scalar], copy=False)

    def stream(self) -> int:
        return 0

    def export(self, value: Any, leaf: _native.Leaf) -> Any:
        if isinstance(value, (list, tuple)):
            return self._array_of(value, leaf)
        return value.item() if isinstance(value, np.generic) else value

    def _array_of(self, items: Any, leaf: _native.Leaf) -> Any:
        subject = f"'{leaf.name}' ({leaf.type})"
        if leaf.is_writable:
            raise TypeError(f"{subject} may be written, so it takes an array and not a list")
        try:
            array = np.asarray(items)
        except (ValueError, TypeError, RuntimeError) as error:
            raise TypeError(f"{subject} cannot take this list: {error}") from None

        wanted = self.dtypes[leaf.scalar]
        if array.size and array.dtype.kind not in ("biuf" if wanted.kind == "f" else "biu"):
            raise TypeError(f"{subject} takes {wanted}, not a list of {array.dtype}")
        with np.errstate(over="ignore"):
            converted = array.astype(wanted)
        if (np.isinf(converted) != np.isinf(array) if wanted.kind == "f" else converted != array).any():
            raise ValueError(f"{subject} cannot hold every number of this list")
        return converted


class CudaHost(Host):
    """Any other library with arrays on CUDA, such as CuPy or JAX. DLPack has it order its work by the default stream."""

    waits = True

    def __init__(self, dtypes: list[str], model: _native.Model, values: list[Any]) -> None:
        super().__init__(dtypes)
        self.model = model
        self.library = next(filter(None, map(_library_of, values)), None)

    def allocate(self, scalar: int, shape: tuple[int, ...], is_zeroed: bool) -> tuple[Any, Any]:
        array = self.model.zeros(scalar, shape)
        return array, array

    def finish(self, array: Any, scalar: int) -> Any:
        return self.library.from_dlpack(array).astype(self.dtypes[scalar]) if self.library else array


def _library_of(value: Any) -> Any:
    if isinstance(value, (np.ndarray, np.generic)) or not hasattr(value, "__dlpack__"):
        return None
    if hasattr(value, "__array_namespace__"):
        return value.__array_namespace__()
    library = sys.modules.get(type(value).__module__.partition(".")[0])
    return library if hasattr(library, "from_dlpack") else None
