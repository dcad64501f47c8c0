"""The manual's commands work, and its links lead somewhere."""

import gzip
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SUPPORT = ROOT / "tests/support"

# What a reader would bring.
STAND_INS = {"clover.in": "shock.in", "FILE": "shock.in", "in.chute": "gas.in"}
STAND_INS |= {"astaroth.conf": "box.conf", "flow.conf": "box.conf", "in.chute.scaled": "gas.in"}
BRIEFLY = shlex.join([sys.executable, str(Path(__file__).with_name("briefly.py"))])
PRELUDE = f"""
set -eo pipefail
whorl() {{ {BRIEFLY} "$@"; }}
python() {{ {shlex.quote(sys.executable)} "$@"; }}
producer() {{ cat examples/batches.txt; }}
mpirun() {{
    local program=("$3"); [[ $3 != whorl ]] || program=({BRIEFLY})
    ASAN_OPTIONS=detect_leaks=0 command mpirun --allow-run-as-root --oversubscribe -n 2 \\
        "${{program[@]}}" "${{@:4}}"
}}
"""
# Those that build, install or measure are left to .ci/run and bench/.
RUNNABLE = re.compile(
    r"    (?!.*(?:\[[A-Z-]|tests/))((?:export PATH|(?:WHORL_OPTIONS='.*' )?"
    r"(?:whorl|mpirun|python -c|producer|clover_leaf|booksim|lmp|ac_run_mpi)\b).*)"
)


def commands_in(page):
    prose = re.sub(r"(?s)```.*?```", "", page.read_text())
    return [found[1] for line in prose.splitlines() if (found := RUNNABLE.fullmatch(line))]


@pytest.mark.parametrize("page", filter(commands_in, PAGES), ids=lambda page: page.name)
def test_a_page_s_commands_run_in_their_order(page, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    for name, source in STAND_INS.items():
        shutil.copy(SUPPORT / source, tmp_path / name)
    with (tmp_path / "astaroth.conf").open("a") as conf:
        conf.write("AC_bin_steps = 2\n")
    (tmp_path / "in.chute").write_text((SUPPORT / "gas.in").read_text().replace("1000000000", "9"))
    (tmp_path / "edges.txt.gz").write_bytes(gzip.compress(b"0 1\n2 3\n"))
    screenless = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    done = subprocess.run(
        ["bash", "-c", PRELUDE + "set -x\n" + "\n".join(commands_in(page))],
        cwd=tmp_path,
        env=screenless | {"WHORL": str(Path(os.environ["WHORL"]).resolve())},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr[-2000:]


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```", "", page.read_text())
    for link in re.findall(r"\]\((?!https:)([^)]+)\)", prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_in(target), link
