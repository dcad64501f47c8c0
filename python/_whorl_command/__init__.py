"""The `whorl` command. It stands apart from the package so that it need not load NumPy."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    program = Path(__file__).parents[1] / "whorl" / "whorl"
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, sys.argv)
