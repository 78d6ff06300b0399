"""The functions and kernels of a loaded module."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Union

from ._hosts import ON_HOST, CudaHost, Host
from ._trees import Signature

if TYPE_CHECKING:
    from typing import TypeAlias

    from . import _native
    from ._torch import TorchHost

#: Along x, y and z.
Sizes: TypeAlias = Union[int, Sequence[int]]

_BACKWARD, _PRIMAL, _FORWARD = -1, 0, 1


class Hosts:
    """Chooses the library that a call's results belong to."""

    def __init__(self, model: _native.Model, dtypes: list[str], device: int, widens: bool) -> None:
        self.model, self.dtypes, self.device = model, dtypes, device
        self.numpy = Host(dtypes)
        self.torch: TorchHost | None = None
        #: The scalar type of a `DiffTensorView`'s derivatives.
        self.derivatives = dtypes.index("float64" if widens else "float32")

    def choose(self, values: list[Any]) -> Host:
        if torch := sys.modules.get("torch"):
            for value in values:
                if isinstance(value, torch.Tensor):
                    return self.torch or self._open_torch()
        if self.device == ON_HOST:
            return self.numpy
        host = CudaHost(self.dtypes, self.model, values)
        return self._open_torch() if torch and not host.library and torch.cuda.is_available() else host

    def _open_torch(self) -> TorchHost:
        from ._torch import TorchHost

        self.torch = self.torch or TorchHost(self.dtypes, self.device)
        return self.torch


class _Callable:
    def __init__(self, native: _native.Function, hosts: Hosts, declaration: str) -> None:
        self._native, self._hosts, self._signature = native, hosts, Signature(native)
        self.__name__, self.__doc__ = native.name, declaration
        inputs = list(enumerate(self._signature.inputs))
        self._tensors = [index for index, leaf in inputs if leaf.is_tensor and leaf.has_derivative]
        self._written = [index for index, leaf in inputs if leaf.is_writable and not leaf.is_tensor]
        self._may_lose_derivatives = not all(leaf.has_derivative or leaf.is_detached for _, leaf in inputs)
        self._constant_outputs = [
            index for index, leaf in enumerate(self._signature.outputs) if not leaf.has_derivative
        ]

    def __repr__(self) -> str:
        return f"<patois.{type(self).__name__} {self.__doc__}>"

    def _split_pairs(self, values: list[Any]) -> list[Any]:
        """Leaves the values of each `DiffTensorView` that is given as a pair, and gives their derivatives."""
        derivatives: list[Any] = [None] * len(values) if self._tensors else []
        for index in self._tensors:
            if isinstance(values[index], tuple) and len(values[index]) == 2:
                values[index], derivatives[index] = values[index]
        return derivatives

    def _run(
        self,
        host: Host,
        mode: int,
        values: list[Any],
        derivatives: list[Any],
        seeds: Sequence[Any] = (),
        wanted: Sequence[bool] = (),
        grid: Sequence[Sequence[int] | None] | None = None,
    ) -> list[Any]:
        export, inputs = host.export, self._signature.inputs
        answers = self._native.run(
            mode,
            list(map(export, values, inputs)),
            derivatives and list(map(export, derivatives, inputs)),
            list(map(export, seeds, self._signature.outputs)) if seeds else [],
            wanted,
            grid,
            host.allocate,
            host.stream(),
            host.waits,
        )
        if self._written and mode == _PRIMAL and self._hosts.torch:
            self._hosts.torch.note_writes(values, self._written)
        return answers


