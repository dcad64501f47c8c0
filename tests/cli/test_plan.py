"""Predictions for many ranks."""

import itertools
import math
import os
from pathlib import Path

import pytest
from box import BOX
from cases import DYED, PLUME
from outputs import MILL
from shock import DECK

MACHINES = Path(__file__).parents[2] / "examples/machines"
TORUS = MACHINES / "torus.cfg"
CUBE = (BOX, "AC_ngrid={256,256,256}")
FREE = ("node_latency=0", "node_bandwidth=1e9")


def plan(whorl, run, ranks, network=TORUS, *keys, options=("--cell-ns", 0.3), **more):
    networks = [f"--network={word}" for word in (network, *keys)]
    return whorl.json("plan", *run, "--ranks", ranks, *networks, *options, **more)


def one(*arguments, **options):
    (row,) = plan(*arguments, **options)["predictions"]
    return row


@pytest.mark.parametrize(
    ("run", "blocks"),
    [
        ((DECK, "x_cells=61", "y_cells=47"), "3x2"),
        ((BOX, "AC_ngrid={18,13,16}", "LSHOCK=1", "z_boundary=walls"), "2x1x3"),
        (
            (BOX, "AC_ngrid={18,13,16}", "AC_timestep_calc_with_rhs=F", "--precision=single"),
            "1x2x2",
        ),
        ((DYED, "AC_ngrid={18,13,16}", "LSHOCK=1"), "3x1x1"),
        ((PLUME,), "2x2"),
    ],
)
def test_messages_and_bytes_are_those_of_a_real_run(whorl, run, blocks):
    ranks = math.prod(map(int, blocks.split("x")))
    row = one(whorl, run, ranks, options=("--cell-ns", 1, "--decomposition", blocks))
    real = ("run", *run, "--device", "cpu", "--threads", 1, "--decomposition", blocks)
    quiet = ["AC_save_steps=0"] if run[0] == DYED else []
    counts = [whorl.on(ranks).json(*real, *quiet, "--steps", n)["ranks"] for n in (1, 2, 3)]
    for key in ("halo_messages", "halo_bytes"):
        second, third = (later[key] - earlier[key] for earlier, later in itertools.pairwise(counts))
        # A case also exchanges its ghosts after each batch. The second step begins one, and so
        # does the third if steps are very slow.
        has_own_batch = run[0] in (DYED, PLUME) and third == second
        assert 0 < row[key] < third if has_own_batch else row[key] == third > 0


@pytest.mark.parametrize(
    ("machine", "keys", "links"),
    [
        ("torus", (), 3),
        ("torus", ("routing_delay=9", "vc_buf_size=2", "routing_function=fault_adaptive"), 3),
        ("fat_tree", (), 2),
        ("dragonfly", (), 2),
        ("dragonfly", ("k=1", "routing_function=min"), 3),
    ],
)
@pytest.mark.parametrize("latency", [0, 300])
def test_without_contention_it_is_latency_plus_bytes_over_bandwidth(
    whorl, machine, keys, links, latency
):
    keys = (*keys, *FREE, "ranks_per_node=1", "link_bandwidth=10", f"link_latency={latency}")
    row = one(whorl, CUBE, 2, MACHINES / f"{machine}.cfg", *keys, options=("--cell-ns", 1e-9))
    way = links * latency * 1e-6
    halo = 2 * 3 * 262**2 * 7 * 8 / 10e9
    assert row["travel_seconds"] == pytest.approx(3 * (way + halo), rel=0.005)
    assert row["step_seconds"] == pytest.approx(3 * (way + halo) + way, rel=0.005)
    assert row["busiest_links"][0]["bytes"] == pytest.approx(row["halo_bytes"] / 2, rel=0.005)


def test_flows_that_share_a_link_share_its_bandwidth(whorl):
    """Along a line, the halo from one end to the other crosses every link that the others use."""
    line = (
        "topology=mesh",
        "k={8}",
        "n=1",
        "routing_function=dor",
        "ranks_per_node=1",
        "link_latency=0",
    )
    options = ("--cell-ns", 1, "--decomposition", "1x1x8")
    row = one(whorl, CUBE, 8, TORUS, *line, options=options)
    assert row["busiest_links"][0]["bytes"] == pytest.approx(row["halo_bytes"] / 8, rel=0.005)
    assert 0.995 < row["travel_seconds"] / (row["halo_bytes"] / 8 / 50e9) < 1.6


