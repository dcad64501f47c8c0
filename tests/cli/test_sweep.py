import csv
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parents[1]
MESH = [TESTS.parent / "examples/mesh.cfg", "k=4", "sample_period=200"]


def table_of(whorl, name="sweep.csv"):
    with (whorl.folder / name).open(newline="") as file:
        return list(csv.DictReader(file))


def test_each_row_is_what_a_run_gives(whorl):
    keys = ["injection_rate=0.1:0.3:0.1", "traffic=uniform,hotspot({{1,2}})"]
    whorl("sweep", *MESH, *keys, "--seeds", 2)
    rows = table_of(whorl)
    assert [row["injection_rate"] for row in rows[:6:2]] == ["0.1", "0.2", "0.3"]
    assert len(rows) == 12
    for row in (rows[3], rows[-1]):
        settings = [f"{key}={row[key]}" for key in ("injection_rate", "traffic", "seed")]
        result = whorl.json("run", *MESH, *settings)
        assert row["status"] == result["status"]
        assert float(row["packet_latency"]) == result["classes"][0]["packet_latency"]["mean"]
    assert sorted(path.name for path in whorl.folder.iterdir()) == ["sweep.csv", "sweep.png"]


def test_saturation_is_found_whatever_the_threads(whorl):
    curves = [whorl.json("sweep", *MESH, "--seeds", 2, "--threads", n)["curves"] for n in (1, 3)]
    assert curves[0] == curves[1]
    (curve,) = curves[0]
    below, above = curve["saturation"]["between"]
    assert 0.5 < below < above < min(1.03 * below, 1)
    limit = 3 * curve["saturation"]["low_load_latency"]
    for rate, is_saturated in ((below, False), (above, True)):
        result = whorl.json("run", *MESH, "seed=1", f"injection_rate={rate}")
        assert (result["classes"][0]["packet_latency"]["mean"] > limit) == is_saturated
    assert all(point["margin"] > 0 for point in curve["points"])


@pytest.mark.parametrize(
    ("name", "keys", "column"),
    [
        ("shock.in", "x_cells=8:32:x2", "kinetic_energy"),
        ("box.conf", "AC_cdt=0.1,0.2,0.3", "uu_total_rms"),
    ],
)
def test_other_solvers(whorl, name, keys, column):
    options = ["--steps", 3, "--save", "tables/t.csv"]
    result = whorl.json("sweep", TESTS / "support" / name, keys, *options)
    rows = table_of(whorl, "tables/t.csv")
    assert (result["column"], [row["steps"] for row in rows]) == (column, ["3"] * 3)
    assert len({(row["time"], row[column]) for row in rows}) > 1
    assert any((whorl.folder / "run-2").iterdir())


def test_a_failed_run_is_a_row(whorl):
    keys = ["routing_function=dor,valiant", "num_vcs=2", "vc_buf_size=2", "injection_rate=0.9"]
    done = whorl("sweep", *MESH, *keys, "sim_type=throughput", "--seeds", 1, status=1)
    assert "1 of 2 runs failed" in done.stderr
    assert [row["status"] for row in table_of(whorl)] == ["ok", "deadlock"]


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ("injection_rate=0.3:0.1:0.1", "its steps lead from the first to the last"),
        ("injection_rate=0:1:0", "its steps lead from the first to the last"),
        ("injection_rate=0:1:1e-9", "at most 100000 runs"),
        ("num_vcs=2,0", "num_vcs = 0"),
        ("--plot latency", "no such column"),
        ("--save table.txt", "unknown suffix"),
    ],
)
def test_bad_input_writes_nothing(whorl, arguments, told):
    assert told in whorl("sweep", *MESH, *arguments.split(), status=2).stderr
    assert not any(whorl.folder.iterdir())


def test_a_deadlock_is_not_saturation(whorl):
    keys = ["routing_function=planar_adapt", "random_dead_links=5", "fail_seed=4"]
    result = whorl.json("sweep", *MESH, *keys, "--seeds", 1, status=1)
    assert (result["status"], result["curves"][0]["saturation"]) == ("deadlock", None)


def test_a_list_of_rates_in_the_input_is_a_fixed_load(whorl):
    (whorl.folder / "two.cfg").write_text("classes = 2; injection_rate = {0.1,0.05};")
    keys = [*MESH, "two.cfg", "measure_stats={0,1}", "--seeds", 1]
    assert "sweep lists" in whorl("sweep", *keys, "injection_rate=0.1,0.2", status=2).stderr
    result = whorl.json("sweep", *keys, "num_vcs=2,4")
    assert result["key"] == "num_vcs"
    assert all(point["mean"] > 20 for point in result["curves"][0]["points"])


def test_bursts_offer_no_more_than_they_can(whorl):
    whorl("sweep", *MESH, "injection_process=on_off({0.05,0.45})", "--seeds", 1)
    assert float(table_of(whorl)[-1]["offered_flit_rate"]) == pytest.approx(0.4, rel=0.03)
