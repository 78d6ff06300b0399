"""The package's exceptions."""


class Error(Exception):
    """The work could not be done: a file is missing, an input does not fit, a kernel stopped, or `slangc` failed."""

    __module__ = "patois"


class CheckFailed(AssertionError):
    """The code has an error, passes a budget or has a wrong derivative. The message is the command's own report."""

    __module__ = "patois"


class CompileError(Error, CheckFailed):
    """The code that `load` was given has errors, which the message lists."""

    __module__ = "patois"
