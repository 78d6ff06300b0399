"""Each function runs the `patois` command of the same name."""

from __future__ import annotations

import importlib.metadata
import json
import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import CheckFailed, Error

if TYPE_CHECKING:
    from typing import TypeAlias, Unpack

File: TypeAlias = Union[str, os.PathLike[str]]
#: An array or a number; a struct's fields by name; or text as `--bind` takes it, such as "random:4x3".
Value: TypeAlias = "ArrayLike | Mapping[str, Value]"
Compiler: TypeAlias = Literal["patois", "slangc"]


class Inputs(TypedDict, total=False):
    """How `call` and `gradcheck` call a function. `options` are `slangc`'s, such as `["-I", "shaders"]`."""

    bind: Mapping[str, Value]
    pairs: Mapping[str, str]
    threads: int | Sequence[int]
    group_size: int | Sequence[int]
    seed: int
    compiler: Compiler
    options: Sequence[str]


@dataclass(frozen=True)
class Call:
    """When the arguments hold several calls, each array has a first axis for them."""

    outputs: dict[str, NDArray[Any]]
    #: By output, or "sum" when there are threads or memory; then by input.
    gradients: dict[str, dict[str, NDArray[Any]]]


def _executable() -> str:
    files = importlib.metadata.files("patois") or []
    return str(next(file for file in files if file.name in ("patois", "patois.exe")).locate())


def _run(*words: File) -> Any:
    __tracebackhide__ = True
    command = [_executable(), *(os.fspath(word) for word in words)]
    done = subprocess.run([*command, "--format", "json"], capture_output=True, encoding="utf-8")
    if done.returncode == 0:
        return json.loads(done.stdout)
    text = subprocess.run(command, capture_output=True, encoding="utf-8") if done.stdout else done
    raise (CheckFailed if done.returncode == 1 else Error)("\n" + (text.stdout + text.stderr).rstrip())


def _spelled(value: Value, folder: str) -> Any:
    if isinstance(value, str):
        return value
    if isinstance(value, Mapping):
        return {name: _spelled(field, folder) for name, field in value.items()}
    path = Path(folder, f"{len(os.listdir(folder))}.npy")
    np.save(path, np.asarray(value), allow_pickle=False)
    return str(path)


def _argument(value: Value, folder: str) -> str:
    spelled = _spelled(value, folder)
    return spelled if isinstance(spelled, str) else json.dumps(spelled)


def _options(inputs: Inputs, folder: str) -> list[str]:
    words = [f"--bind={name}={_argument(value, folder)}" for name, value in inputs.get("bind", {}).items()]
    words += [f"--pair={primal}={gradient}" for primal, gradient in inputs.get("pairs", {}).items()]
    for flag, sizes in [("threads", inputs.get("threads")), ("group-size", inputs.get("group_size"))]:
        if sizes is not None:
            words.append(f"--{flag}=" + ",".join(map(str, np.atleast_1d(sizes))))
    words += [f"--seed={inputs.get('seed', 0)}", f"--compiler={inputs.get('compiler', 'patois')}"]
    return [*words, *inputs.get("options", ())]


def _arrays(calls: Sequence[Mapping[str, Any]]) -> dict[str, NDArray[Any]]:
    found = {name: np.array([each[name] for each in calls]) for name in calls[0]}
    # JSON has text for a number that is not finite.
    found = {name: array.astype(float) if array.dtype.kind == "U" else array for name, array in found.items()}
    return {name: array[0, ...] if len(calls) == 1 else array for name, array in found.items()}


def check(*paths: File, compiler: Compiler = "patois", options: Sequence[str] = ()) -> list[dict[str, Any]]:
    """Checks files or folders, and their budgets. Gives the warnings, and raises `CheckFailed` on an error."""
    __tracebackhide__ = True
    return list(_run("check", *paths, f"--compiler={compiler}", *options)["diagnostics"])


def checkpoints(
    file: File, function: str | None = None, *, compiler: Compiler = "patois", options: Sequence[str] = ()
) -> dict[str, dict[str, Any]]:
    """What each backward derivative stores, by function: `bytes`, `peakBytes` and `items`. Of overloads, the largest."""
    __tracebackhide__ = True
    chosen = [f"--function={function}"] if function else []
    contexts = _run("checkpoints", file, *chosen, f"--compiler={compiler}", *options)["contexts"]
    return {context["function"]: context for context in sorted(contexts, key=lambda context: context["peakBytes"])}


def call(file: File, function: str, *arguments: Value, grad: bool = False, **inputs: Unpack[Inputs]) -> Call:
    """Runs one function, on one argument for each parameter that is not `out`, or on what `bind` names."""
    __tracebackhide__ = True
    with tempfile.TemporaryDirectory() as folder:
        words = [_argument(value, folder) for value in arguments] + _options(inputs, folder)
        calls = _run("call", file, function, *words, *(["--grad"] if grad else []))["calls"]
    gradients = {name: _arrays([each["gradients"][name] for each in calls]) for name in calls[0].get("gradients", {})}
    return Call(_arrays([each["outputs"] for each in calls]), gradients)


def gradcheck(
    file: File, function: str | None = None, *arguments: Value, **inputs: Unpack[Inputs]
) -> list[dict[str, Any]]:
    """Holds derivatives against finite differences, and raises `CheckFailed` where they differ.

    Inputs that are not given are random. Gives the `status` of each function, which is "passed" or "skipped". Raises
    `Error` where nothing could be proved: for a function that is named, or for a custom derivative that no point runs.
    """
    __tracebackhide__ = True
    with tempfile.TemporaryDirectory() as folder:
        words = [f"--at={_argument(value, folder)}" for value in arguments] + _options(inputs, folder)
        return list(_run("gradcheck", file, *([f"--function={function}"] if function else []), *words)["functions"])
