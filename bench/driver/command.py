"""The command line of bench/run."""

import argparse
import importlib
import json
import pkgutil
import shlex
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from pathlib import Path

import suites
from driver.measure import Programs, measure
from driver.report import Row, figure_for, summarise, table
from driver.suite import BenchError, Case, Suite

Catalogue = dict[str, tuple[Suite, Case]]  # by "SUITE/CASE"


def find_cases() -> Catalogue:
    catalogue: Catalogue = {}
    for module in pkgutil.iter_modules(suites.__path__):
        suite: Suite = importlib.import_module(f"suites.{module.name}").SUITE
        catalogue |= {f"{module.name}/{case.name}": (suite, case) for case in suite.cases}
    return catalogue


def select(catalogue: Catalogue, names: Sequence[str]) -> Catalogue:
    chosen: Catalogue = {}
    for name in names:
        matches = {key: catalogue[key] for key in catalogue if name in (key, key.split("/")[0])}
        if not matches:
            raise ValueError(f"no suite or case '{name}'; the cases are {', '.join(catalogue)}")
        chosen |= matches
    return chosen or catalogue


def make_parser(catalogue: Catalogue) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description="Times Whorl's time loop and compares it with a peer's and with the floor "
        "that the hardware sets. The spread is (slowest - fastest) / median.",
        epilog=f"cases: {', '.join(catalogue)}",
    )
    add = parser.add_argument
    add(
        "words",
        nargs="*",
        metavar="SUITE|SUITE/CASE|KEY=VALUE",
        help="what to run (default: all). A key that sets a case's size changes the input of "
        "both programs; any other goes to Whorl alone",
    )
    release = Path(__file__).parents[2] / "build/release/whorl"
    add("--whorl", type=Path, default=release, metavar="BINARY", help="default: the release build")
    add("--device", default="auto", help="as for `whorl run`")
    add("--threads", metavar="N", help="as for `whorl run`; the peer has its own means")
    add("--repeats", type=int, default=3, metavar="N", help="default: %(default)s")
    add("--peer", type=Path, metavar="BINARY", help="without it, a recorded figure stands in")
    add("--peer-launcher", default="", metavar="WORDS", help="such as 'mpirun -n 16'")
    add("--peer-options", default="", metavar="WORDS", help="such as '--staging-buffer false'")
    add("--floor", type=float, metavar="NS", help="this machine's floor, per unit of work")
    add("--json", action="store_true", help="print every figure and sample as JSON")
    return parser


def peer_command(args: argparse.Namespace) -> list[str]:
    if args.peer is None:
        return []
    binary = str(args.peer.resolve())
    return [*shlex.split(args.peer_launcher), binary, *shlex.split(args.peer_options)]


def run_cases(cases: Catalogue, args: argparse.Namespace) -> Iterator[Row]:
    overrides = dict(word.split("=", 1) for word in args.words if "=" in word)
    for name, (suite, case) in cases.items():
        if missing := [file for file in suite.peer_files if not Path(file).exists()]:
            print(f"skipping {name}: the working folder has no {missing[0]}", file=sys.stderr)
            continue
        settings = {key: overrides.get(key, value) for key, value in case.settings.items()}
        options = [f"{key}={value}" for key, value in overrides.items() if key not in settings]
        options += ["--device", args.device, *(["--threads", args.threads] if args.threads else [])]
        options += case.options
        print(f"timing {name}", file=sys.stderr)
        programs = Programs(args.whorl.resolve(), options, peer_command(args))
        timings = measure(suite, settings, programs, args.repeats)
        recorded_peer = case.recorded_peer if settings == case.settings else {}
        floor = suite.floor if case.floor is None else case.floor
        yield summarise(
            name,
            suite.unit,
            timings,
            recorded_peer=figure_for(timings.device, recorded_peer),
            floor=args.floor or figure_for(timings.device, floor),
        )


def main() -> int:
    catalogue = find_cases()
    parser = make_parser(catalogue)
    args = parser.parse_intermixed_args()
    if args.repeats < 1:
        parser.error("--repeats must be at least 1")
    try:
        cases = select(catalogue, [word for word in args.words if "=" not in word])
    except ValueError as error:
        parser.error(str(error))

    try:
        rows = list(run_cases(cases, args))
    except BenchError as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 1
    if args.json:
        print(json.dumps([asdict(row) for row in rows], indent=2))
    else:
        groups = groupby(rows, key=lambda row: (row.device, row.unit))
        print("\n\n".join(table(list(group)) for _, group in groups))
    return 0
