"""Runs under mpirun give what one process gives."""

import os
import re
import signal
import subprocess
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np
import pytest
from bed import BED, DATA, PAIRS, SPHERES, lines_of
from outputs import (
    DEVICE,
    GRAINS,
    HYDRO,
    MHD,
    MILL,
    SAVES,
    answers_in,
    datasets_in,
    differing,
    files_in,
)
from processes import PATIENCE_SECONDS, ranks_of, started, wait_for
from watched import watching

WALLS = (*MHD, "z_boundary=walls")
# Its halo's rows are cut, and a CPU writes them past its caches.
WIDE = (*MHD, "AC_ngrid={301,13,16}", "AC_max_steps=1")
# So the device halts in the middle of a batch.
PAUSED_BY_TIME = ("AC_save_steps=0", "AC_bin_steps=0", "AC_slice_steps=0", "AC_slice_save_t=0.4")

# As if it were on another machine: its neighbours have both kinds of link.
SECOND_RANK_APART = '[ "$OMPI_COMM_WORLD_RANK" = 1 ] && export WHORL_SHARED_HALOS=off; exec "$@"'


@pytest.fixture(params=["together", "apart"])
def placed(request, whorl):
    wrapper = ("sh", "-c", SECOND_RANK_APART, "sh") if request.param == "apart" else ()
    return replace(whorl, wrapper=wrapper)


def compare_with_one_process(whorl, run, ranks, *arguments):
    one = whorl.json(*run, *SAVES, "--out", "one")
    many = whorl.on(ranks).json(*run, *SAVES, "--out", "many", *arguments)
    folders = (files_in(whorl.folder / name, same_machine=False) for name in ("one", "many"))
    assert differing(*folders) == []
    assert many["ranks"]["count"] == ranks
    assert 0 < many["ranks"]["waiting_share"] < 1
    return answers_in(one), answers_in(many)


@pytest.mark.parametrize(
    ("run", "ranks", "blocks"),
    [
        (HYDRO, 3, "3"),
        (HYDRO, 6, "1x6"),
        ((*HYDRO, "kernels=classic"), 4, "2x2"),
        ((*HYDRO, "x_cells=21", "y_cells=14", "walls=mirror"), 6, "3x2"),
        (MHD, 2, "1x1x2"),
        ((*MHD, "AC_ngrid={100,13,9}", "--precision", "single"), 3, "3"),
        (WIDE, 2, "1x1x2"),
        ((*WIDE, "--precision", "single"), 2, "1x1x2"),
        (WALLS, 8, "2x2x2"),
        ((*MHD, *PAUSED_BY_TIME, "x_boundary=walls"), 4, "2x1x2"),
        ((*WALLS, "init=explosion", "AC_ampl_uu=0.1", "AC_ampl_lnrho=0"), 4, "1x1x4"),
    ],
)
def test_a_grid_has_the_same_bits(placed, run, ranks, blocks):
    one, many = compare_with_one_process(placed, run, ranks, "--decomposition", blocks)
    series = many.pop("series")
    for name, column in one.pop("series").items():
        assert series[name] == pytest.approx(column, rel=0 if name == "dt" else 1e-6, abs=0)
    assert one == many


@pytest.mark.parametrize("blocks", ["3", "1x1x2", "2x2x2", None])
def test_grains_have_the_same_bits(placed, blocks):
    ranks = np.prod([int(word) for word in blocks.split("x")]) if blocks else 5
    shape = ("--decomposition", blocks) if blocks else ()
    one, many = compare_with_one_process(placed, GRAINS, ranks, *shape)
    assert one == many


def script(whorl, text):
    (whorl.folder / "in").write_text(lines_of(text))
    return ("run", "in", *DEVICE)


def test_ghosts_that_go_past_the_caches(placed):
    gas = MILL.with_name("gas.in").read_text()
    crowd = gas.replace("sc 0.4", "sc 1.1").replace("0 4 0 4 0 4", "0 30 0 30 0 30")
    (placed.folder / "in").write_text(crowd)
    run = ("run", "in", "--steps", 5, "--device", "cpu", "--tuning", "stream_from=25")
    one, many = compare_with_one_process(placed, run, 3)
    assert one == many


