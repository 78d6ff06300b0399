"""Between arguments, in which structs are dictionaries, and flat lists with an item for each leaf."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import _native


class Tree:
    """A parameter, a result or a part of one."""

    def __init__(self, part: _native.Part) -> None:
        self.name, self.leaf, self.is_list = part.name, part.leaf, part.is_list
        self.parts: dict[str, Tree] = {each.name: Tree(each) for each in part.parts}

    def flatten(self, value: Any, into: list[Any], path: str) -> None:
        """What is missing, or None, stays as it is."""
        if self.leaf is not None:
            into[self.leaf] = value
        elif value is None:
            return
        elif self.is_list:
            if not isinstance(value, Sequence) or len(value) != len(self.parts):
                raise TypeError(f"'{path}' takes a list of {len(self.parts)} items")
            for (index, part), item in zip(self.parts.items(), value):
                part.flatten(item, into, f"{path}[{index}]")
        elif not isinstance(value, Mapping):
            raise TypeError(f"'{path}' is a struct, so it takes a dictionary of {', '.join(self.parts)}")
        else:
            for name, item in value.items():
                if name not in self.parts:
                    raise TypeError(f"'{path}' has no field {name!r}; it has {', '.join(self.parts)}")
                self.parts[name].flatten(item, into, f"{path}.{name}")

    def build(self, leaves: Sequence[Any]) -> Any:
        """None when it has no leaf. A struct leaves out the fields that have none."""
        if self.leaf is not None:
            return leaves[self.leaf]
        built = {name: item for name, part in self.parts.items() if (item := part.build(leaves)) is not None}
        return (list(built.values()) if self.is_list else built) or None


class Signature:
    def __init__(self, function: _native.Function) -> None:
        parameters = function.parameters
        self.name = function.name
        self.inputs, self.outputs = function.inputs, function.outputs
        self.own = [Tree(each) for each in parameters if not each.is_global]
        self.is_flat = all(tree.leaf is not None for tree in self.own)
        # A parameter hides a global.
        self.named = {each.name: Tree(each) for each in reversed(parameters)}
        self.results = [Tree(each) for each in function.results]

    def bind(self, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> list[Any]:
        if len(arguments) > len(self.own):
            names = ", ".join(tree.name for tree in self.own)
            raise TypeError(f"{self.name}({names}) takes {len(self.own)} arguments, not {len(arguments)}")
        values: list[Any] = [None] * len(self.inputs)
        if self.is_flat:
            values[: len(arguments)] = arguments
        else:
            for tree, value in zip(self.own, arguments):
                tree.flatten(value, values, tree.name)

        for name, value in keywords.items():
            # So that a parameter can have the name of a keyword.
            found = self.named.get(name) or self.named.get(name.removesuffix("_"))
            if not found:
                raise TypeError(f"'{self.name}' has no parameter '{name}'; it has {', '.join(reversed(self.named))}")
            if any(tree.name == found.name for tree in self.own[: len(arguments)]):
                raise TypeError(f"'{self.name}' is given '{found.name}' twice")
            found.flatten(value, values, found.name)
        return values

    def result(self, outputs: Sequence[Any]) -> Any:
        """Several make a tuple: the result, then each `out` and `inout` parameter."""
        if len(self.results) == 1:
            return self.results[0].build(outputs)
        return tuple(tree.build(outputs) for tree in self.results) or None

    def seeds(self, gradient: Any) -> list[Any]:
        """Of a value that is shaped as `result` makes it."""
        each = (gradient,) if len(self.results) == 1 else gradient
        if not isinstance(each, tuple) or len(each) != len(self.results):
            names = ", ".join(tree.name for tree in self.results)
            raise TypeError(f"the gradient of '{self.name}' is a tuple, for ({names})")
        values: list[Any] = [None] * len(self.outputs)
        for tree, value in zip(self.results, each):
            tree.flatten(value, values, tree.name)
        return values
