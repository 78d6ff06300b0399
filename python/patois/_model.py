"""A Slang module in this process."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ._commands import File
from ._errors import Error
from ._functions import Function, Hosts, Kernel
from ._hosts import ON_HOST

if TYPE_CHECKING:
    from . import _native


class Model:
    """Its functions and kernels are its attributes. Each is compiled at its first call.

    `model["blend<float3>"]` names a generic instance, `model["Layer.eval"]` a method, and `model["mix", 2]` the second of
    several overloads.
    """

    def __init__(self, native: _native.Model, hosts: Hosts) -> None:
        self._native, self._hosts = native, hosts
        self._found: dict[str | tuple[str, int], Function | Kernel] = {}

    def __getitem__(self, key: str | tuple[str, int]) -> Any:
        if key not in self._found:
            self._found[key] = self._find(key, None) if isinstance(key, str) else self._find(*key)
        return self._found[key]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "_found":
            raise AttributeError(name)
        try:
            setattr(self, name, found := self[name])
        except KeyError as error:
            raise AttributeError(*error.args) from None
        return found

    def __dir__(self) -> list[str]:
        return sorted(set(self._native.names()))

    def _find(self, name: str, number: int | None) -> Function | Kernel:
        declarations = self._native.overloads(name)
        if not declarations:
            raise KeyError(f"the module has no function '{name}'")
        if not 1 <= (number or 1) <= len(declarations) or (number is None and len(declarations) > 1):
            lines = "".join(f'\n  model["{name}", {i}]: {text}' for i, text in enumerate(declarations, 1))
            raise Error(f"choose an overload of '{name}':{lines}")

        index = (number or 1) - 1
        native = self._native.find(name, index)
        return (Kernel if native.is_kernel else Function)(native, self._hosts, declarations[index])


def load(
    file: File, device: Any = "cpu", *, options: Sequence[str] = (), double: bool = False, checked: bool = True
) -> Model:
    """Checks a Slang file, whose functions then run in this process. Raises `CompileError` if it has errors.

    `device` is "cpu", "cuda" or "cuda:N". `options` are `slangc`'s, such as `["-I", "shaders"]`. With `double`, every real
    is a `double`, as `torch.autograd.gradcheck` needs. Without `checked`, an index out of bounds is no exception and
    `printf` is silent, so that no launch on CUDA has to be waited for.
    """
    try:
        from . import _native
    except ImportError as error:
        raise Error(f"this patois package cannot load Slang into this Python: {error}") from None

    named = re.fullmatch(r"cpu|cuda(?::(\d{1,4}))?", str(device))
    if not named:
        raise ValueError(f"there is no device '{device}' here: use 'cpu', 'cuda' or 'cuda:N'")
    ordinal = ON_HOST if named[0] == "cpu" else int(named[1] or 0)

    native = _native.Model(os.fspath(file), [os.fspath(word) for word in options], ordinal, double, checked)
    for line in native.warnings().splitlines():
        warnings.warn(line, stacklevel=2)
    return Model(native, Hosts(native, _native.DTYPES, ordinal, double))