def test_grains_are_read_made_and_lost_as_by_one_process(whorl):
    (whorl.folder / "three.data").write_text(DATA.replace("1 0 2 3", "1 1 2 3"))
    run = script(
        whorl,
        SPHERES + "boundary p p f; read_data three.data; replicate 3 2 1; "
        "create_atoms 1 random 9 5 NULL; create_atoms 2 single 1 1 3 units box; "
        "variable odd atom id%2; group odd variable odd; velocity odd set 0 0 9 units box; "
        f"{PAIRS}fix move all nve/sphere; thermo_modify lost warn; thermo 100; run 300; "
        "write_data mid.data; clear; "
        f"{SPHERES}boundary p p s; read_data mid.data; {PAIRS}fix move all nve/sphere; run 50",
    )
    one, many = compare_with_one_process(whorl, run, 4)
    assert one == many
    assert one["particles"] < 28


def test_all_ranks_read_one_clock(whorl):
    run = script(whorl, f"{BED}{PAIRS}run 5; velocity all set $(cpu) 0 0 units box")
    whorl.on(3)(*run, "--save", "a.h5")
    with h5py.File(whorl.folder / "a.h5") as file:
        assert len(set(file["data/5/particles/grains/velocity/x"][...])) == 1


def test_a_save_over_a_copy_of_an_index_spares_the_original(whorl):
    whorl.on(2)(*HYDRO, "--steps", 1, "--save", "a.h5")
    (whorl.folder / "b.h5").write_bytes((whorl.folder / "a.h5").read_bytes())
    whorl(*HYDRO, "--steps", 1, "--initial", "a.h5", "--save", "b.h5")
    assert len(list((whorl.folder / "a.h5.pieces").iterdir())) == 2


def test_the_cuts_follow_a_pile_into_a_corner(whorl):
    walls = "fix {0} all wall/gran hooke 2000 NULL 50 NULL 0 1 {0}plane 0 {1}; "
    run = script(
        whorl,
        SPHERES + "boundary f f f; lattice sc 0.1 origin 0.5 0.5 0.5; "
        "region box block 0 16 0 16 0 2; create_box 1 box; create_atoms 1 box; "
        f"{PAIRS}fix move all nve/sphere; fix pull all gravity 30 vector -1 -1 0; "
        "fix drag all viscous 0.5; "
        + "".join(walls.format(axis, size) for axis, size in [("x", 35), ("y", 35), ("z", 4.3)])
        + "run 3000; print $(bound(all,xmax)); run 0",
    )
    text = whorl.on(4)(*run, "--decomposition", "2x2").stdout
    least, _, most = map(float, re.findall(r"= (\S+) . (\S+) . (\S+) Mbytes", text)[-1])
    assert most < 1.6 * least


def test_a_saved_state_starts_a_run_on_other_ranks(whorl):
    for name, run in [("h", HYDRO), ("m", MHD), ("g", (*GRAINS, "steps=20"))]:
        whorl.on(3)(*run, "--steps", 5, "--save", f"{name}.h5")
        compare_with_one_process(whorl, (*run, "--steps", 5, "--initial", f"{name}.h5"), 2)


def test_a_missing_or_damaged_piece_is_refused(whorl):
    whorl.on(2)(*HYDRO, "--steps", 1, "--save", "a.h5")
    first, second = sorted((whorl.folder / "a.h5.pieces").iterdir())
    second.unlink()
    with h5py.File(whorl.folder / "a.h5") as file:
        assert np.isnan(file["data/1/meshes/density"][-1, -1])
    assert f"{second.name} is missing" in whorl(*HYDRO, "--initial", "a.h5", status=2).stderr
    first.write_bytes(first.read_bytes()[:-1] + b"?")
    assert f"{first.name} does not match" in whorl("show", "a.h5", status=2).stderr


def test_a_new_save_leaves_no_piece_of_the_old_one(whorl):
    whorl.on(3)(*HYDRO, "--steps", 1, "--save", "a.h5")
    whorl.on(2)(*HYDRO, "--steps", 2, "--save", "a.h5")
    assert len(list((whorl.folder / "a.h5.pieces").iterdir())) == 2
    whorl(*HYDRO, "--steps", 1, "--save", "a.h5")
    assert not (whorl.folder / "a.h5.pieces").exists()


@pytest.mark.parametrize(
    ("halos", "crew", "mappings"), [("on", "off", 2), ("off", "on", 2), ("off", "off", 0)]
)
def test_the_ranks_of_a_machine_share_memory(whorl, monkeypatch, halos, crew, mappings):
    monkeypatch.setenv("WHORL_SHARED_HALOS", halos)
    monkeypatch.setenv("WHORL_CREW", crew)
    with started(whorl.on(2), *HYDRO, "--steps", 10**9) as process:
        wait_for(whorl.folder / "clover.out")
        maps = Path(f"/proc/{ranks_of(process)[0]}/maps").read_text()
        assert maps.count("/memfd:whorl") == mappings


