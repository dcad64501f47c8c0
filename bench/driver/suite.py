"""What a solver's module in bench/suites/ tells the driver."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Settings = Mapping[str, str]


class BenchError(Exception):
    """A run failed or gave the wrong answer, so its time means nothing."""


@dataclass(frozen=True)
class Hardware:
    """A machine with recorded figures, known by the `device` text in Whorl's results."""

    pattern: str

    def matches(self, device: str) -> bool:
        return re.search(self.pattern, device) is not None


H200 = Hardware(r"\bH200\b")
XEON_16_CORES = Hardware(r"^cpu(?=.*\bXeon\b)(?=.*\b16 threads\b)")

Figures = Mapping[Hardware, float]  # in ns per unit of work


@dataclass(frozen=True)
class Case:
    name: str
    settings: Settings  # the keys of its input that KEY=VALUE may change
    recorded_peer: Figures = field(default_factory=dict)
    options: Sequence[str] = ()  # of `whorl run`
    floor: Figures | None = None  # if not the suite's


@dataclass(frozen=True)
class Outcome:
    """One run of Whorl or of the peer."""

    seconds: float  # of the time loop alone
    steps: int
    answer: float  # a number that shows whether the same problem was solved
    work_per_step: float = 0  # if only the run tells


@dataclass(frozen=True)
class Suite:
    unit: str  # of work, such as "cell-step"
    cases: Sequence[Case]
    floor: Figures  # what the hardware's arithmetic and bandwidth allow
    answer: str  # the name of Outcome.answer
    tolerance: float  # of the answer, relative
    work_per_step: Callable[[Settings], float] | None  # else it is in the Outcome
    # Writes the input into the folder where both programs run, and gives Whorl's first arguments.
    prepare: Callable[[Settings, Path], Sequence[str]]
    read_whorl: Callable[[Mapping[str, Any]], Outcome]  # from the JSON result
    read_peer: Callable[[Path], Outcome] | None  # from the folder where it ran, if that tells
    peer_files: Sequence[str] = ()  # inputs that come with the peer, taken from the working folder