class Function(_Callable):
    """A Slang function. It runs once for each position along the leading axes of its arguments, which broadcast.

    It gives its result, or a tuple of that and its `out` and `inout` parameters. Structs are dictionaries. With PyTorch's
    tensors, a differentiable one is an autograd function.
    """

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        values = self._signature.bind(arguments, keywords)
        derivatives = self._split_pairs(values) if self._tensors else []
        host, torch = self._hosts.choose(values), self._hosts.torch
        if torch is not host or not torch.is_recording(values):
            return self._signature.result(self._evaluate(host, values, derivatives))

        if any(each is not None for each in derivatives):
            raise TypeError("under autograd a DiffTensorView takes one tensor, and not a pair")
        return self._signature.result(torch.record(self, values))

    def vjp(self, /, *arguments: Any, **keywords: Any) -> tuple[Any, Callable[[Any], dict[str, Any]]]:
        """The result, and a function from a gradient of it to those of the differentiable parameters, by name.

        The arguments must not change before that is called.
        """
        signature = self._signature
        values = signature.bind(arguments, keywords)
        host = self._hosts.choose(values)

        def pull_back(gradient: Any) -> dict[str, Any]:
            found = self._pull_back(host, values, signature.seeds(gradient), [True] * len(values))
            return {tree.name: built for tree in signature.named.values() if (built := tree.build(found)) is not None}

        return signature.result(self._evaluate(host, values)), pull_back

    def jvp(
        self, primals: Sequence[Any] | Mapping[str, Any], tangents: Sequence[Any] | Mapping[str, Any]
    ) -> tuple[Any, Any]:
        """The result, and its tangent. Both take the parameters in order, or by name. A missing tangent is zero."""
        signature = self._signature
        values, seeds = (
            signature.bind((), given) if isinstance(given, Mapping) else signature.bind(_in_order(given), {})
            for given in (primals, tangents)
        )
        host = self._hosts.choose(values)
        return signature.result(self._evaluate(host, values)), signature.result(self._push_forward(host, values, seeds))

    def _evaluate(self, host: Host, values: list[Any], derivatives: list[Any] | None = None) -> list[Any]:
        outputs = self._run(host, _PRIMAL, values, derivatives or [])
        return _finished(host, outputs, self._signature.outputs) if host.waits else outputs

    def _zero_tensors(self, host: Host, values: list[Any], derivatives: list[Any]) -> list[Any]:
        for index in self._tensors:
            if derivatives[index] is None and hasattr(values[index], "shape"):
                derivatives[index], _ = host.allocate(self._hosts.derivatives, tuple(values[index].shape), True)
        return derivatives

    def _pull_back(self, host: Host, values: list[Any], seeds: list[Any], wanted: Sequence[bool]) -> list[Any]:
        signature = self._signature
        seeds = [seed if leaf.has_derivative else None for seed, leaf in zip(seeds, signature.outputs)]
        sums = self._zero_tensors(host, values, [None] * len(values))
        found = self._run(host, _BACKWARD, values, sums, seeds, wanted)
        return _finished(host, [own if own is not None else each for own, each in zip(sums, found)], signature.inputs)

    def _push_forward(self, host: Host, values: list[Any], tangents: list[Any]) -> list[Any]:
        for tangent, leaf in zip(tangents, self._signature.inputs):
            if tangent is not None and not leaf.has_derivative:
                raise TypeError(f"'{leaf.name}' ({leaf.type}) has no derivative, so it takes no tangent")
        found = self._run(host, _FORWARD, values, self._zero_tensors(host, values, tangents))
        return _finished(host, found, self._signature.outputs)


class Kernel(_Callable):
    """A compute shader or a `[CudaKernel]`, which works on its arrays in place.

    It takes `threads` or `groups`. Without `[numthreads]` it also takes `group_size`. A `DiffTensorView` takes its values,
    or a pair of them and their derivatives.
    """

    def __call__(
        self,
        /,
        *arguments: Any,
        threads: Sizes | None = None,
        groups: Sizes | None = None,
        group_size: Sizes | None = None,
        **keywords: Any,
    ) -> None:
        self._launch(_PRIMAL, arguments, keywords, (threads, groups, group_size))

    def fwd(
        self,
        /,
        *arguments: Any,
        threads: Sizes | None = None,
        groups: Sizes | None = None,
        group_size: Sizes | None = None,
        **keywords: Any,
    ) -> None:
        """Launches its forward derivative."""
        self._launch(_FORWARD, arguments, keywords, (threads, groups, group_size))

    def bwd(
        self,
        /,
        *arguments: Any,
        threads: Sizes | None = None,
        groups: Sizes | None = None,
        group_size: Sizes | None = None,
        **keywords: Any,
    ) -> None:
        """Launches its backward derivative, which takes the gradients of what it stores, and adds to those of the rest."""
        self._launch(_BACKWARD, arguments, keywords, (threads, groups, group_size))

    def _launch(
        self, mode: int, arguments: Sequence[Any], keywords: Mapping[str, Any], grid: Sequence[Sizes | None]
    ) -> None:
        values = self._signature.bind(arguments, keywords)
        derivatives = self._split_pairs(values)
        host, torch = self._hosts.choose(values), self._hosts.torch
        if torch is host and torch.is_recording(values):
            torch.require_derivatives(values, self._signature.inputs, False)
        self._run(host, mode, values, derivatives, grid=list(map(_triple, ("threads", "groups", "group_size"), grid)))


def _finished(host: Host, arrays: list[Any], leaves: list[_native.Leaf]) -> list[Any]:
    return [None if array is None else host.finish(array, leaf.scalar) for array, leaf in zip(arrays, leaves)]


def _in_order(given: Sequence[Any]) -> Sequence[Any]:
    if not isinstance(given, (tuple, list)):
        raise TypeError("jvp takes a tuple or a dictionary of primals, and another of tangents")
    return given


def _triple(name: str, sizes: Sizes | None) -> list[int] | None:
    if sizes is None:
        return None
    counts = [operator.index(size) for size in (sizes if isinstance(sizes, Sequence) else [sizes])]
    if not 1 <= len(counts) <= 3 or not all(0 <= count < 2**32 for count in counts):
        raise ValueError(f"{name} takes one to three counts, not {sizes!r}")
    return counts + [1] * (3 - len(counts))
