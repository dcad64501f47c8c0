from dataclasses import dataclass

from whorl import _native


@dataclass(frozen=True)
class Device:
    name: str
    """What `device=` takes."""
    usable: bool
    detail: str
    """What it is, or why it cannot be used."""


def devices() -> list[Device]:
    """Every device of every back end, and each instruction set of the CPU."""
    return [Device(*row) for row in _native.devices()]
