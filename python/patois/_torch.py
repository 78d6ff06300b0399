"""PyTorch's tensors, and a Slang function as one of its autograd functions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import torch  # type: ignore[import-not-found, unused-ignore]
from torch.autograd import forward_ad  # type: ignore[import-not-found, unused-ignore]
from torch.utils.dlpack import to_dlpack  # type: ignore[import-not-found, unused-ignore]

from ._errors import Error
from ._hosts import ON_HOST, Host

if TYPE_CHECKING:
    from . import _native
    from ._functions import Function


class TorchHost(Host):
    def __init__(self, dtypes: list[str], device: int) -> None:
        super().__init__(dtypes)
        self.own_dtypes = [getattr(torch, name, None) for name in dtypes]
        self.ordinal = device
        self.device = torch.device("cpu") if device == ON_HOST else torch.device("cuda", device)

    def allocate(self, scalar: int, shape: tuple[int, ...], is_zeroed: bool) -> tuple[Any, Any]:
        if self.ordinal == ON_HOST and self.is_large(scalar, shape):
            array, _ = super().allocate(scalar, shape, is_zeroed)
            return torch.from_numpy(array), array
        tensor = (torch.zeros if is_zeroed else torch.empty)(shape, dtype=self.own_dtypes[scalar], device=self.device)
        return tensor, to_dlpack(tensor)

    def finish(self, array: Any, scalar: int) -> Any:
        return array if array.dtype is self.own_dtypes[scalar] else array.to(self.own_dtypes[scalar])

    def stream(self) -> int:
        return 0 if self.ordinal == ON_HOST else int(torch._C._cuda_getCurrentRawStream(self.ordinal))

    def export(self, value: Any, leaf: _native.Leaf) -> Any:
        if not isinstance(value, torch.Tensor):
            return super().export(value, leaf)
        try:
            # DLPack has no place for a negation that is yet to be done.
            return to_dlpack(value.resolve_neg() if value.is_neg() else value)
        except (RuntimeError, BufferError) as error:
            raise TypeError(f"'{leaf.name}' ({leaf.type}) cannot take this tensor: {error}") from None

    def is_recording(self, values: list[Any]) -> bool:
        """Whether PyTorch wants a derivative of what is made from the values."""
        if torch.is_grad_enabled():
            for value in values:
                if isinstance(value, torch.Tensor) and value.requires_grad:
                    return True
        return forward_ad._current_level >= 0 and any(map(_has_tangent, values))

    def require_derivatives(self, values: list[Any], leaves: list[_native.Leaf], are_followed: bool) -> None:
        """A derivative that PyTorch waits for is never dropped, unless the source says so."""
        for value, leaf in zip(values, leaves):
            if not (leaf.is_detached or (are_followed and leaf.has_derivative)) and self.is_recording([value]):
                why = "Slang gives it none" if are_followed else "a kernel is no autograd function"
                raise TypeError(f"'{leaf.name}' ({leaf.type}) requires a gradient, but {why}; detach it")

    def note_writes(self, values: list[Any], written: list[int]) -> None:
        for index in written:
            if isinstance(values[index], torch.Tensor):
                torch.autograd.graph.increment_version(values[index])

    def record(self, function: Function, values: list[Any]) -> Any:
        if function._may_lose_derivatives:
            self.require_derivatives(values, function._signature.inputs, True)
        return _Recorded.apply(function, self, *values)  # type: ignore[no-untyped-call, unused-ignore]


def _has_tangent(value: Any) -> bool:
    return isinstance(value, torch.Tensor) and forward_ad.unpack_dual(value).tangent is not None


def _saved_call(ctx: Any) -> tuple[Function, TorchHost, list[Any]]:
    function, host, others = ctx.call
    return function, host, [other if tensor is None else tensor for tensor, other in zip(ctx.saved_tensors, others)]


def _frozen(value: Any, leaf: _native.Leaf) -> Any:
    """PyTorch notices a change of its tensors before the backward pass, and of nothing else."""
    return value.copy() if isinstance(value, (np.ndarray, list)) and not leaf.is_writable else value


class _Recorded(torch.autograd.Function):  # type: ignore[misc, unused-ignore]
    @staticmethod
    def forward(ctx: Any, function: Function, host: TorchHost, *values: Any) -> Any:
        outputs = function._evaluate(host, list(values))
        tensors = [value if isinstance(value, torch.Tensor) else None for value in values]
        others = [
            None if tensor is not None else _frozen(*each)
            for tensor, *each in zip(tensors, values, function._signature.inputs)
        ]

        ctx.call = function, host, others
        ctx.save_for_backward(*tensors)
        ctx.set_materialize_grads(False)
        if forward_ad._current_level >= 0:
            ctx.save_for_forward(*tensors)
        if function._constant_outputs:
            ctx.mark_non_differentiable(*(outputs[index] for index in function._constant_outputs))
        return tuple(outputs)

    @staticmethod
    def backward(ctx: Any, *seeds: Any) -> Any:
        function, host, values = _saved_call(ctx)
        if torch.is_grad_enabled():
            raise Error(f"'{function.__name__}' has no second derivative here, so create_graph must be off")
        wanted = ctx.needs_input_grad[2:]
        found = function._pull_back(host, values, list(seeds), wanted)
        kept = [
            None if each is None or not wants else each.to(value.device)
            for each, wants, value in zip(found, wanted, values)
        ]
        return None, None, *kept

    @staticmethod
    def jvp(ctx: Any, *tangents: Any) -> Any:
        function, host, values = _saved_call(ctx)
        leaves = function._signature.inputs
        given = [tangent if leaf.has_derivative else None for tangent, leaf in zip(tangents[2:], leaves)]
        return tuple(function._push_forward(host, values, given))
