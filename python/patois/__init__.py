"""Calls Slang functions from Python, and checks Slang code and its derivatives."""

from ._commands import Call, Compiler, File, Inputs, Value, call, check, checkpoints, gradcheck
from ._errors import CheckFailed, CompileError, Error
from ._functions import Function, Kernel
from ._model import Model, load

__all__ = [
    "Call",
    "CheckFailed",
    "CompileError",
    "Compiler",
    "Error",
    "File",
    "Function",
    "Inputs",
    "Kernel",
    "Model",
    "Value",
    "call",
    "check",
    "checkpoints",
    "gradcheck",
    "load",
]
