import contextlib
import inspect
import warnings
from collections.abc import Iterator

from whorl import _native


class Error(RuntimeError):
    """Anything that Whorl raises. The message is the command's."""

    status: str = "failed"
    """One word for what happened, such as `not_finite` or `no_memory`."""


class InputError(Error, ValueError):
    """An input or an argument cannot be right."""

    status = "bad_input"


class WhorlWarning(UserWarning):
    """What the command prints after `warning:`."""


def error_of(status: str, message: str) -> Error:
    error = InputError(message) if status == InputError.status else Error(message)
    error.status = status
    return error


def warn(message: str) -> None:
    """Blames the first line outside this package."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith(("whorl.", "contextlib")):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, WhorlWarning, stacklevel=level)


@contextlib.contextmanager
def warnings_of(messages: _native.Messages) -> Iterator[None]:
    try:
        yield
    finally:
        for line in messages.take_warnings():
            warn(line)
