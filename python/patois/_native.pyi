"""The compiler and the devices. A function's arguments are flat lists here, with an item for each leaf."""

from collections.abc import Callable, Sequence
from typing import Any

#: By a leaf's `scalar`.
DTYPES: list[str]

class Leaf:
    name: str
    type: str
    scalar: int
    is_writable: bool
    is_tensor: bool
    #: The source says that it has no derivative.
    is_detached: bool
    has_derivative: bool

class Part:
    name: str
    leaf: int | None
    is_list: bool
    parts: list[Part]

class Parameter(Part):
    is_global: bool

class Function:
    name: str
    is_kernel: bool
    parameters: list[Parameter]
    results: list[Parameter]
    inputs: list[Leaf]
    outputs: list[Leaf]
    def run(
        self,
        mode: int,
        inputs: list[Any],
        derivatives: list[Any],
        seeds: list[Any],
        wanted: Sequence[bool],
        grid: Sequence[Sequence[int] | None] | None,
        allocate: Callable[[int, tuple[int, ...], bool], tuple[Any, Any]],
        stream: int,
        waits: bool,
        /,
    ) -> list[Any]: ...

class Model:
    def __init__(self, file: str, options: Sequence[str], device: int, widens: bool, is_checked: bool, /) -> None: ...
    def names(self) -> list[str]: ...
    def overloads(self, name: str, /) -> list[str]: ...
    def warnings(self) -> str: ...
    def find(self, name: str, overload: int, /) -> Function: ...
    def zeros(self, scalar: int, shape: Sequence[int], /) -> Any: ...
