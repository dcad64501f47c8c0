"""Links that take the arguments of other programs."""

import json
import os
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from box import BOX
from outputs import MILL, differing, files_in
from shock import DECK, contents

MESH = Path(__file__).parents[2] / "examples/mesh.cfg"
LOOP = 'variable v index 0\nlabel top\nprint "got ${v}"\nnext v\njump SELF top\n'


@pytest.fixture
def peer(whorl):
    whorl("link", "peers")
    (whorl.folder / "job").mkdir()
    return lambda name: replace(
        whorl, binary=whorl.folder / "peers" / name, folder=whorl.folder / "job"
    )


def assert_same_files(whorl, *arguments):
    whorl("run", *arguments, "--out", "own")
    ours, theirs = (files_in(whorl.folder / name, same_machine=False) for name in ("own", "job"))
    theirs.pop("clover.in", None)
    assert ours
    assert differing(ours, theirs) == []


def test_links_are_made_on_request_and_replace_nothing(whorl):
    assert whorl("link", "bin", "lmp_mpi").stdout == "bin/lmp_mpi\n"
    (whorl.folder / "bin/lmp").write_text("theirs")
    assert "bin/lmp: this name is taken" in whorl("link", "bin", status=2).stderr
    assert "did you mean booksim" in whorl("link", "bin", "boksim", status=2).stderr
    whorl("link", "bin", "lmp_mpi")
    assert contents(whorl.folder) == {"bin", "bin/lmp", "bin/lmp_mpi"}
    assert (whorl.folder / "bin/lmp").read_text() == "theirs"


def test_clover_leaf(whorl, peer):
    assert "clover.in: cannot read" in peer("clover_leaf")(status=2).stderr
    shutil.copy(DECK, whorl.folder / "job/clover.in")
    peer("clover_leaf")()
    assert_same_files(whorl, DECK)


def test_whorl_s_own_options_come_from_the_environment(whorl, peer):
    shutil.copy(DECK, whorl.folder / "job/clover.in")
    options = {"WHORL_OPTIONS": "end_step=3 --json --save 'the end.png'"}
    assert json.loads(peer("clover_leaf")(env=os.environ | options).stdout)["steps"] == 3
    assert (whorl.folder / "job/the end.png").exists()
    assert whorl.json("run", DECK, env=os.environ | options)["steps"] == 10


def test_booksim_goes_from_left_to_right(whorl, peer):
    (whorl.folder / "job/more.cfg").write_text("n = 1;")
    expected = whorl("run", MESH, "n=1", "seed=3", "num_vcs=2").stdout
    found = peer("booksim")("k=3", "seed=3", "-x", MESH, "more.cfg", "num_vcs=2").stdout
    results = [text[text.index("Time taken") :].splitlines()[:-1] for text in (found, expected)]
    assert results[0] == results[1]
    piped = peer("booksim")("k=3", "/dev/stdin", "n=1", input=MESH.read_text()).stdout
    echoed = re.findall(r"(?m)^(?:BEGIN Configuration File|OVERRIDE Parameter): (.*)", piped)
    assert echoed == ["k=3", "/dev/stdin", "n=1"]
    assert "name a configuration" in peer("booksim")("k=3", status=2).stderr


@pytest.mark.parametrize("ranks", [1, 2])
def test_lmp_reads_a_script_from_stdin(whorl, peer, ranks):
    with MILL.open() as script:
        peer("lmp").on(ranks)("-var", "steps", 20, "-sf", "omp", "-pk", "omp", 4, stdin=script)
    assert_same_files(whorl, MILL, "steps=20")


def test_lmp_s_variables_log_and_screen(whorl, peer):
    job = whorl.folder / "job"
    (job / "in").write_text(LOOP)
    words = ("-i", "in", "-v", "v", "-1.5", "a b", "-2", "-var", "v", "late", "-echo", "none")
    assert peer("lmp")(*words, "-log", "my.log", "-screen", "my.out").stdout == ""
    assert (job / "my.log").read_text() == "got -1.5\ngot a b\ngot -2\n"
    assert (job / "my.out").read_text().startswith((job / "my.log").read_text())
    assert peer("lmp")("-in", "in", "-log", "none", "-screen", "none").stdout == ""
    assert "overwrite the input" in peer("lmp")("-in", "in", "-screen", "in", status=2).stderr
    assert contents(job) == {"in", "my.log", "my.out"}
    assert (job / "in").read_text() == LOOP


def test_ac_run_mpi(whorl, peer):
    more = os.environ | {"WHORL_OPTIONS": "AC_bin_steps=2 AC_num_snapshots=1"}
    peer("ac_run_mpi")("--config", BOX, "--run-init-kernel=constant", env=more)
    assert_same_files(whorl, BOX, "init=constant", "AC_bin_steps=2", "AC_num_snapshots=1")
    more["WHORL_OPTIONS"] += " AC_start_step=-1 --json"
    later = peer("ac_run_mpi")(f"-c{BOX}", "--from-snapshot", "output-snapshots", env=more)
    assert json.loads(later.stdout)["steps"] == 13


@pytest.mark.parametrize(
    ("name", "words", "cause"),
    [
        ("lmp", ["-partition", "2x2"], "-partition: not supported"),
        ("lmp", ["-var", "x"], "a value must follow"),
        ("lmp", ["-var", "a=b", "1"], "only letters"),
        ("lmp", ["-echo", "all"], "none, screen, log or both"),
        ("ac_run_mpi", ["-k", "randomize"], "--config FILE"),
        ("ac_run_mpi", ["-c", BOX], "--run-init-kernel NAME"),
        ("ac_run_mpi", ["-c", BOX, "-k", "beltrami"], "randomize, explosion"),
        ("ac_run_mpi", ["-c", BOX, "--from-pc-varfile", "VAR0"], "not supported"),
    ],
)
def test_bad_usage(whorl, peer, name, words, cause):
    assert cause in peer(name)(*words, status=2).stderr
    assert contents(whorl.folder / "job") == set()