def test_the_interior_hides_what_it_lasts_for(whorl):
    keys = (*FREE, "ranks_per_node=1", "link_latency=0")
    slow, quick = (one(whorl, CUBE, 2, TORUS, *keys, options=("--cell-ns", ns)) for ns in (1, 0.1))
    assert slow["parts"]["network"] == 0
    interior = 256 * 256 * 122 * 0.1e-9
    assert quick["parts"]["network"] == pytest.approx(quick["travel_seconds"] - interior)
    assert quick["efficiency"] == pytest.approx(256**3 / 2 * 0.1e-9 / quick["step_seconds"])


def test_weak_scaling_keeps_the_block(whorl):
    rows = plan(whorl, CUBE, "64,1,8", options=("--cell-ns", 0.3, "--weak"))["predictions"]
    assert [row["ranks"] for row in rows] == [1, 8, 64]
    assert {tuple(row["block"]) for row in rows} == {(256, 256, 256)}
    assert rows[0]["efficiency"] == pytest.approx(1)
    assert rows[0]["step_seconds"] < rows[1]["step_seconds"] <= rows[2]["step_seconds"]
    assert rows[0]["memory_bytes"] == pytest.approx(121 * 256**3, rel=0.01)


def test_the_best_decomposition_is_an_option_of_run(whorl):
    run = (BOX, "AC_ngrid={16,16,16}")
    row = one(whorl, run, 4, TORUS, "ranks_per_node=2")
    assert row["step_seconds"] <= min(row["candidates"].values()) / 0.99
    text = whorl(
        "plan",
        *run,
        "--ranks",
        4,
        "--network",
        TORUS,
        "--network=ranks_per_node=2",
        "--cell-ns",
        0.3,
    ).stdout
    assert text.startswith("Predictions")
    assert f"--decomposition {row['decomposition']}" in text
    whorl.on(4)("run", *run, "--steps", 1, "--decomposition", row["decomposition"])


@pytest.mark.parametrize(
    "run", [(DECK, "x_cells=64", "y_cells=64", "visit_frequency=1"), (BOX,), (PLUME,), (DYED,)]
)
def test_a_block_is_timed_and_only_the_plot_is_left(whorl, run):
    device = os.environ.get("WHORL_TEST_DEVICE", "cpu")
    result = plan(whorl, run, "1,2", options=("--device", device, "--threads", 1))
    assert (result["compute"], result["device"][: len(device)]) == ("measured", device)
    assert all(row["parts"]["compute"] > 0 for row in result["predictions"])
    assert [path.name for path in whorl.folder.iterdir()] == ["plan.png"]


def test_dead_links_cost_time(whorl):
    small = ("k={4,4,4}", "ranks_per_node=1", "routing_function=fault_adaptive")
    options = ("--cell-ns", 0.01, "--decomposition", "4x4x4")
    healthy = one(whorl, CUBE, 64, TORUS, *small, options=options)
    faulty = one(
        whorl, CUBE, 64, TORUS, *small, "dead_links={0-1,0-3,0-4,0-12,0-16@99}", options=options
    )
    assert faulty["step_seconds_without_faults"] == healthy["step_seconds"] < faulty["step_seconds"]
    assert "step_seconds_without_faults" not in healthy


@pytest.mark.parametrize(
    ("run", "ranks", "keys", "cause"),
    [
        (CUBE, 4097, (), "has room for 4096, on 1024 living nodes"),
        (CUBE, 4096, ("dead_routers={5}",), "has room for 4092"),
        (CUBE, 8, ("k={8}", "n=1", "dead_links={0-1,4-5}"), "the network is in pieces"),
        (CUBE, 64, ("dead_links={0-1}",), "fault_adaptive takes any way"),
        (CUBE, 8, ("link_bandwidth=0",), "link_bandwidth"),
        (CUBE, "8,x", (), "whole numbers"),
        ((BOX,), 64, (), "thinner than their halo"),
        ((MILL,), 2, (), "only hydro, MHD and equations"),
    ],
)
def test_what_cannot_run_gets_its_cause(whorl, run, ranks, keys, cause):
    assert cause in plan(whorl, run, ranks, TORUS, *keys, status=2)["error"]
    assert not list(whorl.folder.iterdir())