def test_one_rank_prints(whorl):
    one, many = (whorl.on(ranks)(*HYDRO).stdout.splitlines() for ranks in (1, 3))
    assert many[:-2] == one[:-1]
    assert re.fullmatch(r"3 such ranks, which waited for messages [\d.]+% of the time", many[-1])


def test_ranks_with_too_thin_a_block_idle(whorl):
    done = whorl.on(5)(*HYDRO, "x_cells=20", "y_cells=8")
    assert done.stderr.count("only 2 of the 5 ranks work") == 1
    assert "2 such ranks" in done.stdout


def test_a_solver_without_ranks_runs_once(whorl):
    done = whorl.on(2)("balls", 5, "--steps", 2, "--device", "cpu")
    assert "only 1 of the 2 ranks works" in done.stderr
    assert done.stdout.count("in the loop") == 1


@pytest.mark.parametrize(
    ("blocks", "cause"),
    [("2x2", "needs 4 ranks"), ("3", "thinner than their halo"), ("3y1", "such as 1x4x2")],
)
def test_a_decomposition_that_cannot_be_is_refused(whorl, blocks, cause):
    done = whorl.on(3)(*HYDRO, "x_cells=20", "--decomposition", blocks, status=2)
    assert done.stderr.count(cause) == 1


def test_an_error_on_one_rank_ends_all_with_one_message(whorl):
    run = script(whorl, BED + "variable m atom 64-id; set group all mass v_m")
    assert whorl.on(3)(*run, status=2).stderr.count("mass is 0 for particle 64") == 1


def test_an_error_on_all_ranks_is_told_once_and_as_by_one_process(whorl):
    run = (*MHD, "fixed_dt=5")
    message = whorl(*run, status=1).stderr
    assert "The likely cause" in message
    assert whorl.on(3)(*run, status=1).stderr.count(message) == 1


def test_a_failed_write_on_one_rank_ends_all(whorl):
    (whorl.folder / "a.h5.pieces/2.draft").mkdir(parents=True)
    assert whorl.on(3)(*HYDRO, "--save", "a.h5", status=1).stderr.count("cannot write") == 1
    assert not (whorl.folder / "a.h5").exists()


def test_a_signal_to_any_rank_stops_all_at_a_checkpoint(whorl):
    run = (*HYDRO, "visit_frequency=0", "--steps", 10**9, "--save", "s*.png", "--every", 10**6)
    with started(whorl.on(3), *run, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL) as job:
        wait_for(whorl.folder / "s0.png")
        os.kill(ranks_of(job)[-1], signal.SIGUSR1)
        _, errors = job.communicate(timeout=PATIENCE_SECONDS)
    assert job.returncode == 128 + signal.SIGUSR1
    assert errors.count(b"--resume goes on from") == 1


@pytest.mark.parametrize("run", [HYDRO, MHD, GRAINS])
def test_the_live_view_shows_and_saves_all_ranks(whorl, run):
    seen = []
    for ranks in (1, 3):
        with watching(whorl.on(ranks), *run[:-4], "--steps", 0, "--view") as page:
            _, values = page.frame(width=17, height=9)
            saved = datasets_in(whorl.folder / page.command("snapshot")["saved"])
            page.command("quit")
            assert page.result()["status"] == "ok"
        seen.append((sorted(values) if run == GRAINS else list(values), saved))
    assert len(set(seen[0][0])) > 1
    assert seen[0] == seen[1]


def test_another_library_s_launcher_is_refused(whorl):
    job = {"PMI_SIZE": "4", "PMI_RANK": "0", "ASAN_OPTIONS": "detect_leaks=0"}
    done = whorl(*HYDRO, env=os.environ | job, status=2)
    assert "has started 4 processes" in done.stderr
    assert not (whorl.folder / "clover.out").exists()
    whorl(*HYDRO, env=os.environ | job | {"WHORL_MPI": "off"})


def test_the_ranks_of_a_node_share_its_cores(whorl):
    def threads(ranks):
        device = whorl.on(ranks).json(*HYDRO[:-4], "--steps", 1, "--device", "cpu")["device"]
        return int(re.search(r"(\d+) thread", device)[1])

    assert threads(2) == max(threads(1) // 2, 1)
